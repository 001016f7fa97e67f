import { ALT, CTRL, characterKey, isCharacter, type Key, SHIFT, SUPER } from "../../input/key.ts";

export type KeyEvent = Pick<
  KeyboardEvent,
  "type" | "key" | "code" | "repeat" | "shiftKey" | "altKey" | "ctrlKey" | "metaKey" | "getModifierState"
>;

const NAMES: Record<string, string> = {
  ArrowDown: "Down",
  ArrowLeft: "Left",
  ArrowRight: "Right",
  ArrowUp: "Up",
  Escape: "Esc",
};
const SAME_NAME = /^(Enter|Tab|Backspace|Insert|Delete|Home|End|PageUp|PageDown|F\d+)$/;
const PUNCTUATION: Record<string, string> = {
  Backquote: "`",
  Backslash: "\\",
  BracketLeft: "[",
  BracketRight: "]",
  Comma: ",",
  Equal: "=",
  Minus: "-",
  Period: ".",
  Quote: "'",
  Semicolon: ";",
  Slash: "/",
  Space: " ",
};

/** The character at a key's place on a US keyboard. */
function usCharacter(code: string): string | undefined {
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? PUNCTUATION[code];
}

/** What Option does on a Mac: it types other characters, or is Alt. Elsewhere there is no such key. */
export type OptionKey = "types" | "alt" | "absent";

/** Undefined for what is no key by itself, and for text that a layout or an input method is putting together. */
export function keyOf(event: KeyEvent, option: OptionKey): Key | undefined {
  const action = event.type === "keyup" ? "release" : event.repeat ? "repeat" : "press";
  const held = (event.altKey ? ALT : 0) | (event.ctrlKey ? CTRL : 0) | (event.metaKey ? SUPER : 0);
  const shift = event.shiftKey ? SHIFT : 0;
  const name = NAMES[event.key] ?? (SAME_NAME.test(event.key) ? event.key : undefined);
  if (name) return { name, modifiers: held | shift, action };

  const isComposing = option === "absent" ? event.getModifierState("AltGraph") : option === "types" && held === ALT;
  if (isComposing) return undefined;
  const baseLayout = usCharacter(event.code);
  // The browser reports what Option would have typed, such as "ƒ" or a dead key, in place of the key.
  const character = option !== "absent" && event.altKey && !/^[ -~]$/.test(event.key) ? baseLayout : event.key;
  if (character === undefined || !isCharacter(character)) return undefined;

  const isLetter = character.toLowerCase() !== character.toUpperCase();
  // Caps Lock must not turn Ctrl p into Ctrl Shift p, and Shift has done its work once "=" is "+".
  const typed = held && isLetter ? (shift ? character.toUpperCase() : character.toLowerCase()) : character;
  const key = characterKey(typed, held | (character === " " ? shift : 0));
  return { ...key, action, baseLayout: isLetter && baseLayout !== key.name ? baseLayout : undefined };
}
