export const ZELLIJ_MODES = [
  "normal",
  "locked",
  "resize",
  "pane",
  "move",
  "tab",
  "scroll",
  "search",
  "entersearch",
  "renametab",
  "renamepane",
  "session",
  "tmux",
  "prompt",
] as const;

export const MODES = [...ZELLIJ_MODES, "copy"] as const;

export type Mode = (typeof MODES)[number];

const TWO_WORDS: Partial<Record<Mode, string>> = {
  entersearch: "EnterSearch",
  renametab: "RenameTab",
  renamepane: "RenamePane",
};

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** A mode's name as `SwitchToMode` usually has it. */
export function modeTitle(mode: Mode): string {
  return TWO_WORDS[mode] ?? capitalized(mode);
}

/** The mode that a word in a config file names, in any spelling that Zellij takes. */
export function modeNamed(word: string): Mode | undefined {
  const mode = MODES.find((each) => each === word.toLowerCase());
  return mode && (word === mode || word === modeTitle(mode) || word === "Entersearch") ? mode : undefined;
}
