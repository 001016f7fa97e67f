import { expect, test } from "bun:test";
import { flagName } from "../../src/actions/core/arg.ts";
import { COMMANDS } from "../../src/cli/commands.ts";
import { outlineAll } from "../../src/cli/outline.ts";

// Zellij 0.45's command line. `x/long` has a short form, a final `=` takes a value, and `<>` is an argument by place.

const PANE = "p/pane-id=";
const TAB = "t/tab-id=";
const GEOMETRY = "x/x= y/y= width= height= pinned=";
const PLACE = `f/floating ${GEOMETRY} i/in-place close-replaced-pane no-focus tab-id=`;
const TERMINAL = `${PLACE} d/direction= cwd= near-current-pane`;
const UNTIL = "block-until-exit block-until-exit-success block-until-exit-failure";
const COMMAND = `${TERMINAL} stacked n/name= c/close-on-exit s/start-suspended ${UNTIL} <>`;
const EDIT = `<> ${TERMINAL} b/borderless= l/line-number=`;
const LAUNCH = "<> f/floating i/in-place close-replaced-pane c/configuration= s/skip-plugin-cache tab-id=";
const LAYOUT = "l/layout= layout-string= layout-dir=";
const OPTIONS = `simplified-ui mouse-mode pane-frames mirror-session copy-on-select osc8-hyperlinks attach-to-session
  auto-layout session-serialization serialize-pane-viewport styled-underlines disable-session-metadata
  support-kitty-keyboard-protocol support-kitty-graphics-protocol web-server stacked-resize stacked-pane-list
  show-startup-tips show-release-notes advanced-mouse-actions mouse-scroll-resize mouse-hover-effects mouse-hover-tips
  visual-bell focus-follows-mouse mouse-click-through osc133-command-selection dangerously-enable-paste-buffer-read
  theme theme-dark theme-light copy-command session-name word-separators post-command-discovery-hook default-shell
  default-cwd default-layout layout-dir theme-dir scrollback-editor scroll-buffer-size scrollback-lines-to-serialize
  serialization-interval client-async-worker-tasks default-mode pane-frame-style on-force-close copy-clipboard
  web-sharing host-notification-protocol nested-session-handling`.replace(/\S+/g, "$&=");

const GLOBAL =
  "s/session= l/layout= layout-string= n/new-session-with-layout= c/config= config-dir= data-dir= max-panes= d/debug V/version";

const SUBCOMMANDS = [
  [
    "attach",
    "a",
    "<> c/create b/create-background index= f/force-run-commands t/token= r/remember forget ca-cert= insecure",
  ],
  ["watch", "w", "<>"],
  ["list-sessions", "ls", "n/no-formatting s/short r/reverse"],
  ["kill-session", "k", "<>"],
  ["delete-session", "d", "<> f/force"],
  ["kill-all-sessions", "ka", "y/yes"],
  ["delete-all-sessions", "da", "y/yes f/force"],
  ["list-aliases", "la", ""],
  ["action", "ac", ""],
  ["run", "r", `${COMMAND} blocking b/borderless=`],
  ["plugin", "p", `<> ${PLACE} b/borderless= c/configuration= s/skip-plugin-cache`],
  ["edit", "e", EDIT],
  ["pipe", undefined, ""],
  ["subscribe", undefined, "p/pane-id= s/scrollback= f/format= ansi"],
  ["options", undefined, OPTIONS],
  [
    "setup",
    undefined,
    "dump-config check clean dump-layout= dump-swap-layout= generate-completion= generate-auto-start=",
  ],
  [
    "web",
    undefined,
    `start stop status timeout= d/daemonize server-startup-timeout= ip= port= cert= key=
    create-token create-read-only-token token-name= revoke-token= revoke-all-tokens list-tokens`,
  ],
] as const;

