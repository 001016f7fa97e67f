import { expect, test } from "bun:test";
import { isGivenByPlace } from "../../../src/actions/bindings/declared.ts";
import { pascalCase } from "../../../src/actions/bindings/names.ts";
import { groupKeys, writeKeybinds } from "../../../src/actions/bindings/write.ts";
import { zellijActions } from "../../../src/actions/bindings/zellij.ts";
import { ACTIONS } from "../../../src/actions/registry.ts";
import { defaultKeymap } from "../../../src/config/keys/default-keys.ts";
import { bound, configOf, own, read, refusal } from "../read.ts";

const actionOf = (text: string) => configOf(text).keys.normal.get("a")![0]!;
const to = (mode: string) => ({ name: "switch-mode", args: { mode } });

test("shared blocks apply first, then modes, then the top-level unbind, whatever their order", () => {
  const { keys } = configOf(`keybinds {
    unbind "F3"
    pane { unbind "F4"; bind "F1" "F3" "F4" { Detach; }; }
    Tab clear-defaults=true { bind "A" {}; }
    shared_except "locked" { bind "F1" { Quit; }; }
    shared_among "locked" { bind "F2" { Quit; }; }
  }`);
  expect(["F1", "F2", "F3", "F4"].map((key) => keys.pane.get(key))).toEqual([
    [{ name: "detach" }],
    undefined,
    undefined,
    undefined,
  ]);
  expect(keys.move.get("F1")).toEqual([{ name: "quit" }]);
  expect([...keys.locked.keys()]).toEqual(["Ctrl g", "F2"]);
  expect([...keys.tab]).toEqual([["Shift a", []]]);
});

test("girih's added keys give way to the user's and to clear-defaults, but copy mode keeps its own", () => {
  const usual = configOf("").keys;
  expect(usual.scroll.get("v")).toEqual([to("copy")]);
  const shared = configOf('keybinds { shared { bind "v" "Esc" { Quit; }; }; unbind "y"; }').keys;
  expect(shared.scroll.get("v")).toEqual([{ name: "quit" }]);
  expect(shared.copy).toEqual(usual.copy);
  for (const text of ["keybinds clear-defaults=true {}", own("keybinds clear-defaults=true {}")]) {
    expect([configOf(text).keys.scroll.size, configOf(text).keys.copy]).toEqual([0, usual.copy]);
  }
  expect(configOf(own('keybinds { copy { bind "x" { CopyYank; }; }; }')).keys.copy.get("x")).toEqual([
    { name: "copy-yank" },
  ]);
});

test("unlock-first starts locked, and the user's keys lie over it even if another layer picks it", () => {
  const { keys, baseMode } = configOf(bound("Quit"), 'keybind_preset "unlock-first"');
  expect(baseMode).toBe("locked");
  expect(keys.locked.get("Ctrl g")).toEqual([to("normal")]);
  expect([keys.normal.get("p"), keys.normal.get("Ctrl p"), keys.normal.get("a")]).toEqual([
    [to("pane")],
    undefined,
    [{ name: "quit" }],
  ]);
  expect(keys.pane.get("n")).toEqual([{ name: "new-pane" }, to("locked")]);
  expect(keys.pane.get("p")).toEqual([to("normal")]);
  expect(keys.entersearch.has("p")).toBe(false);
  expect(configOf('keybind_preset "unlock-first"; default_mode "normal"').baseMode).toBe("normal");
});

test.each(["default", "unlock-first"] as const)("the %s keys, written out, read back the same", (preset) => {
  const keys = defaultKeymap(preset);
  const block = (isOwn: boolean) => writeKeybinds(groupKeys(keys).filter((group) => group.own === isOwn)).join("\n");
  expect(configOf("keybinds clear-defaults=true {}", block(false), own(block(true))).keys).toEqual(keys);
});

