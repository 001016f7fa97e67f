import { expect, test } from "bun:test";
import { homeFolder } from "../../../src/storage/paths.ts";
import { configOf, refusal } from "../read.ts";

const own = (text: string): string => `girih { keybinds { ${text}; }; }`;

test("the prefix has every key of tmux's default table that girih has a use for", () => {
  const { tmux } = configOf('prefix "ctrl a"').keys;
  const arrows = ["Up", "Down", "Left", "Right"].flatMap((arrow) => [arrow, `Ctrl ${arrow}`, `Alt ${arrow}`]);
  const wanted = [
    ...`!"$%&'(),.0123456789:;?[]#-/=cdfilmnopqrstwxz{}`,
    ...[..."cdelm"].map((letter) => `Shift ${letter}`),
    ...[..."12345nop"].map((key) => `Alt ${key}`),
    ...["Space", "PageUp", "Ctrl o", "Ctrl a", ...arrows],
  ];
  expect(wanted.filter((key) => !tmux.has(key))).toEqual([]);
});

test("the prefix leaves the keys of text fields alone, and clearing tmux mode leaves only itself", () => {
  const { keys } = configOf('prefix "Ctrl a"\nkeybinds { tmux clear-defaults=true {}; }');
  expect([keys.renametab.has("Ctrl a"), keys.entersearch.has("Ctrl a")]).toEqual([false, false]);
  expect([...keys.tmux.keys()]).toEqual(["Ctrl a"]);
});

test("a sequence and a key that starts it replace each other", () => {
  const { keys } = configOf(own('normal { bind "ctrl t  G" {}; bind "F1 a" "F1 b c" {}; bind "F1" {}; }'));
  expect([...keys.normal.keys()].filter((key) => /^(Ctrl t|F1)/.test(key))).toEqual(["Ctrl t Shift g", "F1"]);
});

test.each([
  ['prefix "Ctrl\u00a0a"', "no-break space"],
  ['prefix "C-a"', 'Did you mean "Ctrl a"?'],
  ['keybinds { normal { bind "Ctrl x f" {}; }; }', "Zellij has no sequences"],
  ['keybinds { mode "git" {}; }', "Zellij has no modes of your own"],
  [own('normal { bind "a b c d e f g h i" {}; }'), "at most 8 keys"],
  [own('mode "Pane" {}'), "built-in mode"],
  [own('mode "a b" {}'), "takes one name"],
  [own('mode "git" one_key="yes" {}'), "true or false"],
  [own('mode "git" { bind "a" { EnterMode "gti"; }; }'), 'No mode block declares "gti"'],
  [own('normal { bind "a" { NewTab; IfRunning "vi"; Quit; }; }'), "has to start with one"],
  [own('normal { bind "a" { IfRunning; Quit; }; }'), "IfRunning"],
])("%s is refused", (text, message) => {
  expect(refusal(() => configOf(text))).toContain(message);
});

test("a binding's paths and program are expanded, and its other words are not", () => {
  const actions = 'PipePane path="~/log"; Popup { cwd "$HOME/notes"; name "~"; command "~/edit" "~" "$HOME"; };';
  const home = homeFolder();
  expect(configOf(own(`normal { bind "F2" { ${actions} }; }`)).keys.normal.get("F2")).toEqual([
    { name: "pipe-pane", args: { path: `${home}/log` } },
    { name: "popup", args: { cwd: `${home}/notes`, name: "~", command: [`${home}/edit`, "~", "$HOME"] } },
  ]);
});
