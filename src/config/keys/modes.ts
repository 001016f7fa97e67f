import { quoteKdl } from "../kdl/strings.ts";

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

/** The modes that a set leaves out, if those are the shorter list. Copy mode counts only in the `girih` block. */
export function modesExcepted(modes: readonly Mode[], own: boolean): Mode[] | undefined {
  const others = (own ? MODES : ZELLIJ_MODES).filter((mode) => !modes.includes(mode));
  return others.length < modes.length ? others : undefined;
}

/** What stands before the block of key bindings for these modes. */
export function blockHead(modes: readonly Mode[], own: boolean): string {
  if (modes.length === 1) return modes[0]!;
  const excepted = modesExcepted(modes, own);
  if (excepted?.length === 0) return "shared";
  return `${excepted ? "shared_except" : "shared_among"} ${(excepted ?? modes).map(quoteKdl).join(" ")}`;
}
