export type ColorDepth = 16 | 256 | "rgb";

export interface CellPixels {
  width: number;
  height: number;
}

/** How a terminal is sent pictures. */
export interface TtyImages {
  protocol: "kitty" | "sixel";
  cell: CellPixels;
  /** The most colours in one Sixel image. */
  sixelColors: number;
}

/** What the terminal that a client runs in can show. */
export interface TtyAbilities {
  colors: ColorDepth;
  synchronizedOutput: boolean;
  /** Double, curly, dotted and dashed underlines, and their colour. */
  styledUnderlines: boolean;
  hyperlinks: boolean;
  images?: TtyImages | undefined;
}

/** `TERM` is all that ssh passes on, so terminals that have always had 24-bit colour are known by name. */
const RGB_TERMS = /direct|truecolor|24bit|kitty|alacritty|foot|wezterm|ghostty|contour|iterm|^rio/i;
const RGB_PROGRAMS = ["iTerm.app", "WezTerm", "ghostty", "vscode"];

/** How many colours a terminal has, going by the environment of a program that runs in it. */
export function colorDepthFrom(env: Readonly<Record<string, string | undefined>>): ColorDepth {
  const { COLORTERM = "", TERM = "", TERM_PROGRAM = "", WT_SESSION } = env;
  if (/^(truecolor|24bit)$/i.test(COLORTERM) || RGB_TERMS.test(TERM)) return "rgb";
  // GNU screen passes on the variables of the terminal around it, but not its colours.
  if (!TERM.startsWith("screen") && (RGB_PROGRAMS.includes(TERM_PROGRAM) || WT_SESSION)) return "rgb";
  return TERM.includes("256") || COLORTERM !== "" ? 256 : 16;
}

/** These draw Powerline's arrows themselves, or bring a font that has them. */
const POWERLINE_TERMINALS = /kitty|ghostty|wezterm/i;

export function drawsPowerline({
  TERM = "",
  TERM_PROGRAM = "",
  XTERM_VERSION,
}: Readonly<Record<string, string | undefined>>): boolean {
  // TERM_PROGRAM is inherited by a terminal or a multiplexer that is started from another.
  const isOwnName = TERM === "xterm-256color" && !XTERM_VERSION;
  return POWERLINE_TERMINALS.test(TERM) || (isOwnName && POWERLINE_TERMINALS.test(TERM_PROGRAM));
}
