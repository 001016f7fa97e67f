import type { Scene } from "../session/scene.ts";
import type { HostAbilities } from "./abilities.ts";
import { Compositor } from "./compositor.ts";
import { Painter } from "./painter.ts";
import { TextTable } from "./text-table.ts";

export { pinRectOf } from "./chrome/box.ts";

/** Draws scenes for one client, whose host must be on its alternate screen with autowrap off. */
export class Renderer {
  private readonly texts = new TextTable();
  private readonly compositor = new Compositor(this.texts);
  private readonly painter: Painter;

  constructor(host: HostAbilities) {
    this.painter = new Painter(host, this.texts);
  }

  /** The next frame is a whole one if the change can be seen. */
  setAbilities(host: HostAbilities): void {
    this.painter.setAbilities(host);
  }

  /** The host's screen is unknown: the next frame is a whole one. */
  invalidate(): void {
    this.painter.invalidate();
  }

  /**
   * The bytes that take the host from the last frame to this one, valid until the next call.
   * Passing the same scene object again promises that only the panes' content has changed.
   */
  draw(scene: Scene): Uint8Array {
    const bytes = this.painter.paint(this.compositor.compose(scene));
    if (this.texts.needsSweep) this.texts.sweep(this.compositor.frames());
    return bytes;
  }
}
