import { extname, resolve } from "node:path";
import type { ActionScope } from "../../config/context.ts";
import { kdlError, quoted } from "../../config/kdl/errors.ts";
import { Fields, requireStrings } from "../../config/kdl/fields.ts";
import { childNamed, firstValue, type KdlNode, stringOf } from "../../config/kdl/nodes.ts";
import { expandPathIfPossible } from "../../config/kdl/paths.ts";
import { readPluginConfiguration, readPluginUrl } from "../../config/kdl/plugins.ts";
import { DIRECTIONS } from "../../layout/rect.ts";
import type { Args } from "../core/arg.ts";
import type { ArgRecord } from "../core/define.ts";
import { refusal } from "./declared.ts";
import { settingName } from "./names.ts";
import { choiceNamed, type Form, requireIntegers } from "./simple-forms.ts";

type Read = (fields: Fields, node: KdlNode, scope: ActionScope, declared: Args) => ArgRecord;

function withSettings(syntax: string, read: Read, takesProperties = false): Form {
  return {
    syntax,
    hasSettings: true,
    read(node, scope, declared): ArgRecord {
      const fields = new Fields(node, scope.warnings, takesProperties);
      const args = read(fields, node, scope, declared);
      fields.warnOfOthers();
      return args;
    },
  };
}

/** The flags that are true, under the names of our arguments. */
function flags(fields: Fields, names: readonly string[]): Record<string, true | undefined> {
  return Object.fromEntries(names.map((name) => [name, fields.flag(settingName(name)) || undefined]));
}

function warnOfArguments(node: KdlNode, { warnings }: ActionScope, taken: number): void {
  const extra = node.args[taken];
  if (extra) warnings.add(extra.at, `${node.name} takes no argument here, so this is ignored.`);
}

function pathField(fields: Fields, name: string): string | undefined {
  const path = fields.text(name);
  return path && expandPathIfPossible(path);
}

/** A relative path means the same wherever the focus is when the key is pressed. */
function anchored(path: string, cwd: string): string {
  return /^(?:[~$]|https?:)/.test(path) ? path : resolve(cwd, path);
}

function readTabLayout(fields: Fields, node: KdlNode, scope: ActionScope): ArgRecord {
  warnOfArguments(node, scope, 0);
  const [written, cwd, name] = [pathField(fields, "layout"), pathField(fields, "cwd"), fields.text("name")];
  if (!node.children) return {};
  const layout = written ?? scope.defaultLayout;
  scope.checkTabLayout(layout, (firstValue(childNamed(node, "layout")) ?? node).at);
  return {
    layout: layout.includes("/") || extname(layout) ? anchored(layout, scope.cwd) : layout,
    cwd: cwd && anchored(cwd, scope.cwd),
    name,
  };
}

const OVERRIDE_FLAGS = ["retainExistingTerminalPanes", "retainExistingPluginPanes", "applyOnlyToActiveTab"];

export const NEW_TAB = withSettings("{ layout cwd name }", readTabLayout);

export const OVERRIDE_LAYOUT = withSettings(
  `{ layout cwd name ${OVERRIDE_FLAGS.map(settingName).join(" ")} }`,
  (fields, node, scope) => ({ ...readTabLayout(fields, node, scope), ...flags(fields, OVERRIDE_FLAGS) }),
);

const GEOMETRY = ["x", "y", "width", "height"];

/** Zellij takes any mixture of places, and goes by the first of these. Our actions refuse a mixture. */
function choosePlace(fields: Fields, node: KdlNode, { warnings }: ActionScope, declared: Args): ArgRecord {
  const extent = (name: string): [string, string | undefined] => [
    name,
    fields.read(name, 'a string such as "10" or "50%"', (given) => {
      const text = stringOf(given);
      return refusal({ args: { [name]: { ...declared[name]!, needs: [] } } }, { [name]: text }) ? undefined : text;
    }),
  ];
  const direction = fields.read("direction", "a direction", (given) => choiceNamed(stringOf(given) ?? "", DIRECTIONS));
  const { floating, inPlace, closeReplacedPane, stacked } = flags(fields, [
    "floating",
    "inPlace",
    "closeReplacedPane",
    "stacked",
  ]);
  const places: [chosen: unknown, args: ArgRecord][] = [
    [floating, { floating, ...Object.fromEntries(GEOMETRY.map(extent)), pinned: fields.flag("pinned") }],
    [inPlace, { inPlace, closeReplacedPane }],
    [stacked, { stacked }],
    [true, { direction }],
  ];
  const place = places.find(([chosen]) => chosen)!;
  for (const [name, value] of places.filter((each) => each !== place).flatMap(([, args]) => Object.entries(args))) {
    const child = value ? childNamed(node, settingName(name)) : undefined;
    if (child) warnings.add(child.at, `${quoted(child.name)} does not apply where this pane opens, and is ignored.`);
  }
  return place[1];
}

