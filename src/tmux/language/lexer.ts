// Cuts a config file or a command string into tokens. Quotes, escapes, `~` and variables are gone from its words.

import { failed, type UserError } from "../../base/errors.ts";
import { decodeOs, encodeOs } from "../../base/os-string.ts";

export const MAX_WORD_LENGTH = 1024 * 1024;
/** Variables can double a text with each line, so what they add to one text is bounded too. */
const MAX_SUBSTITUTED_LENGTH = 16 * 1024 * 1024;

const DIRECTIVES = ["%if", "%elif", "%else", "%endif", "%hidden"] as const;
const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  s: " ",
  t: "\t",
  v: "\v",
};
const BLANKS = /[ \t]*/y;
const REST_OF_LINE = /[^\n]*/y;
const UNTIL_BLANK = /[^ \t\n]*/y;
const PLAIN_RUN = /[^ \t\n;}"'\\$]*/y;
const QUOTED_RUN = /[^\n"'\\$]*/y;
const USER_NAME = /[^/ \t\n"']*/y;
const VARIABLE_NAME = /(?:[A-Za-z_]\w*)?/y;
const BRACED_NAME = /\w*/y;
/** At the start of a line inside quotes. `#{` and its like begin a format instead. */
const QUOTED_COMMENT = /(?:#(?![,#{}:])[^\n]*)?/y;

export type TokenKind = "word" | "\n" | ";" | "{" | "}" | "end" | (typeof DIRECTIVES)[number];

export interface Substitutions {
  variable(name: string): string | undefined;
  /** The name is empty for a bare `~`. */
  homeOf(user: string): string | undefined;
}

export function syntaxError(): UserError {
  return failed("syntax error");
}

export class Lexer {
  kind: TokenKind = "\n";
  word = "";
  private readonly text: string;
  /** The offsets in `text` at which a line of the source begins, which a continuation line does too. */
  private readonly lineStarts: number[] = [];
  private linesPassed = 0;
  private at = 0;
  /** Where the token ends, but before it if it is a newline. */
  private reached = 0;
  private substituted = 0;

  constructor(
    source: string,
    private readonly substitutions: Substitutions,
  ) {
    let removed = 0;
    this.text = source
      .replace(/^\ufeff/, "")
      .replaceAll("\r\n", "\n")
      .replace(/\\[\\\n]|\n/g, (match: string, offset: number) => {
        if (match === "\\\\") return match;
        if (match !== "\n") removed += match.length;
        this.lineStarts.push(offset + match.length - removed);
        return match === "\n" ? match : "";
      });
  }

  /** The line of the current token, or of the fault in it. */
  get line(): number {
    const offset = this.kind === "\n" ? this.reached : this.at;
    while ((this.lineStarts[this.linesPassed] ?? Number.POSITIVE_INFINITY) <= offset) this.linesPassed++;
    return this.linesPassed + 1;
  }

  advance(): void {
    const isCondition = this.kind === "%if" || this.kind === "%elif";
    this.kind = "word";
    this.take(BLANKS);
    if (isCondition && this.text.startsWith("#{", this.at)) {
      this.word = this.readFormat();
      return;
    }
    if (this.text[this.at] === "#") this.take(REST_OF_LINE);
    const first = this.text[this.at];
    if (first === undefined) this.kind = "end";
    else if (first === "\n" || first === ";" || first === "{" || first === "}") {
      this.kind = first;
      this.reached = this.at++;
    } else if (first === "%") this.readDirective();
    else this.word = this.readWord();
  }

  private take(pattern: RegExp): string {
    const from = this.at;
    pattern.lastIndex = from;
    pattern.test(this.text);
    this.at = pattern.lastIndex;
    return this.text.slice(from, this.at);
  }

  private readDirective(): void {
    this.word = this.take(UNTIL_BLANK);
    // A pane's id, or a template's placeholder.
    if (/^[%\d]+$/.test(this.word)) return;
    const directive = DIRECTIVES.find((each) => each === this.word);
    if (!directive) throw syntaxError();
    this.kind = directive;
  }

  private readFormat(): string {
    const from = this.at;
    let depth = 0;
    do {
      const isEscape = this.text[this.at] === "#";
      if (isEscape) this.at++;
      const character = this.text[this.at];
      if (character === undefined || character === "\n") throw syntaxError();
      if (character === "{" && isEscape) depth++;
      if (character === "}" && !isEscape) depth--;
      this.at++;
    } while (depth > 0);
    return this.text.slice(from, this.at);
  }

  private readWord(): string {
    let word = "";
    let quote = "";
    /** How the last piece was quoted: `~` counts only at the start of a differently quoted stretch. */
    let lastQuote: string | undefined;
    for (let next = this.text[this.at]; next !== undefined; next = this.text[this.at]) {
      if (quote === "" && " \t\n;}".includes(next)) break;
      this.at++;
      if (next === quote || (quote === "" && (next === '"' || next === "'"))) {
        quote = quote === "" ? next : "";
        continue;
      }
      if (next === "\n") {
        word += next;
        this.take(BLANKS);
        this.take(QUOTED_COMMENT);
        continue;
      }
      if (quote !== "'" && next === "\\") word += this.readEscape();
      else if (quote !== "'" && next === "$") word += this.counted(this.readVariable());
      else if (quote !== "'" && next === "~" && lastQuote !== quote) word += this.counted(this.readHome());
      else word += next + this.take(quote === "" ? PLAIN_RUN : QUOTED_RUN);
      lastQuote = quote;
      if (word.length > MAX_WORD_LENGTH) throw failed(`argument is longer than ${MAX_WORD_LENGTH} characters`);
    }
    // An argument ends at a NUL, and octal escapes may spell a character byte by byte.
    if (word.includes("\0")) word = word.slice(0, word.indexOf("\0"));
    return word.isWellFormed() ? word : decodeOs(encodeOs(word));
  }

  private counted(value: string): string {
    this.substituted += value.length;
    if (this.substituted > MAX_SUBSTITUTED_LENGTH) throw failed("variables expand to too much text");
    return value;
  }

  private readEscape(): string {
    const letter = this.text[this.at++];
    if (letter === undefined) throw syntaxError();
    if (letter === "u" || letter === "U") return this.readCodePoint(letter);
    if (letter < "0" || letter > "7") return ESCAPES[letter] ?? letter;
    const digits = this.text.slice(this.at - 1, this.at + 2);
    if (!/^[0-3][0-7]{2}$/.test(digits)) throw failed("invalid octal escape");
    this.at += 2;
    return decodeOs(Uint8Array.of(Number.parseInt(digits, 8)));
  }

  private readCodePoint(letter: "u" | "U"): string {
    const length = letter === "u" ? 4 : 8;
    const digits = this.text.slice(this.at, this.at + length);
    const stray = /[^\da-f]/i.exec(digits)?.[0];
    if (stray === "\n" || (stray === undefined && digits.length < length)) throw syntaxError();
    const point = Number.parseInt(digits, 16);
    if (stray !== undefined || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
      throw failed(`invalid \\${letter} argument`);
    this.at += length;
    return String.fromCodePoint(point);
  }

  private readVariable(): string {
    if (this.at >= this.text.length) throw syntaxError();
    if (this.text[this.at] !== "{") {
      const name = this.take(VARIABLE_NAME);
      return name === "" ? "$" : (this.substitutions.variable(name) ?? "");
    }
    this.at++;
    const name = this.take(BRACED_NAME);
    if (this.text[this.at] !== "}") throw failed("invalid environment variable");
    this.at++;
    return this.substitutions.variable(name) ?? "";
  }

  private readHome(): string {
    const home = this.substitutions.homeOf(this.take(USER_NAME));
    if (home === undefined) throw syntaxError();
    return home;
  }
}
