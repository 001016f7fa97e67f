// Cuts the output of one `girih exec` out of a pane's bytes. Bytes are held as Latin-1 strings, one character each.

import { MARKER_OSC } from "./wrapped-line.ts";

export const INTERRUPTED_STATUS = 130;
/** A line editor prints this as it starts to read a line. */
const EDITOR_STARTS = "\x1b[?2004h";
/** No prompt is longer. */
const MAX_TAIL_BYTES = 4096;
/** Room for a marker that a read has cut short. */
const MARKER_BYTES = 64;

const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*\x07?|[ -/]*[0-Z\\`-~])/g;
const OPEN_SEQUENCE = /^\x1b(?:\[[0-?]{0,256}[ -/]{0,8}|[ -/]{0,8})$/;
const OPEN_STRING = /^\x1b[\]PX^_][^\x07\n]*$/;

function withoutSequences(text: string): string {
  return text.replace(SEQUENCE, "");
}

export class LineOutput {
  hasStarted = false;
  /** Set by the last marker. */
  status: number | undefined;
  /** What is held back, since it may turn out to be a marker or the shell's next prompt. */
  private tail = "";
  /** The start of an escape sequence whose end has not come. */
  private openSequence = "";
  private readonly start: string;
  private readonly end: RegExp;

  constructor(
    id: string,
    private readonly keepsSequences: boolean,
  ) {
    this.start = `\x1b]${MARKER_OSC};${id}\x07`;
    this.end = new RegExp(`\x1b\\]${MARKER_OSC};${id};(\\d+)\x07`);
  }

  get hasEditorStarted(): boolean {
    return this.tail.includes(EDITOR_STARTS);
  }

  /** Takes the next bytes of the pane, and gives those that are now known to be output. */
  add(bytes: string): string {
    let text = this.tail + bytes;
    if (!this.hasStarted) {
      const at = text.indexOf(this.start);
      this.hasStarted = at >= 0;
      this.tail = text.slice(-MARKER_BYTES);
      if (at < 0) return "";
      text = text.slice(at + this.start.length);
    }
    const end = this.end.exec(text);
    if (end) {
      this.status = Number(end[1]);
      this.tail = "";
      const output = text.slice(0, end.index);
      return this.clean(this.status === INTERRUPTED_STATUS ? output.replace(/\^C(?:\r\n)?$/, "") : output);
    }
    const editorAt = text.indexOf(EDITOR_STARTS, text.length - MAX_TAIL_BYTES);
    const lineStart = text.lastIndexOf("\n", editorAt < 0 ? text.length : editorAt) + 1;
    // The terminal's echo of Ctrl c is held too, with the line break that the shell adds.
    const from = text.endsWith("^C\r\n", lineStart) ? lineStart - 4 : lineStart;
    return this.release(text, Math.max(from, text.length - MAX_TAIL_BYTES));
  }

  /** Gives what is held back, for when it is known to be no prompt. What may be the start of a marker stays. */
  flush(): string {
    if (!this.hasStarted) return "";
    const { tail } = this;
    const open = /(?:\x1b(?:\][\w;]*)?|\r)$/.exec(tail.slice(-MARKER_BYTES));
    return this.release(tail, tail.length - (open?.[0].length ?? 0));
  }

  private release(text: string, length: number): string {
    this.tail = text.slice(length);
    return this.clean(text.slice(0, length));
  }

  /** The terminal has put a carriage return before each line feed. */
  private clean(raw: string): string {
    const text = this.openSequence + raw.replaceAll("\r\n", "\n");
    if (this.keepsSequences) return text;
    const last = text.slice(text.lastIndexOf("\x1b"));
    const isString = OPEN_STRING.test(last);
    const open = isString || OPEN_SEQUENCE.test(last) ? last : "";
    // A picture or a copy may be megabytes long, and all that matters is that it is still open.
    this.openSequence = isString ? open.slice(0, 2) : open;
    return withoutSequences(text.slice(0, text.length - open.length));
  }
}
