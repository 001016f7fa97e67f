import type { PaneContent, Scene } from "../session/view/scene.ts";
import type { TtyAbilities, TtyImages } from "./abilities.ts";
import type { Layer } from "./compositor.ts";
import { Compositor } from "./compositor.ts";
import { KittyOverlay } from "./images/kitty-overlay.ts";
import type { Overlay } from "./images/overlay.ts";
import { SixelOverlay } from "./images/sixel-overlay.ts";
import { Painter } from "./painter.ts";
import { TextTable } from "./text-table.ts";

export { pinRectOf } from "./chrome/box.ts";

/** Draws scenes for one client, whose tty must be on its alternate screen with autowrap off. */
export class Renderer {
  private readonly texts = new TextTable();
  private readonly compositor = new Compositor(this.texts);
  private readonly painter: Painter;
  private images: TtyImages | undefined;
  /** Made when the first picture comes into view. */
  private overlay: Overlay | undefined;
  /** The cleanup of an overlay that has been replaced, which is still to be sent. */
  private pendingOutput = "";

  constructor(tty: TtyAbilities) {
    this.painter = new Painter(tty, this.texts);
    this.images = tty.images;
  }

  /** The last frame left some pictures for another, which should follow soon. */
  get isBehind(): boolean {
    return this.overlay?.isBehind === true;
  }

  /** The next frame is a whole one if the change can be seen. */
  setAbilities(tty: TtyAbilities): void {
    this.painter.setAbilities(tty);
    if (Bun.deepEquals(tty.images, this.images)) return;
    this.images = tty.images;
    if (this.overlay === undefined) return;
    this.pendingOutput += this.overlay.teardown();
    this.overlay = undefined;
    this.invalidate();
  }

  /** The tty's screen is unknown: the next frame is a whole one. */
  invalidate(): void {
    this.painter.invalidate();
  }

  /**
   * The bytes that take the tty from the last frame to this one, valid until the next call.
   * Passing the same scene object again promises that only the panes' content has changed. Then `only` leaves every
   * other pane as it was, for a later frame.
   */
  draw(scene: Scene, only?: PaneContent): Uint8Array {
    const { compositor, images, pendingOutput } = this;
    const picture = compositor.compose(scene, only);
    if (compositor.hasPictures && images !== undefined) this.overlay ??= this.createOverlay(images);
    const isNeeded = compositor.hasPictures || this.overlay?.isIdle === false;
    const bytes = this.painter.paint(picture, isNeeded ? this.overlay : undefined);
    if (this.texts.needsSweep) this.texts.sweep(this.compositor.frames());
    this.pendingOutput = "";
    return pendingOutput === "" ? bytes : Buffer.concat([Buffer.from(pendingOutput), bytes]);
  }

  /** The bytes that undo whatever leaving the tty's alternate screen would not. They are returned only once. */
  teardown(): string {
    const text = this.pendingOutput + (this.overlay?.teardown() ?? "") + this.painter.cursor.teardown();
    this.pendingOutput = "";
    this.overlay = undefined;
    return text;
  }

  private createOverlay(images: TtyImages): Overlay {
    const layers = (): readonly Layer[] => this.compositor.layers;
    return images.protocol === "kitty" ? new KittyOverlay(images, layers) : new SixelOverlay(images, layers);
  }
}
