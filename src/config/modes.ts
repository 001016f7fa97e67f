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