const ACTIONS = Object.entries({
  "write write-chars paste send-keys rename-pane move-pane resize": `<> ${PANE}`,
  "dump-screen": `${PANE} path= f/full a/ansi`,
  "edit-scrollback": `${PANE} a/ansi`,
  "clear scroll-up scroll-down scroll-to-top scroll-to-bottom page-scroll-up page-scroll-down": PANE,
  "half-page-scroll-up half-page-scroll-down close-pane undo-rename-pane move-pane-backwards": PANE,
  "toggle-fullscreen toggle-no-ui-fullscreen toggle-pane-embed-or-floating toggle-pane-pinned": PANE,
  "toggle-pane-borderless": PANE,
  "new-pane": `${COMMAND} b/blocking borderless= pane-id= p/plugin= configuration= skip-plugin-cache`,
  edit: EDIT,
  "focus-next-pane focus-previous-pane focus-last-pane toggle-pane-frames go-to-next-tab go-to-previous-tab": "",
  "dump-layout detach save-session set-dark-theme set-light-theme toggle-theme query-tab-names list-clients": "",
  "focus-pane-id move-focus move-focus-or-tab stack-panes set-pane-frame-style switch-mode rename-session": "<>",
  "close-tab-by-id go-to-tab-by-id go-to-tab rename-tab-by-id": "<>",
  "change-floating-pane-coordinates": `${PANE} ${GEOMETRY} b/borderless=`,
  "set-pane-borderless": `${PANE} b/borderless`,
  "set-pane-color": `${PANE} fg= bg= reset`,
  "new-tab": `<> n/name= c/cwd= ${LAYOUT} no-focus initial-plugin= close-on-exit start-suspended ${UNTIL}`,
  "close-tab undo-rename-tab toggle-active-sync-tab toggle-floating-panes show-floating-panes": TAB,
  "hide-floating-panes are-floating-panes-visible next-swap-layout previous-swap-layout": TAB,
  "go-to-tab-name": "<> c/create",
  "rename-tab move-tab": `<> ${TAB}`,
  "override-layout":
    "<> layout-string= layout-dir= retain-existing-terminal-panes retain-existing-plugin-panes apply-only-to-active-tab",
  "launch-plugin": `${LAUNCH} no-focus`,
  "launch-or-focus-plugin": `${LAUNCH} m/move-to-focused-tab`,
  "start-or-reload-plugin pipe": "",
  "switch-session": `<> tab-position= pane-id= ${LAYOUT} c/cwd=`,
  "list-panes": "t/tab c/command s/state g/geometry a/all j/json",
  "list-tabs": "s/state d/dimensions p/panes l/layout a/all j/json",
  "current-tab-info": "j/json",
}).flatMap(([names, flags]) => names.split(" ").map((name) => [name, flags] as const));

const root = await outlineAll("girih", COMMANDS);
const childOf = (parent, name) => parent.children.find((child) => child.name === name);

function lacking({ args }, expected) {
  const declared = Object.entries<{ positional?: boolean; arity: string; short?: string }>(args).map(
    ([name, { positional, arity, short }]) =>
      positional || arity === "trailing"
        ? "<>"
        : `${short ? `${short}/` : ""}${flagName(name)}${arity === "flag" ? "" : "="}`,
  );
  return expected.split(/\s+/).filter((flag) => flag && !declared.includes(flag));
}

test("the tables hold 17 subcommands and 78 actions", () => {
  expect([SUBCOMMANDS.length, new Set(ACTIONS.map(([name]) => name)).size]).toEqual([17, 78]);
});

test("Zellij's global flags are taken", () => {
  expect(lacking(root, GLOBAL)).toEqual([]);
});

test.each(SUBCOMMANDS)("%s has Zellij's alias and flags", (name, alias, flags) => {
  expect(childOf(root, name).alias).toBe(alias);
  expect(lacking(childOf(root, name), flags)).toEqual([]);
});

test.each(ACTIONS)("action %s has Zellij's flags", (name, flags) => {
  expect(lacking(childOf(childOf(root, "action"), name), flags)).toEqual([]);
});

test("no command has two flags with one letter, or a rule about a flag that it lacks", () => {
  const check = ({ name, args, children = [] }) => {
    const declared = Object.values<{ short?: string; needs?: string[] }>(args);
    const letters = declared.flatMap(({ short }) => short ?? []);
    expect([name, letters]).toEqual([name, [...new Set(letters)]]);
    expect([name, declared.flatMap(({ needs = [] }) => needs).filter((each) => !(each in args))]).toEqual([name, []]);
    children.forEach(check);
  };
  check(root as never);
});
