import type { PageConfig } from "../protocol/web.ts";
import { COLOR_VALUE_MASK, type Color } from "../vt/color.ts";
import { usualRgb } from "../vt/palette.ts";
import type { Config } from "./config.ts";
import { ZELLIJ_THEME } from "./themes/theme.ts";

function cssColor(color: Color): string {
  return `#${(usualRgb(color) & COLOR_VALUE_MASK).toString(16).padStart(6, "0")}`;
}

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/**
 * The colours of the `web_client` block lie over those that follow from the theme. Zellij's default and girih's are made for any
 * terminal, so they leave them to the page, which has a dark set and a light one.
 */
export function pageConfig({ webClient, theme }: Config): PageConfig {
  const themed = theme !== ZELLIJ_THEME &&
    !theme.opaque && {
      background: theme.text_unselected.background,
      foreground: theme.text_unselected.base,
      selection_background: theme.text_selected.background,
      selection_foreground: theme.text_selected.base,
    };
  const colors = { ...themed, ...webClient.theme };
  return {
    font: webClient.font,
    font_size: webClient.fontSize,
    theme: Object.fromEntries(Object.entries(colors).map(([name, color]) => [camelCase(name), cssColor(color)])),
    cursor_blink: webClient.cursorBlink,
    cursor_style: webClient.cursorStyle,
    cursor_inactive_style: webClient.cursorInactiveStyle === "no_style" ? "none" : webClient.cursorInactiveStyle,
    mac_option_is_meta: webClient.macOptionIsMeta,
  };
}
