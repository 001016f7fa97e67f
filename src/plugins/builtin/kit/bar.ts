import type { Size } from "../../../layout/rect.ts";
import type { Plugin, PluginEvent, PluginEvents, PluginHost, PluginMouse } from "../../api.ts";
import { type Click, clickAt, clip, type Line, toSgr } from "./line.ts";
import { Painter } from "./painter.ts";

type StateEvents = Omit<PluginEvents, "mouse">;

/** The latest of each event that a bar follows. */
export type BarState = Partial<StateEvents> & Pick<StateEvents, "mode">;

export interface BarDefinition {
  /** The events that it follows besides `mode`. */
  follows: readonly (keyof StateEvents)[];
  draw(state: BarState, painter: Painter, columns: number): Line;
  /** What a turn of the wheel runs. */
  wheel?(state: BarState, direction: "up" | "down"): Click;
}

/** A one-row plugin that never takes the focus. It fills its pane's width exactly, and its buttons work. */
export class Bar implements Plugin {
  private readonly latest: Partial<StateEvents> = {};
  private drawn: Line = [];
  private pointerX: number | undefined;

  constructor(
    private readonly host: PluginHost,
    private readonly definition: BarDefinition,
  ) {
    host.setSelectable(false);
    host.subscribe("mode", "mouse", ...definition.follows);
  }

  update(event: PluginEvent): boolean {
    if (event.type === "mouse") return this.handleMouse(event.data);
    Object.assign(this.latest, { [event.type]: event.data });
    return true;
  }

  render({ columns }: Size): string {
    const state = this.state();
    if (!state) return "";
    const painter = new Painter(state.mode.theme, state.mode.arrowFonts);
    this.drawn = painter.spread(clip(this.definition.draw(state, painter, columns), columns), [], columns);
    return toSgr(this.drawn, this.hovered());
  }

  private state(): BarState | undefined {
    const { mode } = this.latest;
    return mode && { ...this.latest, mode };
  }

  private hovered(): Click | undefined {
    return this.pointerX === undefined ? undefined : clickAt(this.drawn, this.pointerX);
  }

  private handleMouse({ action, x, y }: PluginMouse): boolean {
    if (action === "hover" || action === "leave") {
      const before = this.hovered();
      this.pointerX = action === "hover" && y === 0 ? x : undefined;
      return this.hovered() !== before;
    }
    const calls = action === "click" ? y === 0 && clickAt(this.drawn, x) : this.wheelCalls(action === "wheel-up");
    if (calls && calls.length > 0) this.host.run(...calls);
    return false;
  }

  private wheelCalls(up: boolean): Click | undefined {
    const state = this.state();
    return state && this.definition.wheel?.(state, up ? "up" : "down");
  }
}
