import { graphemes } from "../../base/graphemes.ts";
import { printable } from "../../base/printable.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { type Key, keyName, keyText } from "../../input/key.ts";

/** In UTF-16 units: room for any path. What is typed or pasted beyond it is dropped. */
const MAX_FIELD_LENGTH = 4096;
/** More than a field can hold, whatever the characters. */
export const MAX_FIELD_BYTES = 4 * MAX_FIELD_LENGTH;

type Motion = (text: string, caret: number) => number;

const toStart: Motion = () => 0;
const toEnd: Motion = (text) => text.length;
const back: Motion = (text, caret) => graphemes(text.slice(0, caret)).at(-1)?.index ?? 0;
const forward: Motion = (text, caret) => caret + (graphemes(text.slice(caret))[0]?.segment.length ?? 0);
const wordBack: Motion = (text, caret) => caret - wordLength(graphemes(text.slice(0, caret)).reverse());
const wordForward: Motion = (text, caret) => caret + wordLength(graphemes(text.slice(caret)));

/** The length of the leading separators and of the word after them. */
function wordLength(characters: readonly Intl.SegmentData[]): number {
  let [length, isInWord] = [0, false];
  for (const { segment } of characters) {
    const isSeparator = /^[\s/\-_.:,=]/.test(segment);
    if (isInWord && isSeparator) break;
    isInWord = !isSeparator;
    length += segment.length;
  }
  return length;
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
  ["Alt Left", wordBack],
  ["Alt b", wordBack],
  ["Ctrl Right", wordForward],
  ["Alt Right", wordForward],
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
  ["Ctrl Delete", wordForward],
  ["Ctrl u", toStart],
  ["Ctrl k", toEnd],
]);

const YANK = "Ctrl y";
const TRANSPOSE = "Ctrl t";

/** Whether a key, by its name, edits a line without typing into it. */
export function isEditingKey(name: string): boolean {
  return MOVES.has(name) || DELETIONS.has(name) || name === YANK || name === TRANSPOSE;
}

/** One line of text that is edited with a shell's keys. The caret is never inside a grapheme. */
export class LineEditor {
  private value = "";
  private offset = 0;
  /** What the last run of word or line deletions took. */
  private killed = "";
  private isKilling = false;

  get text(): string {
    return this.value;
  }

  /** Puts the caret at the end. */
  set text(text: string) {
    if (text !== this.value) {
      [this.value, this.offset] = ["", 0];
      this.insert(text);
    }
    this.offset = this.value.length;
  }

  /** In UTF-16 units. */
  get caret(): number {
    return this.offset;
  }

  /** From inside a grapheme it goes on to the end of that. */
  moveTo(caret: number): void {
    const next = caret < this.value.length ? graphemes(this.value).find(({ index }) => index >= caret) : undefined;
    this.offset = next?.index ?? this.value.length;
  }

  /** Line breaks become spaces, but for those at the end. */
  insert(text: string): void {
    const room = MAX_FIELD_LENGTH - this.value.length;
    const fitting = text.length > room ? text.slice(0, back(text, room + 1)) : text;
    const lines = fitting.split(/[\r\n]+/);
    if (lines.at(-1) === "") lines.pop();
    this.replace(this.offset, this.offset, printable(lines.join(" ").replaceAll("\t", " ")));
  }

  /** Returns whether the key is one of a field's. */
  press(key: Key): boolean {
    const name = keyName(key);
    const [move, deletion, typed] = [MOVES.get(name), DELETIONS.get(name), keyText(key)];
    if (move) {
      this.offset = move(this.value, this.offset);
      this.isKilling = false;
    } else if (deletion) this.deleteBy(deletion);
    else if (name === YANK) this.insert(this.killed);
    else if (name === TRANSPOSE) this.transpose();
    else if (typed !== undefined) this.insert(typed);
    else return false;
    return true;
  }

  deleteBack(): void {
    this.deleteBy(back);
  }

  private deleteBy(motion: Motion): void {
    const place = motion(this.value, this.offset);
    if (place === this.offset) return;
    const [from, to] = [Math.min(place, this.offset), Math.max(place, this.offset)];
    const [taken, earlier] = [this.value.slice(from, to), this.isKilling ? this.killed : ""];
    const isKill = motion !== back && motion !== forward;
    if (isKill) this.killed = place < this.offset ? taken + earlier : earlier + taken;
    this.replace(from, to, "");
    this.isKilling = isKill;
  }

  /** Swaps the characters around the caret, or at the end the last two. */
  private transpose(): void {
    const { value, offset } = this;
    const middle = offset === value.length ? back(value, offset) : offset;
    if (middle === 0) return;
    const [from, to] = [back(value, middle), forward(value, middle)];
    this.replace(from, to, value.slice(middle, to) + value.slice(from, middle));
  }

  private replace(from: number, to: number, text: string): void {
    this.value = this.value.slice(0, from) + text + this.value.slice(to);
    this.moveTo(from + text.length);
    this.isKilling = false;
  }
}

/** Applies the bytes of `pane-name-input` and its like to a text: NUL empties it, and BS or DEL is Backspace. */
export function editField(text: string, bytes: readonly number[]): string {
  const editor = new LineEditor();
  editor.text = text;
  for (const piece of new TextDecoder().decode(Uint8Array.from(bytes)).split(/([\0\b\x7f])/)) {
    if (piece === "\0") editor.text = "";
    else if (piece === "\b" || piece === "\x7f") editor.deleteBack();
    else editor.insert(cleanLabel(piece));
  }
  return cleanLabel(editor.text);
}
