import { cleanLabel } from "../../config/layouts/pane-attributes.ts";

const [CLEAR, BACKSPACE, DELETE] = ["\0", "\b", "\x7f"];

/** Applies typed bytes to a one-line field: NUL empties it, and BS or DEL takes off the last character. */
export function editField(text: string, bytes: readonly number[]): string {
  let characters = [...text];
  for (const character of new TextDecoder().decode(Uint8Array.from(bytes))) {
    if (character === CLEAR) characters = [];
    else if (character === BACKSPACE || character === DELETE) characters.pop();
    else characters.push(character);
  }
  return cleanLabel(characters.join(""));
}
