import type { Rect } from "../../layout/rect.ts";
import type { ByteWriter } from "../byte-writer.ts";
import type { Frame } from "../frame.ts";
import type { TtyCursor } from "../tty-cursor.ts";

/** What an overlay may do to the tty's screen while a frame is painted. */
export interface PaintTarget {
  readonly output: ByteWriter;
  readonly cursor: TtyCursor;
  /** While this is set, no cell is touched without need, and each one that is gets a 1 here. */
  touched: Uint8Array | undefined;
  /** Erases columns `[from, to)` of a row on the tty, so that they are painted again. */
  wipe(frame: Frame, y: number, from: number, to: number): void;
  /** Prints the characters in an area again, and leaves its empty cells alone. */
  reprint(frame: Frame, area: Rect): void;
}

/** Pictures, which are drawn along with a frame's text. */
export interface Overlay {
  /** The tty has some on its screen. */
  readonly isShowing: boolean;
  /** The tty has nothing of ours, so frames without pictures can do without this. */
  readonly isIdle: boolean;
  /** The last frame had no time for all of them. */
  readonly isBehind: boolean;
  /** `isCleared` says that the tty's screen has just been erased. */
  beforeText(target: PaintTarget, frame: Frame, isCleared: boolean): void;
  afterText(target: PaintTarget, frame: Frame): void;
  /** The bytes that delete every image that the tty was sent. */
  teardown(): string;
}
