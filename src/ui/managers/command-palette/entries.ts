import { flagName } from "../../../actions/core/arg.ts";
import type { Action } from "../../../actions/core/define.ts";
import { ACTIONS } from "../../../actions/registry.ts";
import type { Mode } from "../../../config/keys/modes.ts";
import type { ModeInfo } from "../../../plugins/api/api.ts";
import type { ActionCall, Json } from "../../../protocol/action-call.ts";
import { MODE_FIELDS } from "../../../session/focus/mode-field.ts";
import { modeEntered, type Route, routeLabel, routesOf } from "../../kit/routes.ts";
import { switchTo } from "../../kit/shortcuts.ts";
import { splitCommand } from "./arguments.ts";

/** Something that the palette can run. */
export interface Entry {
  title: string;
  summary: string;
  /** The ways to do it by keys, the shortest first. */
  keys: string[];
  /** An action whose arguments are still to be given, or what a binding runs. */
  runs: Action | readonly ActionCall[];
  /** The arguments that the action was last given, as they were typed. */
  rest?: string;
  /** It is a step within copy mode or a search, which few would look for here. */
  isMinor?: boolean;
}

/** What the palette opens on, after what has been run lately: things that are often wanted and hard to remember. */
const USEFUL = [
  "open-finder",
  "new-pane",
  "new-tab",
  "rename-tab",
  "rename-pane",
  "toggle-fullscreen",
  "toggle-floating-panes",
  "display-panes",
  "switch-mode copy",
  "open buffers",
  "toggle-popup",
  "arrange-panes",
  "edit-scrollback",
  "break-pane",
  "toggle-sidebar",
  "open session-manager",
  "open layout-manager",
  "open configuration",
  "rename-session",
  "detach",
];

/** Bindings that are listed as the keys of an action, since they ask for its argument. */
const SAME_AS = new Map([
  ["switch-mode renametab", "rename-tab"],
  ["switch-mode renamepane", "rename-pane"],
]);

/** The keys of these modes act on text that is being typed, and there is none while the palette is open. */
const TYPING_MODES: readonly Mode[] = ["entersearch", "renametab", "renamepane", "prompt"];
/** The keys of these modes mean nothing outside them. */
const STATEFUL_MODES: readonly Mode[] = ["copy", "search"];

function describeValue(name: string, value: Json | undefined): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [`--${flagName(name)}`];
  if (Array.isArray(value)) return value.map(String);
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.entries(value).map(([key, each]) => `${key}=${each}`);
}

function pluginName(args: ActionCall["args"]): string {
  return String(args?.url).replace(/^zellij:/, "");
}

function describeCall({ name, args = {} }: ActionCall): string {
  const { action } = Object(args.configuration);
  if (args.url === "command-palette" && typeof action === "string") return action;
  if (name === "launch-or-focus-plugin") return `open ${pluginName(args)}`;
  return [name, ...Object.entries(args).flatMap(([key, value]) => describeValue(key, value))].join(" ");
}

function summaryOf({ name, args }: ActionCall): string {
  if (name === "switch-mode") return `Enter ${args?.mode} mode.`;
  if (name === "launch-or-focus-plugin") return `Open the plugin "${pluginName(args)}", or go to it if it is open.`;
  if (name === "new-pane" && args?.direction) return "Split the pane, and open a new one on that side.";
  return ACTIONS.get(name)?.summary ?? "";
}

/** Whether the key does the same in the base mode, so that this route to it is needless. */
function isDetour({ mode, keys, actions }: Route, { keys: keymap, baseMode }: ModeInfo): boolean {
  return mode !== baseMode && Bun.deepEquals(keymap[baseMode].get(keys?.at(-1) ?? ""), actions);
}

/** What a binding does, less its returns to the mode in which the palette is used anyway, and its emptying of a field. */
function effectOf({ actions }: Route, baseMode: Mode): readonly ActionCall[] {
  const field = MODE_FIELDS[modeEntered(actions) ?? baseMode];
  return actions.filter(
    (call) =>
      modeEntered([call]) !== baseMode && !(call.name === field?.action && Bun.deepEquals(call.args, { bytes: [0] })),
  );
}

/**
 * Every action and every binding, after the `recent` lines and the useful ones: by name, those with keys first. A binding
 * of a bare action is that action's entry.
 */
export function entriesOf(info: ModeInfo, recent: readonly string[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const action of ACTIONS.values()) {
    if (!action.internal)
      entries.set(action.name, { title: action.name, summary: action.summary, keys: [], runs: action });
  }
  for (const route of routesOf(info)) {
    const effect = effectOf(route, info.baseMode);
    const [first] = effect;
    if (!first || TYPING_MODES.includes(route.mode)) continue;
    const described = effect.map(describeCall).join("; ");
    const title = SAME_AS.get(described) ?? described;
    const needsMode = STATEFUL_MODES.includes(route.mode) && first.name !== "switch-mode";
    const runs = needsMode ? [switchTo(route.mode), ...effect] : effect;
    const isBare = effect.length === 1 && (title === first.name || ACTIONS.has(title));
    const entry = entries.getOrInsert(isBare ? title : JSON.stringify(effect), {
      title,
      summary: effect.map(summaryOf).join(" "),
      keys: [],
      runs,
      isMinor: STATEFUL_MODES.includes(route.mode),
    });
    if (route.keys && !isDetour(route, info)) entry.keys.push(routeLabel(route));
  }
  const rank = ({ isMinor, keys }: Entry): number => (isMinor ? 2 : Number(keys.length === 0));
  const all = [...entries.values()].sort((one, other) => rank(one) - rank(other) || (one.title < other.title ? -1 : 1));
  const first = [...recent, ...USEFUL].map((line) => all.find(({ title }) => title === line) ?? typedEntry(line));
  return [...new Set([...first, ...all])].filter((entry) => entry !== undefined);
}

function typedEntry(line: string): Entry | undefined {
  const command = splitCommand(line);
  return (
    command && { title: line, summary: command.action.summary, keys: [], runs: command.action, rest: command.rest }
  );
}
