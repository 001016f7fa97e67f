/** The numbers and letters that stand for keys in escape sequences, shared by the decoder and the encoders. */

/** Keys that are one control byte. The kitty protocol and modifyOtherKeys use that byte as their number. */
export const CONTROL_KEYS: Readonly<Record<string, number>> = { Tab: 9, Enter: 13, Esc: 27, Backspace: 127 };

/** `CSI letter` or `SS3 letter`; with modifiers, `CSI 1 ; m letter`. */
export const LETTER_KEYS: Readonly<Record<string, string>> = {
  Up: "A",
  Down: "B",
  Right: "C",
  Left: "D",
  Begin: "E",
  End: "F",
  Home: "H",
  F1: "P",
  F2: "Q",
  F3: "R",
  F4: "S",
};

/** `CSI number ~`. */
export const TILDE_KEYS: Readonly<Record<string, number>> = {
  Insert: 2,
  Delete: 3,
  PageUp: 5,
  PageDown: 6,
  F5: 15,
  F6: 17,
  F7: 18,
  F8: 19,
  F9: 20,
  F10: 21,
  F11: 23,
  F12: 24,
  F13: 25,
  F14: 26,
  F15: 28,
  Menu: 29,
  F17: 31,
  F18: 32,
  F19: 33,
  F20: 34,
};

/** `SS3 letter`, in application keypad mode. */
export const KEYPAD_LETTERS: Readonly<Record<string, string>> = {
  Enter: "M",
  "=": "X",
  "*": "j",
  "+": "k",
  ",": "l",
  "-": "m",
  ".": "n",
  "/": "o",
  0: "p",
  1: "q",
  2: "r",
  3: "s",
  4: "t",
  5: "u",
  6: "v",
  7: "w",
  8: "x",
  9: "y",
};

export function nameWithCode<Code>(table: Readonly<Record<string, Code>>, code: Code): string | undefined {
  for (const name in table) if (table[name] === code) return name;
  return undefined;
}

const LOCK_KEYS = ["CapsLock", "ScrollLock", "NumLock"];
const MODIFIER_KEYS = (
  "LeftShift LeftCtrl LeftAlt LeftSuper LeftHyper LeftMeta " +
  "RightShift RightCtrl RightAlt RightSuper RightHyper RightMeta Level3Shift Level5Shift"
).split(" ");

/** The kitty protocol numbers its other keys in runs within Unicode's private use area. */
const KITTY_RUNS: readonly { first: number; names: readonly string[]; keypad?: true }[] = [
  { first: 57358, names: [...LOCK_KEYS, "PrintScreen", "Pause", "Menu"] },
  { first: 57376, names: Array.from({ length: 23 }, (_, index) => `F${13 + index}`) },
  {
    first: 57399,
    names: [
      ..."0123456789./*-+",
      ..."Enter = , Left Right Up Down PageUp PageDown Home End Insert Delete Begin".split(" "),
    ],
    keypad: true,
  },
  {
    first: 57428,
    names: (
      "MediaPlay MediaPause MediaPlayPause MediaReverse MediaStop MediaFastForward MediaRewind " +
      "MediaNext MediaPrevious MediaRecord VolumeDown VolumeUp VolumeMute"
    ).split(" "),
  },
  { first: 57441, names: MODIFIER_KEYS },
];

export function kittyKeyWithCode(code: number): { name: string; keypad?: true } | undefined {
  for (const { first, names, keypad } of KITTY_RUNS) {
    const name = names[code - first];
    if (name !== undefined) return keypad ? { name, keypad } : { name };
  }
  return undefined;
}

export function kittyCodeOf(name: string, onKeypad: boolean): number | undefined {
  const run = KITTY_RUNS.find(({ names, keypad = false }) => keypad === onKeypad && names.includes(name));
  return run && run.first + run.names.indexOf(name);
}

/** Shift, Caps Lock and the like, pressed on their own. */
export function isModifierKey(name: string): boolean {
  return name.length > 1 && (MODIFIER_KEYS.includes(name) || LOCK_KEYS.includes(name));
}
