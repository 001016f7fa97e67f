import { nearestHint } from "../../base/nearest.ts";
import type { FloatingGeometry } from "../../layout/floating.ts";
import { defined } from "../kdl/fields.ts";
import {
  childNamed,
  integerOf,
  type KdlNode,
  kdlError,
  type Position,
  readExecGrant,
  readPluginConfiguration,
  readPluginUrl,
  stringOf,
} from "../kdl/index.ts";
import type { PaneSpec, Program } from "./layout.ts";
import {
  type AttributeName,
  attributesAllowed,
  cleanAttribute,
  PANE_ATTRIBUTES,
  type PaneAttributes,
  type Placement,
} from "./pane-attributes.ts";
import { booleanSetting, checkProperties, pathSetting, peek, readExtent, textSetting } from "./settings.ts";

export const PROGRAM_WORDS = ["command", "edit", "plugin"];
const COMMAND_WORDS = ["args", "close_on_exit", "start_suspended"];
export const GEOMETRY_WORDS = ["x", "y", "width", "height"] as const;
export const TILING_WORDS = ["size", "split_direction", "stacked", "expanded"];

/** What one node says about a pane. A template's settings are completed by those of its use. */
export interface PaneSettings {
  /** One that is present but undefined has been cleared. */
  attributes: PaneAttributes;
  geometry: FloatingGeometry;
  /** A command here is the program alone, without `args`. */
  program?: Program;
  args?: string[];
  closeOnExit?: boolean;
  suspended?: boolean;
  cwd?: string;
  focus?: boolean;
  contents?: string;
}

export const NO_SETTINGS: PaneSettings = { attributes: {}, geometry: {} };

/** Gives the text of a `contents_file`, if there is such a file. */
export type ContentsReader = (name: string, at: Position) => string | undefined;

export function paneWords(placement: Placement): string[] {
  const own = placement === "tiled" ? [...TILING_WORDS, "pane", "children"] : GEOMETRY_WORDS;
  return [...attributesAllowed(placement), ...PROGRAM_WORDS, ...COMMAND_WORDS, "cwd", "focus", "contents_file", ...own];
}

export function checkPaneLine(node: KdlNode, placement: Placement): void {
  const known = paneWords(placement);
  checkProperties(node, placement === "tiled" ? "pane" : "floating pane", known);
  const stray = node.args.find(({ value }) => typeof value !== "string" || !known.includes(value));
  if (!stray) return;
  const hint = nearestHint(String(stray.value), known) ?? 'Write settings as name="value".';
  throw kdlError(stray.at, "A pane takes no value without a name.", hint);
}

export function readPaneSettings(node: KdlNode, placement: Placement, readContents: ContentsReader): PaneSettings {
  const contentsFile = textSetting(node, "contents_file");
  const cwd = pathSetting(node, "cwd");
  return defined({
    attributes: readAttributes(node, placement),
    geometry: placement === "floating" ? readGeometry(node) : {},
    program: readProgram(node),
    args: readArguments(node),
    closeOnExit: booleanSetting(node, "close_on_exit"),
    suspended: booleanSetting(node, "start_suspended"),
    cwd: pluginFolder(node) ?? cwd,
    focus: booleanSetting(node, "focus"),
    contents: contentsFile === undefined ? undefined : readContents(contentsFile, node.at),
  });
}

function readAttributes(node: KdlNode, placement: Placement): PaneAttributes {
  const read = (name: AttributeName): [AttributeName, unknown][] => {
    // A template's name is what it is called by, not the title of its panes.
    if (name === "name" && node.name === "pane_template") return [];
    const value = PANE_ATTRIBUTES[name].type === "boolean" ? booleanSetting(node, name) : textSetting(node, name);
    return value === undefined ? [] : [[name, cleanAttribute(name, value)]];
  };
  return Object.fromEntries(attributesAllowed(placement).flatMap(read));
}

function readGeometry(node: KdlNode): FloatingGeometry {
  const geometry: FloatingGeometry = {};
  for (const name of GEOMETRY_WORDS) {
    const entry = peek(node, name);
    // Zellij passes over a value of any other type, so files that have one are in use.
    if (!entry || (stringOf(entry) ?? integerOf(entry)) === undefined) continue;
    geometry[name] = readExtent(name, entry, name === "x" || name === "y" ? 0 : 1);
  }
  return geometry;
}

function readProgram(node: KdlNode): Program | undefined {
  const command = pathSetting(node, "command");
  const file = pathSetting(node, "edit");
  const plugin = childNamed(node, "plugin");
  if ([command, file, plugin].filter((given) => given !== undefined).length > 1) {
    throw kdlError(node.at, 'A pane can have only one of "command", "edit" and "plugin".');
  }
  if (command !== undefined) return { kind: "command", argv: [command] };
  if (file !== undefined) return { kind: "edit", file };
  return plugin && readPlugin(plugin);
}

function readPlugin(node: KdlNode): Program {
  const location = textSetting(node, "location");
  if (location === undefined) {
    throw kdlError(node.at, 'A plugin needs a "location".', 'For example: plugin location="tab-bar"');
  }
  return {
    kind: "plugin",
    url: readPluginUrl(location),
    configuration: readPluginConfiguration(node),
    ...readExecGrant(node),
  };
}

function pluginFolder(node: KdlNode): string | undefined {
  const plugin = childNamed(node, "plugin");
  return plugin && stringOf(peek(plugin, "cwd"));
}

function readArguments(node: KdlNode): string[] | undefined {
  const list = childNamed(node, "args");
  if (!list) return undefined;
  const entries = [...list.args, ...list.props.values()];
  if (entries.length === 0) throw kdlError(list.at, '"args" cannot be empty.', 'For example: args "-l" "-a"');
  return entries.map(({ value, at }) => {
    if (typeof value === "string") return value;
    throw kdlError(at, 'Each of "args" must be a string.', "Put it in double quotes.");
  });
}

/** Refuses the settings that only a command has use for. */
export function refuseCommandSettings(node: KdlNode): void {
  for (const word of COMMAND_WORDS) {
    const given = word === "args" ? childNamed(node, word) : peek(node, word);
    if (given) throw kdlError(given.at, `"${word}" needs a "command".`);
  }
}

/** Refuses the settings that cannot be put on a pane which only holds other panes. */
export function refuseOnContainer(node: KdlNode, words: readonly string[]): void {
  for (const word of words) {
    const given = word === "plugin" ? childNamed(node, word) : peek(node, word);
    if (!given) continue;
    throw kdlError(given.at, `A pane that holds other panes cannot have "${word}".`, "Put it on the panes inside.");
  }
}

/** Another program keeps the template's directory and arguments, but not how its command starts and ends. */
export function overrideSettings(template: PaneSettings, use: PaneSettings): PaneSettings {
  return {
    ...template,
    ...(use.program && { closeOnExit: undefined, suspended: undefined }),
    ...use,
    attributes: { ...template.attributes, ...use.attributes },
    geometry: { ...template.geometry, ...use.geometry },
  };
}

export function paneSpecOf(settings: PaneSettings, cwd: string | undefined): PaneSpec {
  const { program = { kind: "shell" }, args = [], closeOnExit, suspended, focus, contents } = settings;
  const common = { attributes: defined(settings.attributes), cwd, focus: focus || undefined, contents };
  if (program.kind !== "command") return defined({ program, ...common });
  const command = defined({ ...program, argv: [...program.argv, ...args], closeOnExit: closeOnExit || undefined });
  return defined({ program: command, ...common, suspended: suspended || undefined });
}
