import { expect, test } from "bun:test";
import { bound, own, read, refusal } from "./read.ts";

const PALETTE = "fg 1; bg 2; black 3; red 4; green 5; yellow 6; blue 7; magenta 8; cyan 9; white 10; orange 11;";

test.each([
  ["mouse_mode", "1:1: mouse_mode takes true or false"],
  ['mouse_mode "true"', "Leave out the quotes"],
  ["scroll_buffer_size 1.0", "1:20: scroll_buffer_size takes an integer"],
  ['on_force_close "quti"', 'Did you mean "quit"?'],
  ['default_mode "NORMAL"', "default_mode takes one of"],
  ['web_server_ip "localhost"', "an IP address"],
  ["client_async_worker_tasks -1", "cannot be negative"],
  ['default_shell "a\\u{0}b"', "NUL"],
  ["keybinds", "needs a block"],
  ["keybinds { pane; }", "needs a block"],
  ['keybinds { pane { bind "a"; }; }', "needs a block"],
  ["keybinds { pnae {}; }", 'Did you mean "pane"?'],
  ['keybinds { shared_except "lockd" {}; }', 'Did you mean "locked"?'],
  ["keybinds { copy {}; }", "girih { keybinds"],
  ['keybinds { pane { bnid "a" {}; }; }', 'Did you mean "bind"?'],
  ['keybinds { pane { bind "Ctrl+a" {}; }; }', 'Did you mean "Ctrl a"?'],
  ['keybinds { pane { bind "Crtl a" {}; }; }', 'Did you mean "Ctrl"?'],
  ['keybinds clear-defaults="true" {}', "takes true or false"],
  ["keybinds { shared clear-defaults=true {}; }", "not on shared"],
  [bound("NewPaen"), 'Did you mean "NewPane"?'],
  [bound("ResizeNew"), "not an action"],
  [bound('GoToTabName "a"'), "girih { keybinds"],
  [bound('SwitchToMode "Copy"'), "girih { keybinds"],
  [bound('SearchToggleOption "Regex"'), "takes one of"],
  [bound("Quit 1"), "takes no arguments"],
  [bound("MoveFocus"), "takes one of"],
  [bound('MoveFocus "LEFT"'), 'Did you mean "Left"?'],
  [bound('MoveTab "Up"'), 'one of "Left", "Right"'],
  [bound('Write "a"'), "takes integers"],
  [bound("Run"), "takes a command"],
  [bound("SwitchSession"), "needs the name"],
  [bound('NewTab { layout "compcat"; }'), 'Did you mean "compact"?'],
  [own(bound('GoToTabName "a" craete=true')), 'Did you mean "create"?'],
  [own(bound("GoToTabName")), "name is required"],
  [own(bound("NewPane { floating true; stacked true; }")), "stacked cannot be used with floating"],
  [own(bound('NewPane "Rihgt"')), 'Did you mean "Right"?'],
  ["themes", "needs a block"],
  ["themes { a {}; }", 'lacks the colour "fg"'],
  [`themes { a { ${PALETTE.replace("fg 1", 'fg "#12"')} }; }`, "A colour is"],
  ["themes { a { table_title { base 1; }; }; }", 'lacks the colour "emphasis_0"'],
  ["env", "needs a block"],
  ["env { A true; }", "a string or an integer"],
  ['plugins { a location="strider"; }', "not a plugin's URL"],
  ['web_client { cursor_style "beam"; }', "takes one of"],
  ['default_layout "nowhere"', '1:16: The layout "nowhere" does not load'],
  ['theme_dir "~/nowhere"', "are not expanded"],
])("%s is an error", (text, message) => {
  const refused = refusal(() => read(text));
  expect(refused).toMatch(/^config\.kdl:1:\d+: /);
  expect(refused).toContain(message);
});

test.each([
  ["pane_frame false", '1:1: "pane_frame" is not an option, and is ignored. Did you mean "pane_frames"?'],
  ["constructor 1", "not an option"],
  ["mouse_mode true false", "1:17: mouse_mode takes one value"],
  ["mouse_mode true; mouse_mode 3", '1:18: Only the first "mouse_mode" counts'],
  ["keybinds {}; keybinds { nonsense; }", "Only the first"],
  ["scroll_buffer_size -1", "out of range"],
  ["client_async_worker_tasks 4", "no effect"],
  ['theme "drakula"', 'Did you mean "dracula"?'],
  ['theme_dark "nord"', "unless both"],
  ['layout_dir "/nowhere"', "no folder"],
  ["keybinds clear_defaults=true {}", 'Did you mean "clear-defaults"?'],
  ["keybinds { pane { bind { Quit; }; }; }", "names no key"],
  ['keybinds { pane { bind "\\u{1b}" { Quit; }; }; }', "control character"],
  ['keybinds { pane { unbind "F9"; }; }', "not bound"],
  ['keybinds { unbind "Ctrl q"; unbind "Ctrl+p"; }', "Only the first"],
  [bound("BreakPane 1"), "takes no arguments"],
  [bound("Write"), "is ignored"],
  [bound('NewPane { cwd "/"; }'), "takes no settings"],
  [bound('Run "a" { flaoting true; }'), 'Did you mean "floating"?'],
  [bound('Run "a" { floating true; x 10; }'), 'a string such as "10"'],
  [bound('Run "a" { floating true; direction "Down"; }'), "does not apply"],
  [bound('NewTab name="a"'), "belongs in the { } block"],
  [`themes { a { ${PALETTE} gray 1; }; }`, "the whole palette is ignored"],
  [`themes { nord { ${PALETTE} }; }`, "built-in theme"],
  ["ui { pane_frames { rounded_corner true; }; }", 'Did you mean "rounded_corners"?'],
  ['web_client { fnot "a"; }', 'Did you mean "font"?'],
  ['plugins { a { path "a"; }; }', "no location"],
])("%s is ignored, with a warning", (text, message) => {
  expect(read(text).warnings).toContainEqual(expect.stringContaining(message));
});

test.each([
  "",
  "keybinds { pane {}; }",
  "themes {}",
  "env {}",
  "ui",
  "plugins",
  'copy_clipboard "Primary"',
  "web_server false",
])("%j is read with no warning", (text) => expect(read(text).warnings).toEqual([]));

test("a flood of warnings is cut short", () => {
  const { warnings } = read("typo\n".repeat(5000));
  expect([warnings.length, warnings.at(-1)]).toEqual([101, "4900 more warnings are left out."]);
});
