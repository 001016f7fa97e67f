/** Modifier bits, numbered as in the kitty keyboard protocol. The first four are also xterm's. */
export const SHIFT = 1;
export const ALT = 2;
export const CTRL = 4;
export const SUPER = 8;
const HYPER = 16;
const META = 32;
export const CAPS_LOCK = 64;
export const NUM_LOCK = 128;
export const LOCKS = CAPS_LOCK | NUM_LOCK;
/** The modifiers that a legacy terminal has no way to send with a character. */
export const SYSTEM_MODIFIERS = SUPER | HYPER | META;
/** The modifiers that make a key a command, so that it types nothing. */
const COMMAND_MODIFIERS = ALT | CTRL | SYSTEM_MODIFIERS;

/** The name of input that is no key we know. It carries `bytes` or `text`. */
export const UNKNOWN_KEY = "Unknown";

export interface Key {
  /** One character (a letter is in lower case, a space is " "), or a name such as `Enter` or `F5`. */
  readonly name: string;
  readonly modifiers: number;
  /** Absent means a press. Only terminals with the kitty protocol report the others. */
  readonly action?: "press" | "repeat" | "release";
  /** The key is the keypad's copy of `name`. */
  readonly keypad?: boolean;
  /** The character that the key has with Shift in the user's layout. */
  readonly shifted?: string;
  /** The character at the key's place on a US keyboard. */
  readonly baseLayout?: string;
  /** What the tty says that the key typed. */
  readonly text?: string;
  /** What the tty sent, where encoding the key again would not give it back. */
  readonly bytes?: Uint8Array;
  /** Other keys for which a legacy terminal sends the same byte, as it does for Ctrl _ and Ctrl /. */
  readonly aliases?: readonly string[];
  /** A slow link delayed all but the ESC of the key's sequence, and that ESC has been taken for the Esc key. */
  readonly isLate?: boolean;
}

const MODIFIER_NAMES: readonly (readonly [string, number])[] = [
  ["Ctrl", CTRL],
  ["Alt", ALT],
  ["Shift", SHIFT],
  ["Super", SUPER],
  ["Hyper", HYPER],
  ["Meta", META],
];

// Terminals need not say what a key gives with Shift. The US layout is then the best guess.
const US_UNSHIFTED = "`1234567890-=[]\\;',./";
const US_SHIFTED = '~!@#$%^&*()_+{}|:"<>?';
const LAST_LATIN_LETTER = 0x24f;
const NO_ALIASES: readonly string[] = [];

export function isCharacter(name: string): boolean {
  return name.length === 1 || (name.length === 2 && name.codePointAt(0)! > 0xffff);
}

/** The key that types `character`: a capital is its small letter with Shift. */
export function characterKey(character: string, modifiers = 0): Key {
  const lower = character.toLowerCase();
  if (lower === character || lower.toUpperCase() !== character || !isCharacter(lower)) {
    return { name: character, modifiers };
  }
  return { name: lower, modifiers: modifiers | SHIFT, shifted: character };
}

/** The US character at the place of a key of another alphabet. Latin layouts go by their own letters. */
function latinKey({ name, baseLayout }: Key): string | undefined {
  return name.codePointAt(0)! > LAST_LATIN_LETTER ? baseLayout : undefined;
}

/** The character on a character key, with Shift applied if it is held. */
export function keyCharacter(key: Key): string {
  const { name, modifiers } = key;
  // Terminals send the same control codes in every alphabet: Ctrl and Cyrillic "с" is still Ctrl c.
  const usesBaseLayout = modifiers & CTRL && latinKey(key);
  const character = usesBaseLayout || name;
  if (!(modifiers & SHIFT) || key.keypad) return character;
  if (key.shifted && !usesBaseLayout) return key.shifted;
  if (key.text && isCharacter(key.text)) return key.text;
  const upper = character.toUpperCase();
  return US_SHIFTED[US_UNSHIFTED.indexOf(character)] ?? (isCharacter(upper) ? upper : character);
}

/** The name that bindings are stored under. Every way in which terminals report one keystroke gives the same name. */
export function keyName(key: Key): string {
  let { name, modifiers } = key;
  if (name === " ") {
    name = "Space";
  } else if (modifiers !== 0 && isCharacter(name)) {
    // Shift is named with letters only; any other key goes by the character that Shift gives it.
    ({ name, modifiers } = characterKey(keyCharacter(key), modifiers & ~SHIFT));
  }
  if (modifiers === 0) return name;
  let prefix = "";
  for (const [word, bit] of MODIFIER_NAMES) if (modifiers & bit) prefix += `${word} `;
  return prefix + name;
}

