import type { Point, Size } from "../../layout/rect.ts";
import type { EventPayload, Plugin, PluginEvent, PluginHost, PluginMouse } from "../../plugins/api/api.ts";
import { type Click, clickAt, clip, type Line, toSgr } from "./line.ts";
import { Painter } from "./painter.ts";

/** The events that a bar can follow, under their names in its state. */
export const BAR_EVENTS = {
  mode: "ClientUpdate",
  tabs: "TabUpdate",
  focus: "FocusUpdate",
  group: "GroupUpdate",
  nesting: "NestingUpdate",
  mobile: "MobileUpdate",
  hint: "HintText",
  segments: "SegmentUpdate",
  notice: "NoticeUpdate",
  question: "QuestionUpdate",
} as const;
const FIELDS = new Map<string, string>(Object.entries(BAR_EVENTS).map(([field, event]) => [event, field]));

type StateEvents = { [Field in keyof typeof BAR_EVENTS]: EventPayload<(typeof BAR_EVENTS)[Field]> };

/** The latest of each event that a bar follows. */
export type BarState = Partial<StateEvents> & Pick<StateEvents, "mode">;

export function remember(latest: Partial<BarState>, { type, data }: PluginEvent): void {
  Object.assign(latest, { [FIELDS.get(type) ?? type]: data });
}

export interface BarDefinition {
  /** The events that it follows besides `mode`, `nesting`, `notice` and `question`. */
  follows: readonly (keyof StateEvents)[];
  noticeRank: number;
  /** The key that shows and hides a box of key hints. */
  hintsKey?: string | undefined;
  /** Its rows, from the top. */
  draw(state: BarState, painter: Painter, size: Size): Line[];
  /** What a turn of the wheel runs. */
  wheel?(state: BarState, direction: "up" | "down"): Click;
  /** What a right click runs, given what a left click there would. */
  rightClick?(state: BarState, button: Click | undefined): Click;
}

/** A plugin that never takes the focus. It fills its pane exactly, and its buttons work. */
export class Bar implements Plugin {
  private readonly latest: Partial<StateEvents> = {};
  private drawn: Line[] = [];
  private pointer: Point | undefined;

  constructor(
    private readonly host: PluginHost,
    private readonly definition: BarDefinition,
  ) {
    const { noticeRank, hintsKey: key, follows } = definition;
    host.command("SetNoticeRank", noticeRank);
    if (key) host.command("SetCompanion", { name: "key-hints", configuration: { key } });
    host.command("SetSelectable", false);
    host.subscribe(
      "ClientUpdate",
      "NestingUpdate",
      "NoticeUpdate",
      "QuestionUpdate",
      "Mouse",
      ...follows.map((field) => BAR_EVENTS[field]),
    );
  }

  update(event: PluginEvent): boolean {
    if (event.type === "Mouse") return this.handleMouse(event.data);
    remember(this.latest, event);
    return true;
  }

  render(size: Size): string {
    const state = this.state();
    if (!state) return "";
    const painter = new Painter(state.mode.theme, state.mode.arrowFonts);
    const { columns, rows } = size;
    const lines = this.definition.draw(state, painter, size);
    this.drawn = Array.from({ length: rows }, (_, y) => painter.spread(clip(lines[y] ?? [], columns), [], columns));
    const hovered = this.buttonAt(this.pointer);
    const dimmed = state.nesting?.guest?.descended === true;
    return this.drawn.map((line) => toSgr(line, hovered, dimmed)).join("\n");
  }

  private state(): BarState | undefined {
    const { mode } = this.latest;
    return mode && { ...this.latest, mode };
  }

  private buttonAt(point: Point | undefined): Click | undefined {
    return point && clickAt(this.drawn[point.y] ?? [], point.x);
  }

  private handleMouse({ action, x, y }: PluginMouse): boolean {
    if (action === "hover" || action === "leave") {
      const before = this.buttonAt(this.pointer);
      this.pointer = action === "hover" ? { x, y } : undefined;
      return this.buttonAt(this.pointer) !== before;
    }
    const calls = this.callsFor(action, this.buttonAt({ x, y }));
    if (calls && calls.length > 0) this.host.command("RunActions", calls);
    return false;
  }

  private callsFor(action: PluginMouse["action"], button: Click | undefined): Click | undefined {
    const state = this.state();
    if (action === "click") return button;
    if (action === "right-click") return state && this.definition.rightClick?.(state, button);
    if (action !== "wheel-up" && action !== "wheel-down") return undefined;
    return state && this.definition.wheel?.(state, action === "wheel-up" ? "up" : "down");
  }
}
