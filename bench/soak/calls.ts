import type { Arg } from "../../src/actions/core/arg.ts";
import { GUARDS } from "../../src/actions/core/targets.ts";
import { ACTIONS } from "../../src/actions/registry.ts";
import type { ActionCall, Json } from "../../src/protocol/action-call.ts";
import type { Random } from "./random.ts";
import { idOf, type Subject } from "./subject.ts";

/** These would end the session, move it out of the soak's sight, or put it on the network. */
const LEFT_OUT = ["quit", "rename-session", "switch-session", "share-session"];
const DRAWN = [...ACTIONS.values()].filter(({ name }) => !LEFT_OUT.includes(name));

/** None of these leads outside the home if it is used as a path. */
const TEXTS = [
  "logs",
  "cedar",
  "Ctrl a",
  "Enter",
  "",
  " ",
  "漢字 👩‍👩‍👧",
  "\x1b[31m\x07\n",
  '"{',
  "(a*)*b",
  "w".repeat(3000),
];
const WRONG: Json[] = [-1, 1.5, 2 ** 53, "", "\0", true, [], [[]], {}, "terminal_999999", "__proto__"];
const PATHS = ["outputs", "outputs/lines", "scratch", "missing/file", "compact", "default", "."];
const LAYOUTS = [
  "layout { pane; }",
  'layout { pane split_direction="vertical" { pane size=10; pane stacked=true { pane; pane; }; }; }',
  'layout { tab name="a" { pane; floating_panes { pane x=1 y="90%"; }; }; tab { pane command="brief"; pane; }; }',
  'layout { pane size="150%"; }',
  "layout {",
];
const CONFIGS = [
  'theme "nord"',
  'theme "none"',
  "stacked_pane_list true",
  "stacked_pane_list false",
  "auto_layout false",
  "auto_layout true",
  "focus_follows_mouse true",
  "simplified_ui true",
  "mouse_mode true",
  "mouse_mode {",
];

function fittingValue(name: string, { choices, placeholder, arity }: Arg, subject: Subject, random: Random): Json {
  const { pluginUrls, shell } = subject.fixtures;
  if (choices) return random.pick(choices);
  if (arity === "flag") return true;
  if (/^(url|plugin|initialPlugin)$/.test(name))
    return random.pick([...pluginUrls, "compact-bar", "file:missing.wasm"]);
  if (name === "layoutString") return random.pick(LAYOUTS);
  if (name === "config") return random.pick(CONFIGS);
  if (name === "tabId") return random.pick(subject.tabs).tab_id;
  // A screen that is dumped must not overwrite what the shells print.
  if (name === "path") return random.pick(["scratch", "outputs", "missing/file"]);
  if (placeholder === "COMMAND") return random.pick([[shell], ["brief"], ["brief", "1"], ["missing"]]);
  const one = (): Json => {
    if (placeholder === "PANE") return idOf(random.pick(subject.panes));
    if (placeholder === "N") return random.pick([0, 1, 2, 3, random.below(100), 100_000]);
    if (placeholder === "BYTE") return random.below(256);
    if (placeholder === "SIZE") return random.pick([0, 1, random.below(100), `${random.below(101)}%`, 99_999]);
    if (placeholder === "DUR") return random.pick(["0", "10ms", "1s"]);
    if (placeholder === "COLOR") return "#204060";
    if (placeholder.includes("|")) return random.pick(placeholder.replace(",...", "").split("|"));
    if (placeholder === "KV" || placeholder === "NAME=VALUE") return "colour=red";
    return random.pick(placeholder === "PATH" ? PATHS : TEXTS);
  };
  return arity === "many" ? random.several(3, one) : one();
}

/** Any action of the registry. Most calls have arguments of the right kinds, which may still make no sense together. */
export function randomCall(subject: Subject, random: Random): ActionCall {
  const action = random.pick(DRAWN);
  const declared = Object.entries(action.args);
  const isGiven = (name: string, { required }: Arg): boolean => {
    if (required) return true;
    if (name in GUARDS || name === "panePurpose") return random.oneIn(60);
    return random.oneIn(Math.max(2, Math.floor(declared.length / 4)));
  };
  const args = declared
    .filter(([name, each]) => isGiven(name, each))
    .map(([name, each]) => [name, random.oneIn(25) ? random.pick(WRONG) : fittingValue(name, each, subject, random)]);
  return { name: action.name, args: Object.fromEntries(args) };
}