/** What a key is bound to: under its own name, or else under that of a key which it may stand for. */
export function bindingFor<Binding>(bindings: ReadonlyMap<string, Binding>, key: Key): Binding | undefined {
  const latin = latinKey(key);
  const own = bindings.get(keyName(latin ? { ...key, baseLayout: undefined } : key));
  if (own !== undefined) return own;
  for (const name of latin ? [latin] : (key.aliases ?? NO_ALIASES)) {
    const binding = bindings.get(keyName({ name, modifiers: key.modifiers }));
    if (binding !== undefined) return binding;
  }
  return undefined;
}

/** The text that a key types, which never holds a control character. */
export function keyText(key: Key): string | undefined {
  if (key.modifiers & COMMAND_MODIFIERS || key.action === "release") return undefined;
  if (key.text) return key.text;
  if (!isCharacter(key.name)) return undefined;
  const character = keyCharacter(key);
  const upper = character.toUpperCase();
  return key.modifiers & CAPS_LOCK && isCharacter(upper) ? upper : character;
}

export function isControlCode(code: number): boolean {
  return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

const STRICT_MODIFIERS: Readonly<Record<string, number>> = { ctrl: CTRL, alt: ALT, shift: SHIFT, super: SUPER };
const STRICT_NAMES =
  "Left Right Up Down Home End PageUp PageDown Backspace Delete Insert Tab Esc Enter " +
  "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 CapsLock ScrollLock NumLock PrintScreen Pause Menu";
const STRICT_ALIASES: Readonly<Record<string, string>> = { del: "Delete", space: " " };

function lookUp<Value>(table: Readonly<Record<string, Value>>, word: string): Value | undefined {
  const lower = word.toLowerCase();
  return Object.hasOwn(table, lower) ? table[lower] : undefined;
}

function parseBareKey(word: string, modifiers: number): Key | undefined {
  if (isCharacter(word)) return isControlCode(word.codePointAt(0)!) ? undefined : characterKey(word, modifiers);
  const lower = word.toLowerCase();
  const name = lookUp(STRICT_ALIASES, word) ?? STRICT_NAMES.split(" ").find((known) => known.toLowerCase() === lower);
  return name === undefined ? undefined : { name, modifiers };
}

/** Reads Zellij's syntax: any of `Ctrl Alt Shift Super`, then one key, separated by spaces. */
export function parseKey(text: string): Key | undefined {
  const words = text.split(/[ \t]+/).filter((word) => word !== "");
  const last = words.pop();
  let modifiers = 0;
  for (const word of words) {
    const bit = lookUp(STRICT_MODIFIERS, word);
    if (bit === undefined) return undefined;
    modifiers |= bit;
  }
  return last === undefined ? undefined : parseBareKey(last, modifiers);
}

const LIBERAL_PREFIX = /^(?:(ctrl|alt|shift|super)(?:[-+]| +)|([cms])-)(?=.)/i;
const SHORT_MODIFIERS: Readonly<Record<string, number>> = { c: CTRL, m: ALT, s: SHIFT };
const LIBERAL_ALIASES: Readonly<Record<string, readonly [name: string, modifiers: number]>> = {
  escape: ["Esc", 0],
  return: ["Enter", 0],
  bspace: ["Backspace", 0],
  btab: ["Tab", SHIFT],
  pgup: ["PageUp", 0],
  pgdn: ["PageDown", 0],
};

/** Reads Zellij's syntax and also the spellings of tmux and of habit: `C-c`, `Ctrl+c`, `ctrl-alt-x`, `Escape`. */
export function parseLiberalKey(text: string): Key | undefined {
  let rest = text === " " ? text : text.trim();
  let modifiers = 0;
  for (let prefix = LIBERAL_PREFIX.exec(rest); prefix; prefix = LIBERAL_PREFIX.exec(rest)) {
    modifiers |= prefix[1] ? lookUp(STRICT_MODIFIERS, prefix[1])! : lookUp(SHORT_MODIFIERS, prefix[2]!)!;
    rest = rest.slice(prefix[0].length);
  }
  const alias = lookUp(LIBERAL_ALIASES, rest);
  return alias ? { name: alias[0], modifiers: modifiers | alias[1] } : parseBareKey(rest, modifiers);
}
