export const MODES = [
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
  "copy",
] as const;

export type Mode = (typeof MODES)[number];
