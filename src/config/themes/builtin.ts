import { type Color, indexedColor, RGB_COLOR } from "../../vt/color.ts";
import { PACKED_THEMES } from "./data.ts";
import { type ComponentColors, fallbackTheme, THEME_COMPONENTS, type Theme } from "./theme.ts";

export function builtinThemeNames(): string[] {
  return Object.keys(PACKED_THEMES);
}

function unpackColor(word: string): Color {
  return word.startsWith("#") ? RGB_COLOR | Number.parseInt(word.slice(1), 16) : indexedColor(Number(word));
}

export function builtinTheme(name: string): Theme | undefined {
  if (name === "default" || !Object.hasOwn(PACKED_THEMES, name)) return undefined;
  const { colors, uses } = PACKED_THEMES[name]!;
  const palette = colors.split(" ").map(unpackColor);
  const groups = uses.split(" ").map((group) => [...group].map((digit) => palette[Number.parseInt(digit, 36)]!));
  const theme: Theme = { ...fallbackTheme(), players: groups.at(-1)! };
  for (const [index, component] of THEME_COMPONENTS.entries()) {
    const [base, background, ...emphasis] = groups[index]!;
    if (base !== undefined) theme[component] = { base, background, emphasis } as unknown as ComponentColors;
  }
  return theme;
}