test.each([
  ['SwitchToMode "RenameTab"', "switch-mode", { mode: "renametab" }],
  ["CloseFocus", "close-pane", undefined],
  ["Write 27 65", "write", { bytes: [27, 65] }],
  ['WriteChars "a" "b"', "write-chars", { text: "ab" }],
  ['Resize "LEFT -"', "resize", { change: "decrease", direction: "left" }],
  ['NewPane "stacked"', "new-pane", { stacked: true }],
  ["MovePane", "move-pane", undefined],
  ['SearchToggleOption "Wholeword"', "search-toggle-option", { option: "whole-word" }],
  ["EditScrollback ansi=true", "edit-scrollback", { ansi: true }],
  ["NewTab", "new-tab", undefined],
  ['NewTab { name "x"; cwd "src"; }', "new-tab", { layout: "default", name: "x", cwd: "/start/src" }],
  [
    'OverrideLayout { layout "compact"; apply_only_to_active_tab true; }',
    "override-layout",
    { layout: "compact", applyOnlyToActiveTab: true },
  ],
  ['Run "a" "b" { floating true; x "5%"; }', "run", { command: ["a", "b"], floating: true, x: "5%" }],
  [
    'Run "a" { direction "Down"; close_on_exit true; }',
    "run",
    { command: ["a"], direction: "down", closeOnExit: true },
  ],
  [
    'LaunchOrFocusPlugin "about" { floating true; cwd "/"; tip 1; }',
    "launch-or-focus-plugin",
    { url: "about", floating: true, cwd: "/", configuration: { tip: "1" } },
  ],
  ['MessagePlugin "x" { payload "p"; }', "pipe", { plugin: "x", name: "x", payload: "p", floatingPlugin: false }],
  ['SwitchSession name="a" { pane_id 2; is_plugin true; }', "switch-session", { name: "a", paneId: "plugin_2" }],
])("%s is the same action in both blocks", (text, name, args) => {
  expect<unknown>(actionOf(bound(text))).toEqual({ name, args });
  expect<unknown>(actionOf(own(bound(text)))).toEqual({ name, args });
});

test.each([
  ['GoToTabName "git" create=true', "go-to-tab-name", { name: "git", create: true }],
  [
    'NewPane { floating true; width 40; command "a" "b"; }',
    "new-pane",
    { floating: true, width: "40", command: ["a", "b"] },
  ],
  ['DumpScreen path="/a" full=true', "dump-screen", { path: "/a", full: true }],
  ['SearchToggleOption "Regex"', "search-toggle-option", { option: "regex" }],
  ['SendKeys "Ctrl c" "Enter" pane_id=2', "send-keys", { keys: ["Ctrl c", "Enter"], paneId: "terminal_2" }],
])("the girih block takes %s", (text, name, args) => {
  expect<unknown>(actionOf(own(bound(text)))).toEqual({ name, args });
});

test("where Zellij's block settles a muddle as Zellij does, the girih block refuses it", () => {
  const run = bound('Run "a" { stacked true; floating true; y 3; }');
  expect(actionOf(run).args).toEqual({ command: ["a"], floating: true });
  expect(actionOf(bound("Write 321")).args).toEqual({ bytes: [65] });
  expect(refusal(() => configOf(own(run)))).toContain("stacked cannot be used with floating");
});

test("the girih block takes every action that needs no argument, with no further declaration", () => {
  const plain = [...ACTIONS.values()].filter(
    ({ args }) => !Object.values(args).some((each) => each.required || isGivenByPlace(each)),
  );
  expect(plain.map(({ name }) => actionOf(own(bound(pascalCase(name)))).name)).toEqual(plain.map(({ name }) => name));
});

test("all 82 of Zellij's actions are known", () => {
  expect(zellijActions().size).toBe(82);
  expect([...zellijActions().values()].filter(({ action }) => !ACTIONS.has(action))).toEqual([]);
});

test("a setting that an action is given twice adds to a list, and is otherwise warned of", () => {
  expect(actionOf(own(bound('NewPane { env "A=1"; env "B=2"; }'))).args).toEqual({ env: { A: "1", B: "2" } });
  expect(read(own(bound('NewPane name="a" { name "b"; }'))).warnings.join()).toContain("name is given twice");
});
