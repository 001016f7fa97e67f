import type { TtyReply } from "../../input/reply.ts";
import { MAX_CELL_PIXELS, type Window } from "../../protocol/messages.ts";
import { QUERY_KITTY_GRAPHICS, QUERY_SIXEL_COLORS, QUERY_TTY } from "../../protocol/tty.ts";
import type { Client } from "../../session/state.ts";
import type { Display } from "../frames/display.ts";
import { TtyKeyboard } from "./tty-keyboard.ts";

const SYNCHRONIZED_OUTPUT_MODE = 2026;
const SIXEL_FEATURE = 4;
/** What a terminal that does not say is taken to have, and all that is ever used. */
const MAX_SIXEL_COLORS = 256;

/** The attachment whose terminal this is. */
interface Owner {
  readonly client: Client;
  readonly display: Display;
  writeText(text: string): void;
  setDark(dark: boolean): void;
  /** The size of the window or of its cells has changed. */
  measured(): void;
}

/** What a client's terminal can do, as its replies tell. A watcher's replies change nothing else. */
export class TtyTraits {
  readonly keyboard: TtyKeyboard;
  /** Known once the terminal has answered DA1. */
  drawsSixel = false;
  private drawsKittyGraphics = false;
  private sixelColors = MAX_SIXEL_COLORS;

  constructor(private readonly owner: Owner) {
    const { config, watching } = owner.client;
    this.keyboard = new TtyKeyboard(config.options.support_kitty_keyboard_protocol && !watching);
  }

  /** Either protocol will do, since a picture is sent in the form that the terminal knows. */
  get drawsImages(): boolean {
    return this.drawsSixel || this.drawsKittyGraphics;
  }

  /** What to ask the terminal at first. */
  get questions(): string {
    return QUERY_TTY + (this.allowsKittyGraphics ? QUERY_KITTY_GRAPHICS : "");
  }

  private get allowsKittyGraphics(): boolean {
    return this.owner.client.config.options.support_kitty_graphics_protocol;
  }

  /** Takes what the same terminal has told another session. */
  inherit(other: TtyTraits): void {
    this.drawsSixel = other.drawsSixel;
    this.drawsKittyGraphics = other.drawsKittyGraphics && this.allowsKittyGraphics;
    this.sixelColors = other.sixelColors;
    this.keyboard.speaksKitty = other.keyboard.speaksKitty;
    this.owner.client.cellPixels = other.owner.client.cellPixels;
    this.updateImages();
  }

  learn(reply: TtyReply): void {
    const { owner } = this;
    if (reply.kind === "cell-size") {
      const before = owner.client.cellPixels;
      this.setCellSize(reply.width, reply.height);
      if (!Bun.deepEquals(before, owner.client.cellPixels)) owner.measured();
    } else if (reply.kind === "device-attributes") {
      const drawsSixel = reply.features.includes(SIXEL_FEATURE);
      if (drawsSixel && !this.drawsImages) owner.writeText(QUERY_SIXEL_COLORS);
      this.drawsSixel = drawsSixel;
    } else if (reply.kind === "sixel-colors") {
      this.sixelColors = Math.max(2, Math.min(reply.count, MAX_SIXEL_COLORS));
    } else if (reply.kind === "kitty-graphics") {
      this.drawsKittyGraphics = this.allowsKittyGraphics;
    } else if (reply.kind === "kitty-keyboard") {
      this.keyboard.speaksKitty = true;
      owner.display.invalidate(false);
    } else if (reply.kind === "theme") {
      owner.setDark(reply.dark);
    } else if (reply.kind === "mode" && reply.mode === SYNCHRONIZED_OUTPUT_MODE) {
      owner.display.learn({ synchronizedOutput: reply.state === 1 || reply.state === 2 });
    }
    this.updateImages();
  }

  /** Call once the client has the window's rows and columns. */
  learnWindow(window: Window | undefined): void {
    const { columns, rows } = this.owner.client.size;
    this.setCellSize(Math.floor((window?.width ?? 0) / columns), Math.floor((window?.height ?? 0) / rows));
    this.updateImages();
  }

  private updateImages(): void {
    const protocol = this.drawsKittyGraphics ? "kitty" : this.drawsSixel ? "sixel" : undefined;
    this.owner.display.learnImages(protocol, this.sixelColors);
  }

  private setCellSize(width: number, height: number): void {
    if ([width, height].every((side) => side > 0 && side <= MAX_CELL_PIXELS))
      this.owner.client.cellPixels = { width, height };
  }
}