export const RUN = withSettings(
  "COMMAND... { cwd name direction close_on_exit start_suspended floating in_place close_replaced_pane stacked " +
    "x y width height pinned borderless }",
  (fields, node, scope, declared) => {
    const command = requireStrings(node).map(({ text }, index) => (index === 0 ? expandPathIfPossible(text) : text));
    if (command.length === 0) throw kdlError(node.at, "Run takes a command and its arguments, as strings.");
    return {
      command,
      cwd: pathField(fields, "cwd"),
      name: fields.text("name"),
      borderless: fields.flag("borderless"),
      ...flags(fields, ["closeOnExit", "startSuspended"]),
      ...choosePlace(fields, node, scope, declared),
    };
  },
);

export const SWITCH_SESSION = withSettings(
  "{ name tab_position pane_id is_plugin layout cwd }",
  (fields, node, scope) => {
    const [name, pane, isPlugin] = [fields.text("name"), fields.integer("pane_id"), fields.flag("is_plugin")];
    if (name === undefined) throw kdlError(node.at, 'SwitchSession needs the name of a session, as name="work".');
    warnOfArguments(node, scope, 0);
    return {
      name,
      tabPosition: fields.integer("tab_position"),
      paneId: pane === undefined ? undefined : `${isPlugin ? "plugin" : "terminal"}_${pane}`,
      layout: fields.text("layout"),
      cwd: fields.text("cwd"),
    };
  },
  true,
);

/** Every child that the action does not read is a setting of the plugin, so none causes a warning. */
function readPlugin(
  node: KdlNode,
  scope: ActionScope,
): { url?: string; cwd?: string; configuration?: Record<string, string>; fields: Fields } {
  const url = requireStrings(node)[0]?.text;
  warnOfArguments(node, scope, 1);
  const { cwd, ...configuration } = readPluginConfiguration(node);
  return {
    url: url && readPluginUrl(url, scope.cwd),
    cwd,
    configuration: Object.keys(configuration).length > 0 ? configuration : undefined,
    fields: new Fields(node, scope.warnings),
  };
}

export function launching(...more: string[]): Form {
  const names = ["floating", ...more, "inPlace", "closeReplacedPane", "skipPluginCache"];
  return {
    syntax: `URL { ${names.map(settingName).join(" ")} cwd ... }`,
    hasSettings: true,
    read(node, scope): ArgRecord {
      const { fields, ...plugin } = readPlugin(node, scope);
      if (plugin.url === undefined) throw kdlError(node.at, `${node.name} takes a plugin's URL or alias.`);
      const { floating, inPlace, closeReplacedPane, ...others } = flags(fields, names);
      return { ...plugin, ...others, ...(inPlace ? { inPlace, closeReplacedPane } : { floating }) };
    },
  };
}

export const MESSAGE_PLUGIN: Form = {
  syntax: "[URL] { name payload launch_new skip_cache floating title cwd ... }",
  hasSettings: true,
  read(node, scope): ArgRecord {
    const { url, cwd, configuration, fields } = readPlugin(node, scope);
    return {
      plugin: url,
      name: fields.text("name") ?? stringOf(node.args[0]),
      payload: fields.text("payload"),
      pluginConfiguration: configuration,
      forceLaunchPlugin: fields.flag("launch_new") || undefined,
      skipPluginCache: fields.flag("skip_cache") || undefined,
      floatingPlugin: fields.flag("floating") ?? false,
      pluginTitle: fields.text("title"),
      pluginCwd: cwd,
    };
  },
};

export const MESSAGE_PLUGIN_ID = withSettings("ID { name payload }", (fields, node, scope) => {
  warnOfArguments(node, scope, 1);
  return { pluginId: requireIntegers(node)[0], name: fields.text("name"), payload: fields.text("payload") };
});
