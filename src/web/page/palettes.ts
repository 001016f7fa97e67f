// The terminal's colours, wherever the configuration names none.

import type { ITheme } from "@xterm/xterm";

const DARK: ITheme = {
  background: "#101418",
  foreground: "#dde3e8",
  selectionBackground: "#3fc6b755",
  black: "#1b2127",
  red: "#f0716a",
  green: "#7ccb83",
  yellow: "#e5b95f",
  blue: "#6aa9f0",
  magenta: "#c792e6",
  cyan: "#4fc9bd",
  white: "#c9d1d8",
  brightBlack: "#66737f",
  brightRed: "#ff948d",
  brightGreen: "#9be0a1",
  brightYellow: "#f5d283",
  brightBlue: "#92c2fa",
  brightMagenta: "#dcb0f5",
  brightCyan: "#7fe0d6",
  brightWhite: "#f5f8fa",
};

const FIRST_EXTENDED_COLOR = 16;
/**
 * The default theme's colours for the focused frame, and for a second client's, are made for black. xterm.js darkens
 * pale text but not lines, so a light terminal has darker shades in their places among the 256 colours.
 */
const FRAME_SHADES = { [154 - FIRST_EXTENDED_COLOR]: "#5f9a00", [45 - FIRST_EXTENDED_COLOR]: "#0097b8" };

const LIGHT: ITheme = {
  background: "#fbfcfc",
  foreground: "#20282e",
  selectionBackground: "#0b7d7244",
  black: "#20282e",
  red: "#c3322a",
  green: "#1d7f3a",
  yellow: "#935f00",
  blue: "#1d62c2",
  magenta: "#8a3fb8",
  cyan: "#0b7d72",
  white: "#b5bec5",
  brightBlack: "#66737f",
  brightRed: "#dd4a41",
  brightGreen: "#2b9649",
  brightYellow: "#ad7610",
  brightBlue: "#3a7ddb",
  brightMagenta: "#a35ad0",
  brightCyan: "#14968a",
  brightWhite: "#e4e9ec",
  extendedAnsi: Object.assign([], FRAME_SHADES),
};

/** Of a colour written as #rrggbb. */
function isDarkColor(color: string): boolean {
  const channel = (at: number): number => Number.parseInt(color.slice(at, at + 2), 16);
  return 0.3 * channel(1) + 0.59 * channel(3) + 0.11 * channel(5) < 128;
}

function wantsDark({ background, foreground }: ITheme): boolean | undefined {
  if (background) return isDarkColor(background);
  return foreground ? !isDarkColor(foreground) : undefined;
}

/** Fills in colours that can be read with those configured, which may be dark on a light page. */
export function completeTheme(configured: ITheme, isPageDark: boolean): ITheme {
  const isDark = wantsDark(configured) ?? isPageDark;
  const theme = { ...(isDark ? DARK : LIGHT), ...configured };
  return { cursor: theme.foreground, cursorAccent: theme.background, ...theme };
}
