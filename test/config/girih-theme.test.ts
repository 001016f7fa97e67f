import { expect, test } from "bun:test";
import { combine } from "../../src/config/combine.ts";
import { fitToTty } from "../../src/config/look.ts";
import { girihTheme } from "../../src/config/themes/girih.ts";
import { ZELLIJ_THEME } from "../../src/config/themes/theme.ts";
import { colorsOf } from "../../src/plugins/api/style.ts";
import { drawsPowerline } from "../../src/render/abilities.ts";
import { contrast, reduceColor } from "../../src/render/reduce-color.ts";
import { DEFAULT_COLOR, RGB_COLOR } from "../../src/vt/color.ts";

/** The foreground and background of common terminals: black, two dark greys and Solarized; white and Solarized. */
const DARK = [
  [0xe5e5e5, 0x000000],
  [0xcccccc, 0x1e1e1e],
  [0xf8f8f2, 0x282a36],
  [0xeee8d5, 0x002b36],
];
const LIGHT = [
  [0x000000, 0xffffff],
  [0x073642, 0xfdf6e3],
];
const TERMINALS = { dark: DARK, light: LIGHT, unknown: [...DARK, ...LIGHT] };

function pairsOf(theme) {
  const { roles, text_unselected, ribbon_unselected, ribbon_selected, list_selected } = theme;
  const tones = [roles.faint, roles.accent, roles.good, roles.bad, roles.warning, ...text_unselected.emphasis];
  const onTerminal = [...tones, ribbon_unselected.base, ribbon_unselected.emphasis[0], theme.frame_selected.base];
  return [
    ...onTerminal.map((color) => [color, DEFAULT_COLOR]),
    ...[ribbon_selected, list_selected, theme.text_selected].map(({ base, background }) => [base, background]),
    ...[roles.alarm, roles.match, roles.currentMatch].map(({ foreground, background }) => [foreground, background]),
    ...(roles.selectsInColor ? tones.map((color) => [color, list_selected.background]) : []),
  ];
}

// WCAG asks 4.5 of text. No colour has that on both dark grey and white, and the 16 are the terminal's to choose.
test.each([
  ["dark", "rgb", 4.5],
  ["light", "rgb", 4.5],
  ["unknown", "rgb", 3.3],
  ["dark", 256, 4],
  ["light", 256, 4],
  ["unknown", 256, 3],
  ["dark", 16, 3.3],
  ["light", 16, 3.3],
  ["unknown", 16, 3],
] as const)("on a %s terminal with %s colours, all text has a contrast of %d", (shade, depth, least) => {
  const weak = TERMINALS[shade].flatMap(([text, ground]) =>
    pairsOf(girihTheme(shade, depth === 16)).flatMap(([foreground, background]) => {
      const shown = (color, own) => (color === DEFAULT_COLOR ? RGB_COLOR | own : reduceColor(color, depth));
      const ratio = contrast(shown(foreground, text), shown(background, ground));
      return ratio < least ? `${foreground.toString(16)} on ${(background || ground).toString(16)}: ${ratio}` : [];
    }),
  );
  expect([...new Set(weak)]).toEqual([]);
});

test.each(["dark", "light", "unknown"] as const)("selected text stands out on a %s terminal", (shade) => {
  const { background } = girihTheme(shade).text_selected;
  for (const depth of ["rgb", 256] as const) {
    const ratios = TERMINALS[shade].map(([, ground]) => contrast(reduceColor(background, depth), RGB_COLOR | ground));
    expect(Math.min(...ratios)).toBeGreaterThan(1.35);
  }
});

test.each(["dark", "light", "unknown"] as const)("plugins are given real colours on a %s terminal", (shade) => {
  const [text, ground] = colorsOf(girihTheme(shade)).text_unselected;
  expect([text, ground]).toEqual(shade === "light" ? ["#1f2328", "#ffffff"] : ["#d8dee9", "#16181d"]);
});

test("girih's theme follows the terminal unless a shade is named, and others stay as they are", () => {
  const tty = { dark: false, hasOnly16Colors: false, drawsPowerline: false };
  const shown = (options, more = {}) => fitToTty(combine([{ options }]), { ...tty, ...more }).theme;
  expect(shown({})).toBe(girihTheme("light"));
  expect(shown({ theme: "default" }, { dark: undefined })).toBe(girihTheme("unknown"));
  expect(shown({ theme: "girih-dark" }, { hasOnly16Colors: true })).toBe(girihTheme("dark", true));
  expect(shown({ theme: "zellij" })).toBe(ZELLIJ_THEME);
  expect(shown({ look: "zellij" })).toBe(ZELLIJ_THEME);
  expect(shown({ look: "zellij", theme: "girih" })).toBe(girihTheme("light"));
});

test.each([
  [{ TERM: "xterm-kitty" }, true],
  [{ TERM: "xterm-ghostty" }, true],
  [{ TERM: "xterm-256color", TERM_PROGRAM: "WezTerm" }, true],
  [{ TERM: "xterm-256color", TERM_PROGRAM: "WezTerm", XTERM_VERSION: "XTerm(390)" }, false],
  [{ TERM: "screen-256color", TERM_PROGRAM: "ghostty" }, false],
  [{ TERM: "xterm-256color", TERM_PROGRAM: "Apple_Terminal" }, false],
  [{}, false],
])("%j is known to draw Powerline's arrows: %p", (env, draws) => {
  expect(drawsPowerline(env)).toBe(draws);
});
