import type { Color } from "./color.ts";
import type { ImageBudget } from "./graphics/budget.ts";

/** OSC 133: a prompt starts (A) and ends (B); a command starts (C) and ends (D). */
export type PromptMark = "A" | "B" | "C" | "D";

/** In the order of their numbers in OSC 9;4. */
export const PROGRESS_KINDS = ["none", "normal", "error", "indeterminate", "paused"] as const;
export type ProgressKind = (typeof PROGRESS_KINDS)[number];

/** Where a kitty image's data is. A `length` of 0 means all that follows `offset`. */
export interface ImageFile {
  path: string;
  offset: number;
  length: number;
  /** The program wants it deleted once its last piece has been read. */
  isTemporary: boolean;
}

export interface FilePiece {
  bytes: Uint8Array;
  isLast: boolean;
}

/** Where a pane's emulator is to behave as another multiplexer's would. */
export interface TerminalRules {
  historyLimit: number;
  /** `ESC k` starts a string, the window's name, as in screen and tmux. */
  readsNames: boolean;
  ignoresTitles: boolean;
  ignoresAlternateScreen: boolean;
  /** Clearing the screen adds nothing to the history. */
  clearsInPlace: boolean;
  /** The parts of an emoji share one cell, even without mode 2027. */
  joinsEmoji: boolean;
  /** When text is wrapped again, the blank rows below it stay, so it grows upwards into the history. */
  keepsBlankRows: boolean;
}

/** What the emulator needs from the pane around it. All of it is called from inside `Terminal.write`. */
export interface TerminalCallbacks {
  /** The version that XTVERSION reports. */
  readonly version: string;
  /** Sends the answer to a query to the program. */
  reply(text: string): void;
  bell(): void;
  /** The title has no control characters. */
  titleChanged(title: string): void;
  rules?(): TerminalRules | undefined;
  /** The text of an `ESC k`, which has no control characters. */
  named?(name: string): void;
  directoryChanged(path: string, machine: string): void;
  /** Only D can have an exit status. */
  promptMarked?(mark: PromptMark, status: number | null): void;
  progressed?(kind: ProgressKind): void;
  /** One of the texts may be empty. Like a title, they have no control characters. */
  notified?(title: string, body: string, wasRelayed: boolean): void;
  /** Each OSC 99 as it was written, less control characters. The notification that it completes is `wasRelayed`. */
  relayNotification?(metadata: string, payload: string): void;
  /** `target` names the selections as OSC 52 does: `c` is the clipboard, `p` the primary selection. `isWrapped` is for one in `DCS tmux;`. */
  copy(base64: Buffer, target: string, isWrapped: boolean): void;
  /** A copy has passed the limit of 16 MiB, and is being dropped. */
  copyTooLarge?(): void;
  allowsChecksum?(): boolean;
  /** The size of a cell in pixels, if a client has reported one. */
  cellPixels(): { width: number; height: number } | undefined;
  /** What a colour looks like in the user's terminal, by its slot, if that is known. Only RGB colours are of use. */
  knownColor(slot: number): Color | undefined;
  isDark?(): boolean;
  /**
   * Sends queries to the user's terminal, whose answers refresh what the calls above give, and then calls `answer`.
   * If that is not at once, it must pause the terminal until then, so that replies stay in order.
   */
  consult?(queries: string, answer: () => void): void;
  /** Calls `answer` with the clipboard in base64, pausing in the same way, or never if reading it is not allowed. */
  readClipboard?(target: string, answer: (base64: string) => void): void;
  /** The payload of a `DCS 26661 n`, by which a session that runs inside the pane talks to this one. */
  guestSaid?(payload: string): void;
  /** Whether the user's terminal draws Sixel images. */
  drawsSixel?(): boolean;
  /** If not, kitty graphics are ignored. */
  allowsKittyGraphics?(): boolean;
  /** Whether anyone would see an image. If not, a query for kitty graphics goes unanswered. */
  showsImages?(): boolean;
  /** Shared with the session's other panes. Without it, the terminal has one to itself. */
  readonly imageBudget?: ImageBudget;
  /** Calls `answer` with the start of the data, or with nothing if it cannot be read. It pauses as `consult` does. */
  readImageFile?(file: ImageFile, answer: (piece: FilePiece | undefined) => void): void;
  /** Called after costly work. The pane may pause the terminal, and resume it when other panes have had a turn. */
  yieldTurn?(): void;
  /** True if the pane cannot pause and has been busy for too long. Images are then skipped. */
  isOutOfTime?(): boolean;
}

/** The cell size to report until a client has sent its own, since a program that asks waits for an answer. */
export const USUAL_CELL_PIXELS = { width: 8, height: 16 };

export function cellPixelsOf(callbacks: TerminalCallbacks): { width: number; height: number } {
  const cell = callbacks.cellPixels();
  return cell && cell.width >= 1 && cell.height >= 1 ? cell : USUAL_CELL_PIXELS;
}

export function consult(callbacks: TerminalCallbacks, queries: string, answer: () => void): void {
  if (queries && callbacks.consult) callbacks.consult(queries, answer);
  else answer();
}
