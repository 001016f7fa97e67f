export const [LEFT, RIGHT, UP, DOWN] = [1, 2, 4, 8];

/** By the sum of the directions in which a line leaves the cell. */
const GLYPHS: Readonly<Record<string, string>> = {
  single: "·───│┘└┴│┐┌┬│┤├┼",
  double: "·═══║╝╚╩║╗╔╦║╣╠╬",
  heavy: "·━━━┃┛┗┻┃┓┏┳┃┫┣╋",
  rounded: "·───│╯╰┴│╮╭┬│┤├┼",
  simple: ".---|+++|+++|+++",
};

/** `lines` is a value of `pane-border-lines` or `popup-border-lines`. With no direction, it is the filling outside a window. */
export function lineGlyph(lines: string, directions: number): string {
  if (lines === "spaces" || lines === "padded") return " ";
  return (GLYPHS[lines] ?? GLYPHS.single!)[directions]!;
}
