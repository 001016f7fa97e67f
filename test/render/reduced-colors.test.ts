import { expect, test } from "bun:test";
import { builtinTheme, builtinThemeNames } from "../../src/config/themes/builtin.ts";
import { THEME_COMPONENTS, ZELLIJ_THEME } from "../../src/config/themes/theme.ts";
import { contrast, READABLE_CONTRAST, reduceColor, reduceForeground } from "../../src/render/reduce-color.ts";
import { indexedColor } from "../../src/vt/color.ts";
import { clientShowing, paneAt, rect, sceneOf } from "./support.ts";

const FAINT = indexedColor(244);

test.each([16, 256] as const)("with %d colours, no theme's text sinks into its background", (depth) => {
  const lost = ["default", ...builtinThemeNames()].flatMap((name) => {
    const theme = builtinTheme(name) ?? ZELLIJ_THEME;
    return THEME_COMPONENTS.flatMap((component) => {
      const { base, background, emphasis } = theme[component] ?? theme.text_unselected;
      return [base, FAINT, ...emphasis]
        .filter((color) => contrast(color, background) >= READABLE_CONTRAST)
        .filter((color) => contrast(reduceForeground(color, background, depth), reduceColor(background, depth)) < 1.5)
        .map((color) => `${name} ${component} ${color.toString(16)}`);
    });
  });
  expect(lost).toEqual([]);
});

test("grey and faint text on a selected row stay visible with 16 colours, and hidden text stays hidden", async () => {
  const window = rect(0, 0, 10, 1);
  const text = "\x1b[48;5;238;38;5;244ma\x1b[39;2mb\x1b[22;38;5;238mc";
  const client = await clientShowing(sceneOf(window, [paneAt(window, { text })]), { colors: 16 });
  const [grey, faint, hidden] = [0, 1, 2].map((x) => client.cell(x, 0));
  expect([grey.getBgColor(), grey.getFgColor(), faint.isDim(), hidden.getFgColor()]).toEqual([8, 7, 0, 8]);
});
