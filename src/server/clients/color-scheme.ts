import type { Client } from "../../session/state.ts";
import type { Color } from "../../vt/color.ts";
import { usualRgb } from "../../vt/palette.ts";

const MID_GREY = 128;

/** What the client's terminal has reported; else what its background, or failing that its theme's, looks like. */
export function isDark({ dark, config }: Client, background: Color | undefined): boolean {
  return dark ?? isDarkColor(background ?? (config.theme.opaque ?? config.theme).text_unselected.background);
}

export function isDarkColor(color: Color): boolean {
  const rgb = usualRgb(color);
  return 0.299 * ((rgb >> 16) & 0xff) + 0.587 * ((rgb >> 8) & 0xff) + 0.114 * (rgb & 0xff) < MID_GREY;
}
