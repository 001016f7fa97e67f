import { colorDepthFrom, type TtyAbilities, type TtyImages } from "../../render/abilities.ts";
import type { Client } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { USUAL_CELL_PIXELS } from "../../vt/callbacks.ts";
import type { FrameScheduler } from "./frame-scheduler.ts";
import type { Output, Rendering, Viewer } from "./rendering.ts";

/** One client's screen: what its terminal can show, and the changes that call for a frame. */
export class Display implements Viewer {
  abilities: TtyAbilities;
  /** A watcher has none, since it moves between renderings that it shares. */
  private readonly own: Rendering | undefined;

  constructor(
    private readonly frameScheduler: FrameScheduler,
    readonly client: Client,
    readonly output: Output,
    env: Readonly<Record<string, string | undefined>>,
  ) {
    const colors = colorDepthFrom(env);
    this.abilities = { colors, synchronizedOutput: false, styledUnderlines: false, hyperlinks: false };
    this.own = this.frameScheduler.add(this);
  }

  private get rendering(): Rendering | undefined {
    return this.own ?? this.frameScheduler.groups.renderingOf(this);
  }

  /** Goes on from the last frame that the terminal got in another session, so its screen is not cleared. */
  takeOver({ own, abilities }: Display): void {
    if (own) this.own?.swapRenderers(own);
    this.learn(abilities);
  }

  learn(abilities: Partial<TtyAbilities>): void {
    this.abilities = { ...this.abilities, ...abilities };
    if (this.own) this.own.setAbilities(this.abilities);
    else this.frameScheduler.groups.review(this);
  }

  /** Call again when the size of the client's cells changes. */
  learnImages(protocol: TtyImages["protocol"] | undefined, sixelColors: number): void {
    const images = protocol && { protocol, sixelColors, cell: this.client.cellPixels ?? USUAL_CELL_PIXELS };
    if (Bun.deepEquals(images, this.abilities.images)) return;
    this.learn({ images });
    this.rendering?.request(false);
  }

  configChanged(): void {
    const { styled_underlines, osc8_hyperlinks } = this.client.config.options;
    const modern = this.abilities.colors !== 16;
    this.learn({ styledUnderlines: modern && styled_underlines, hyperlinks: modern && osc8_hyperlinks });
  }

  /** Has the scene built again for the next frame. A change of state needs `markChanged`, which leads here. */
  invalidate(urgent: boolean): void {
    if (!this.own) this.frameScheduler.groups.review(this);
    this.rendering?.invalidate(urgent);
  }

  printed(content: PaneScreen, urgent: boolean): void {
    this.rendering?.printed(content, urgent);
  }

  repaint(): void {
    if (this.own) this.own.repaint();
    else this.frameScheduler.groups.regroup(this);
  }

  stop(): void {
    this.frameScheduler.remove(this);
  }
}
