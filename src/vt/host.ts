import type { Color } from "./color.ts";

/** What the emulator needs from the pane around it. All of it is called from inside `Terminal.write`. */
export interface TerminalHost {
  /** The version that XTVERSION reports. */
  readonly version: string;
  /** Sends the answer to a query to the program. */
  reply(text: string): void;
  bell(): void;
  /** The title has no control characters. */
  titleChanged(title: string): void;
  directoryChanged(path: string): void;
  /** `target` names the selections as OSC 52 does: `c` is the clipboard, `p` the primary selection. */
  copy(text: string, target: string): void;
  /** A copy has passed the limit of 16 MiB, and is being dropped. */
  copyTooLarge?(): void;
  /** The size of a cell in pixels, if a client has reported one. */
  cellPixels(): { width: number; height: number } | undefined;
  /** What the default colours look like, if that is known. Only RGB colours are of use. */
  defaultColor(which: "foreground" | "background"): Color | undefined;
}
