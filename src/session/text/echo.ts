// Remembers what scripts type, so that `wait --since` can tell its echo from a program's answer.
// It goes by text and not by rows, which a resize, a redraw or the end of the pane would change.

import { flag, integer, record, type Shape, text as textShape } from "../../base/shape.ts";
import type { PaneId } from "../model.ts";

const MAX_TYPED_LINES = 256;
const MAX_TYPED_CHARACTERS = 16 * 1024;
/** A wait allows for this many of its pane's latest lines. */
const MAX_LINES_IN_WAIT = 64;
/** After an unknown prompt, this much of a line must be seen for the rest to count as its echo. */
const TELLING_CHARACTERS = 12;
const MAX_PROMPT_CHARACTERS = 200;

const INPUT_TOKEN =
  /\x1b\[200~([\s\S]*?)(?:\x1b\[201~|$)|([\r\n\x03]|\x1b\[(?:13|99;5)u)|(\x1b(?:\[[0-?]*[@-~]|O?.)?|[\0-\x1f\x7f])|[^\0-\x1f\x7f]+/g;
/** How prompts end. An arrow, as in `=> 42`, stands before an answer. */
const PROMPT = /(?:[$#%❯»›λ✗\])]|(?<![-=])>) +$|^➜ .* $/;
/** Editors indent the rows of a long line, and draw boxes round them. */
const LAYOUT = /[\s│┃▌]+/g;

/** Who shows what is typed. Nobody does while a password is read. */
export type Echoer = "terminal" | "program" | "nobody";

/** A line of input, up to its Enter. */
export type TypedText = {
  paneId: PaneId;
  text: string;
  /** What stood before the cursor when it began. */
  prompt: string;
  /** The marks from just after its last text, and its last key of any kind. */
  textMark: number;
  mark: number;
  job: number;
  isEchoedByTerminal: boolean;
  /** A shell's editor had the terminal, and shows no answer on the same line. */
  isAtShell: boolean;
  /** Keys such as Up and Tab have put other text on the line. */
  hasKeys: boolean;
  isEntered: boolean;
};

export const typedText: Shape<TypedText> = record<TypedText>({
  paneId: textShape,
  text: textShape,
  prompt: textShape,
  textMark: integer,
  mark: integer,
  job: integer,
  isEchoedByTerminal: flag,
  isAtShell: flag,
  hasKeys: flag,
  isEntered: flag,
});

export type TypingPlace = Pick<TypedText, "paneId" | "prompt" | "mark" | "job" | "isEchoedByTerminal" | "isAtShell">;

export class TypedLog {
  private lines: TypedText[] = [];

  add(place: TypingPlace, input: Uint8Array): void {
    const last = this.lines.findLast(({ paneId }) => paneId === place.paneId);
    let line =
      last && !last.isEntered && last.job === place.job && (last.text !== "" || place.prompt.startsWith(last.prompt))
        ? last
        : undefined;
    const tokens = Buffer.from(input.subarray(0, MAX_TYPED_CHARACTERS)).toString().matchAll(INPUT_TOKEN);
    for (const [token, pasted, enter, key] of tokens) {
      if (!line) {
        line = { ...place, text: "", textMark: 0, hasKeys: false, isEntered: false };
        if (this.lines.push(line) > MAX_TYPED_LINES) this.lines.shift();
      }
      line.mark = place.mark;
      if (enter) {
        line.isEntered = true;
        line = undefined;
      } else if (key && !(key === "\t" && place.isEchoedByTerminal)) {
        line.hasKeys = true;
      } else {
        line.text = (line.text + (pasted ?? token)).slice(0, MAX_TYPED_CHARACTERS);
        line.textMark = place.mark;
      }
    }
  }

  after(paneId: PaneId, mark: number): TypedText[] {
    return this.lines.filter((line) => line.paneId === paneId && line.mark > mark).slice(-MAX_LINES_IN_WAIT);
  }
}

function squeeze(text: string): string {
  return text.replace(LAYOUT, "");
}

/** Takes the echo out of a pane's lines, which it must be given in order. A line comes again when it changes. */
export class EchoFilter {
  /** How much of each text the terminal has been seen to echo. It does so once, so a second copy is an answer. */
  private readonly echoed = new Map<TypedText, number>();
  /** For an echo of several rows: its text from the start of the last row seen, and the length of that row. */
  private rows: { text: string; seen: number } | undefined;

  constructor(private readonly since: number) {}

  /** What follows an echo on its line is kept. */
  filter(lines: readonly string[], typed: readonly TypedText[]): readonly string[] {
    if (typed.length === 0) return lines;
    return lines.flatMap((line) => {
      const rest = this.withoutEcho(line, typed);
      return rest === undefined ? line : rest.trim() === "" ? [] : rest;
    });
  }

  /** Undefined if the line has no echo. */
  private withoutEcho(line: string, typed: readonly TypedText[]): string | undefined {
    if (line === "") return undefined;
    if (this.continuesEcho(line)) return "";
    for (const each of typed) {
      const rest = each.isEchoedByTerminal ? this.afterTerminalEcho(line, each) : this.afterOwnPrompt(line, each);
      if (rest !== undefined) return rest;
    }
    for (const each of typed) if (this.isAfterAnyPrompt(line, each)) return "";
    return undefined;
  }

  private continuesEcho(line: string): boolean {
    const { rows } = this;
    this.rows = undefined;
    if (!rows) return false;
    const shown = squeeze(line);
    if (rows.text.startsWith(shown, rows.seen)) this.rows = { text: rows.text.slice(rows.seen), seen: shown.length };
    else if (shown.length > rows.seen && rows.text.startsWith(shown)) this.rows = { ...rows, seen: shown.length };
    return this.rows !== undefined;
  }

  private afterTerminalEcho(line: string, typed: TypedText): string | undefined {
    if (typed.textMark <= this.since || this.echoed.get(typed) === typed.text.length) return undefined;
    // A tab is shown as blanks.
    const [text, shown] = [typed.text, line].map((each) => each.replace(/[ \t]+/g, " ").trimEnd()) as [string, string];
    if (text === "") return undefined;
    const prompt = typed.prompt.replace(/ +/g, " ").trimEnd();
    const from = shown.startsWith(prompt) ? prompt.length : 0;
    const at = shown.indexOf(text, from);
    if (at < 0)
      return shown.length > from && text.trimStart().startsWith(shown.slice(from).trimStart()) ? "" : undefined;
    this.echoed.set(typed, typed.text.length);
    // A command that is still running may have printed on the line.
    return shown.slice(from, at) + shown.slice(at + text.length);
  }

  private afterOwnPrompt(line: string, typed: TypedText): string | undefined {
    const { prompt, text, isAtShell, hasKeys } = typed;
    if (prompt.trim() === "" || !line.startsWith(prompt)) return undefined;
    const rest = line.slice(prompt.length);
    // Enter alone has had a line drawn again, which was typed before.
    if (text === "" && !hasKeys) return rest === "" ? "" : undefined;
    if (this.startsEcho(rest, text)) return "";
    if (text !== "" && rest.startsWith(text)) return isAtShell ? "" : rest.slice(text.length);
    // A shell may complete or expand what is typed. Many blanks lead to the right prompt of its next line.
    const isEdited = isAtShell && (hasKeys || prompt.trim().length > 2) && /^ ?\S/.test(rest);
    return isEdited ? "" : undefined;
  }

  /** A line that is typed ahead is shown again at the next prompt, and an agent repeats its prompt above the answer. */
  private isAfterAnyPrompt(line: string, { text }: TypedText): boolean {
    const start = /^.*/.exec(text.trimStart().slice(0, TELLING_CHARACTERS))![0].trimEnd();
    if (start === "") return false;
    for (let at = line.indexOf(start, 1); at > 0; at = line.indexOf(start, at + 1)) {
      if (PROMPT.test(line.slice(Math.max(0, at - MAX_PROMPT_CHARACTERS), at)))
        return this.startsEcho(line.slice(at), text);
    }
    return false;
  }

  /** Whether a row shows the text or its start, perhaps with a right prompt after it. */
  private startsEcho(row: string, text: string): boolean {
    const whole = squeeze(text);
    const shown = [row, row.replace(/(?<=\S) {3,}\S.*$/, "")]
      .map(squeeze)
      .find((each) => each && whole.startsWith(each));
    if (shown) this.rows = { text: whole, seen: shown.length };
    return shown !== undefined;
  }
}
