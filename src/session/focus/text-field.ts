import { graphemes } from "../../base/graphemes.ts";
import { printable } from "../../base/printable.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { type Key, keyName, keyText } from "../../input/key.ts";

/** In UTF-16 units: room for any path. What is typed or pasted beyond it is dropped. */
const MAX_FIELD_LENGTH = 4096;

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
export class LineEditor {
  private value = "";
  protected caret = 0;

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

  deleteBack(): void {
    this.deleteTo(back(this.value, this.caret));
  }

  private deleteTo(place: number): void {
    const [from, to] = [Math.min(place, this.caret), Math.max(place, this.caret)];
    this.value = this.value.slice(0, from) + this.value.slice(to);
    this.caret = from;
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
