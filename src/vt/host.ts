import type { Color } from "./color.ts";

/** OSC 133: a prompt starts (A) and ends (B); a command starts (C) and ends (D). */
export type PromptMark = "A" | "B" | "C" | "D";

/** In the order of their numbers in OSC 9;4. */
export const PROGRESS_KINDS = ["none", "normal", "error", "indeterminate", "paused"] as const;
export type ProgressKind = (typeof PROGRESS_KINDS)[number];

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
  /** Only D can have an exit status. */
  promptMarked?(mark: PromptMark, status: number | null): void;
  progressed?(kind: ProgressKind): void;
  /** One of the texts may be empty. Like a title, they have no control characters. */
  notified?(title: string, body: string): void;
  /** `target` names the selections as OSC 52 does: `c` is the clipboard, `p` the primary selection. */
  copy(text: string, target: string): void;
  /** A copy has passed the limit of 16 MiB, and is being dropped. */
  copyTooLarge?(): void;
  /** The size of a cell in pixels, if a client has reported one. */
  cellPixels(): { width: number; height: number } | undefined;
  /** What the default colours look like, if that is known. Only RGB colours are of use. */
  defaultColor(which: "foreground" | "background"): Color | undefined;
}
