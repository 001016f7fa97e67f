import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { PAGES, regenerate } from "../../scripts/generate-docs.ts";
import { configContext } from "../../src/actions/bindings/index.ts";
import { defaultConfigText } from "../../src/cli/dump-config.ts";
import { defaultConfig } from "../../src/config/config.ts";
import { combine } from "../../src/config/layer.ts";
import { loadSaved } from "../../src/config/load.ts";
import { builtinTheme, builtinThemeNames } from "../../src/config/themes/builtin.ts";
import { girihTheme } from "../../src/config/themes/girih.ts";
import { indexedColor, rgbColor } from "../../src/vt/color.ts";
import { createHome } from "../support/index.ts";
import { bound, configOf, read, refusal } from "./read.ts";

const theme = (name: string, green: string) =>
  `themes { ${name} { fg 1; bg 2; black 3; red 4; green ${green}; yellow 6; blue 7; magenta 8; cyan 9; white 10; orange 11; }; }\n`;

test("no layer gives the defaults", () => {
  expect(combine([])).toEqual(defaultConfig());
});

test("a stronger layer overrides only what it sets", () => {
  const file = read(
    'pane_frame_style "FULL"; mouse_mode false; env { A 1; B "b"; }; plugins { a location="girih:about"; }',
  ).layer;
  const config = combine([
    file,
    read('env { B "c"; }; load_plugins {}').layer,
    { options: { mouse_mode: true, pane_frame_style: undefined } },
  ]);
  expect(config).toMatchObject({
    frameStyle: "full",
    options: { mouse_mode: true },
    env: { A: "1", B: "c" },
    loadPlugins: [],
  });
  expect([config.aliases.a!.url, config.aliases["tab-bar"]!.url]).toEqual(["zellij:about", "zellij:tab-bar"]);
  expect(combine([file, { options: { pane_frames: false } }]).frameStyle).toBe("none");
});

test("a layer survives being written as JSON", () => {
  const { layer } = read(
    `${theme("a", "5")}theme "a"\n${bound('Run "a"')}\nui { pane_frames { rounded_corners true; }; }`,
  );
  expect(combine([JSON.parse(JSON.stringify(layer))])).toEqual(combine([layer]));
});

test.each([
  ["1 2 3", rgbColor(1, 2, 3)],
  ['"#1aF"', rgbColor(0x11, 0xaa, 0xff)],
  ['"#0a0b0c"', rgbColor(10, 11, 12)],
  ["200", indexedColor(200)],
])("the colour %s is read", (written, color) => {
  expect(configOf(`${theme("default", written)}`).theme.frame_selected.base).toBe(color);
});

test("a theme by components gets grey defaults for those that it leaves out", () => {
  const component = "frame_unselected { base 1; emphasis_0 2; emphasis_1 3; emphasis_2 4; emphasis_3 5; }";
  const made = configOf(`themes { a { ${component}; multiplayer_user_colors { player_2 9; }; }; }; theme "a"`).theme;
  expect<unknown>(made.frame_unselected).toEqual({
    base: indexedColor(1),
    background: indexedColor(0),
    emphasis: [2, 3, 4, 5].map(indexedColor),
  });
  expect([made.text_unselected.base, ...made.players.slice(0, 2)]).toEqual([245, 201, 9].map(indexedColor));
});

test("all 41 built-in themes are whole", () => {
  expect(builtinThemeNames()).toHaveLength(41);
  for (const name of builtinThemeNames()) expect(JSON.stringify(builtinTheme(name))).not.toContain("null");
  expect(configOf('theme "ansi"').theme.text_selected.background).toBe(indexedColor(8));
  expect(configOf('theme "toString"').theme).toBe(girihTheme("unknown"));
});

test("the theme follows the terminal only when both kinds are named", () => {
  const { layer } = read('theme "nord"; theme_dark "ayu-dark"; theme_light "ayu-light"');
  const themes = [undefined, true, false].map((dark) => combine([layer], { dark }).theme);
  expect<unknown>(themes).toEqual(["nord", "ayu-dark", "ayu-light"].map(builtinTheme));
  expect(combine([read('theme_dark "nord"').layer], { dark: true }).theme).toBe(girihTheme("unknown"));
});

test("the theme folder beats the built-in themes, which beat the config file", async () => {
  await using home = createHome();
  const configFolder = home.mkdir("c");
  const file = home.write("c/config.kdl", `${theme("nord", "20")}theme "nord"`);
  const load = () => loadSaved({ configFolder }, configContext());
  expect<unknown>(combine([load().layer]).theme).toEqual(builtinTheme("nord"));
  expect(load().watch).toEqual([file, `${configFolder}/layouts`, `${configFolder}/themes`]);
  home.write("c/themes/mine.kdl", theme("nord", "30"));
  expect(combine([load().layer]).theme.frame_selected.base).toBe(indexedColor(30));
  home.write("c/themes/other.kdl", "a 1");
  expect(refusal(load)).toContain("other.kdl:1:1: A file in the theme folder must have a themes");
});

test("a key's layout is looked up in the layout folder, and must have one tab", async () => {
  await using home = createHome();
  const configFolder = home.mkdir("c");
  home.write("c/config.kdl", bound('NewTab { layout "mine"; }'));
  home.write("c/layouts/mine.kdl", "layout { tab; }");
  expect(loadSaved({ configFolder }, configContext()).warnings).toEqual([]);
  home.write("c/layouts/mine.kdl", "layout { tab; tab; }");
  expect(refusal(() => loadSaved({ configFolder }, configContext()))).toContain("has several tabs");
});

test("the dumped config reads back as the defaults, also with its options uncommented", () => {
  const text = defaultConfigText();
  expect(read(text).warnings).toEqual([]);
  expect(configOf(text)).toEqual(defaultConfig());
  const uncommented = text.replace(/^\/\/ ([a-z\d_]+ (?!\.\.\.)["\dtf].*)$/gm, "$1");
  expect(uncommented).toContain("\nscroll_buffer_size 10000\n");
  expect(configOf(uncommented)).toEqual(defaultConfig());
});

test.each(PAGES)("the tables of %s are current: if not, run scripts/generate-docs.ts", (path) => {
  const page = readFileSync(path, "utf8");
  expect(page).toBe(regenerate(page));
});
