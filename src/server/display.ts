import type { InputModes } from "../input/modes.ts";
import type { Timer } from "../os/loop.ts";
import { colorDepthFrom, type HostAbilities, type HostImages } from "../render/abilities.ts";
import { Renderer } from "../render/renderer.ts";
import { focusedPane } from "../session/focus.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import type { PaneContent, Scene } from "../session/scene.ts";
import type { Client } from "../session/state.ts";
import { USUAL_CELL_PIXELS } from "../vt/host.ts";
import { frameDue } from "./pacing.ts";
import type { Server } from "./server.ts";
import { sceneFor } from "./view.ts";

export interface Output {
  readonly queued: number;
  write(bytes: Uint8Array): void;
  /** Called with each frame, with the input modes of the pane that gets the keys. */
  followKeyboard(modes: InputModes | undefined): void;
}

/**
 * Decides when one client is drawn. No frame is made while the last is still queued, so a slow client skips
 * frames, and its queue never holds more than one.
 */
export class Display {
  private abilities: HostAbilities;
  private readonly renderer: Renderer;
  /** Undefined when the session has changed since it was built. */
  private scene: Scene | undefined;
  private visible = new Set<PaneContent | undefined>();
  private marked = new Set<PaneContent | undefined>();
  private focused: PaneScreen | undefined;
  private need: "nothing" | "paced" | "now" = "now";
  private drawnAt = 0;
  private drawnBytes = 0;
  private printedAt = 0;
  private printedThisTurn = false;
  /** It only has to wake the loop, which calls `update` after every turn. */
  private readonly wake: Timer;

  constructor(
    private readonly server: Server,
    private readonly client: Client,
    private readonly output: Output,
    env: Readonly<Record<string, string | undefined>>,
  ) {
    const colors = colorDepthFrom(env);
    this.abilities = { colors, synchronizedOutput: false, styledUnderlines: false, hyperlinks: false };
    this.renderer = new Renderer(this.abilities);
    this.wake = server.loop.timer(() => {});
  }

  learn(abilities: Partial<HostAbilities>): void {
    this.abilities = { ...this.abilities, ...abilities };
    this.renderer.setAbilities(this.abilities);
  }

  /** Call again when the size of the client's cells changes. */
  learnImages(protocol: HostImages["protocol"] | undefined, sixelColors: number): void {
    const images = protocol && { protocol, sixelColors, cell: this.client.cellPixels ?? USUAL_CELL_PIXELS };
    if (Bun.deepEquals(images, this.abilities.images)) return;
    this.learn({ images });
    this.request(false);
  }

  configChanged(): void {
    const { styled_underlines, osc8_hyperlinks } = this.client.config.options;
    const modern = this.abilities.colors !== 16;
    this.learn({ styledUnderlines: modern && styled_underlines, hyperlinks: modern && osc8_hyperlinks });
  }

  sessionChanged(urgent: boolean): void {
    this.scene = undefined;
    this.request(urgent);
  }

  printed(content: PaneScreen, urgent: boolean): void {
    if (!this.visible.has(content)) return;
    if (content.isAnnotated || this.marked.has(content)) this.scene = undefined;
    this.request(urgent);
  }

  repaint(): void {
    this.renderer.invalidate();
    this.sessionChanged(true);
  }

  stop(): void {
    this.wake.cancel();
    const farewell = this.renderer.farewell();
    if (farewell !== "") this.output.write(Buffer.from(farewell));
  }

  /** Draws if it is time to. */
  update(): void {
    if (this.need === "nothing") return;
    const now = performance.now();
    if (this.printedThisTurn) this.printedAt = now;
    this.printedThisTurn = false;
    const due = this.need === "now" ? now : frameDue(this.drawnAt, this.drawnBytes, this.printedAt);
    if (this.output.queued > 0) {
      this.wake.cancel();
    } else if (due > now) {
      this.wake.setAt(due);
    } else {
      this.wake.cancel();
      this.need = "nothing";
      this.drawnAt = now;
      const bytes = this.renderer.draw(this.scene ?? this.rebuildScene());
      this.drawnBytes = bytes.length;
      if (bytes.length > 0) this.output.write(bytes);
      this.output.followKeyboard(this.focused?.terminal.input);
      if (this.renderer.isBehind) {
        this.need = "paced";
        this.wake.setAt(now);
      }
    }
  }

  private request(urgent: boolean): void {
    this.printedThisTurn = true;
    if (this.need !== "now") this.need = urgent ? "now" : "paced";
  }

  private rebuildScene(): Scene {
    const { session } = this.server;
    const scene = sceneFor(this.server, this.client);
    this.scene = scene;
    const pane = this.client.watching ? undefined : focusedPane(session, this.client);
    this.focused = pane && session.host.screenOf(pane);
    this.visible = new Set(this.scene.panes.map((pane) => pane.content));
    this.marked = new Set(scene.panes.filter((pane) => pane.isMarked).map((pane) => pane.content));
    return this.scene;
  }
}
