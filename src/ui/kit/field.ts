import { printable } from "../../config/printable.ts";
import { type Key, keyName, keyText } from "../../input/key.ts";
import { textWidth } from "../../vt/width.ts";
import { graphemes, type Ink } from "./ink.ts";
import { clip, type Line } from "./line.ts";

/** In UTF-16 units: room for any path. What is typed or pasted beyond it is dropped. */
const MAX_FIELD_LENGTH = 4096;
/** The label gives way before the text has fewer columns than this. */
const LEAST_TEXT_COLUMNS = 8;

type Motion = (text: string, caret: number) => number;

const toStart: Motion = () => 0;
const toEnd: Motion = (text) => text.length;
const back: Motion = (text, caret) => graphemes(text.slice(0, caret)).at(-1)?.index ?? 0;
const forward: Motion = (text, caret) => caret + (graphemes(text.slice(caret))[0]?.segment.length ?? 0);
const wordBack: Motion = (text, caret) => {
  let at = caret;
  while (at > 0 && isSeparator(text[at - 1]!)) at--;
  while (at > 0 && !isSeparator(text[at - 1]!)) at--;
  return at;
};
const wordForward: Motion = (text, caret) => {
  let at = caret;
  while (at < text.length && isSeparator(text[at]!)) at++;
  while (at < text.length && !isSeparator(text[at]!)) at++;
  return at;
};

function isSeparator(character: string): boolean {
  return " /-_.:,=".includes(character);
}

const MOVES = new Map<string, Motion>([
  ["Left", back],
  ["Ctrl b", back],
  ["Right", forward],
  ["Ctrl f", forward],
  ["Home", toStart],
  ["Ctrl a", toStart],
  ["End", toEnd],
  ["Ctrl e", toEnd],
  ["Ctrl Left", wordBack],
  ["Alt b", wordBack],
  ["Ctrl Right", wordForward],
  ["Alt f", wordForward],
]);

const DELETIONS = new Map<string, Motion>([
  ["Backspace", back],
  ["Shift Backspace", back],
  ["Ctrl h", back],
  ["Delete", forward],
  ["Ctrl d", forward],
  ["Ctrl w", wordBack],
  ["Alt Backspace", wordBack],
  ["Ctrl Backspace", wordBack],
  ["Alt d", wordForward],
  ["Ctrl u", toStart],
  ["Ctrl k", toEnd],
]);

/** One line of text that is edited with a shell's keys. */
export class TextField {
  private value = "";
  private caret = 0;

  constructor(
    public label: string,
    /** Shown while it is empty. */
    public placeholder = "",
  ) {}

  get text(): string {
    return this.value;
  }

  /** Puts the caret at the end. */
  set text(text: string) {
    this.value = "";
    this.caret = 0;
    this.insert(text);
  }

  /** Line breaks become spaces, but for those at the end. */
  insert(text: string): void {
    const room = MAX_FIELD_LENGTH - this.value.length;
    const lines = text.slice(0, room).split(/[\r\n]+/);
    if (lines.at(-1) === "") lines.pop();
    const clean = printable(lines.join(" ").replaceAll("\t", " "));
    this.value = this.value.slice(0, this.caret) + clean + this.value.slice(this.caret);
    this.caret += clean.length;
  }

  /** Returns whether the key is one of a field's. */
  press(key: Key): boolean {
    const name = keyName(key);
    const [move, deletion, typed] = [MOVES.get(name), DELETIONS.get(name), keyText(key)];
    if (move) this.caret = move(this.value, this.caret);
    else if (deletion) this.deleteTo(deletion(this.value, this.caret));
    else if (typed !== undefined) this.insert(typed);
    else return false;
    return true;
  }

  /** Its line, scrolled so that the caret is in sight, and the caret's column. */
  draw(ink: Ink, columns: number): { line: Line; caret: number } {
    const wholeLabel = ink.text(`${this.label} `, "title");
    const label = wholeLabel.width + LEAST_TEXT_COLUMNS <= columns ? wholeLabel : ink.text("");
    let [start, caret] = [this.caret, label.width];
    for (const { segment, index } of graphemes(this.value.slice(0, this.caret)).reverse()) {
      if (caret + textWidth(segment) >= columns) break;
      caret += textWidth(segment);
      start = index;
    }
    const text = this.value === "" ? ink.text(this.placeholder, "faint") : ink.text(this.value.slice(start));
    return { line: clip([label, text], columns), caret };
  }

  private deleteTo(place: number): void {
    const [from, to] = [Math.min(place, this.caret), Math.max(place, this.caret)];
    this.value = this.value.slice(0, from) + this.value.slice(to);
    this.caret = from;
  }
}
