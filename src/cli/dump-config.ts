import { groupKeys, writeBlock, writeKeybinds } from "../actions/bindings/write.ts";
import { defaultConfig, type PluginReference } from "../config/config.ts";
import { quoteKdl } from "../config/kdl/index.ts";
import { OPTIONS, type OptionDeclaration } from "../config/options/options.ts";
import { describeType, optionNotes, writeDefault } from "../config/options/read-options.ts";

function optionLines([name, declared]: [string, OptionDeclaration]): string[] {
  const notes = [`Takes ${describeType(declared)}`, ...optionNotes(declared)].join("; ");
  const value = writeDefault(declared);
  return [`// ${declared.help}`, `// ${notes}.${value ? "" : " Unset by default."}`, `// ${name} ${value ?? "..."}`];
}

function pluginLines(head: string, { configuration }: PluginReference): string[] {
  const settings = Object.entries(configuration).map(([name, value]) => `${name} ${quoteKdl(value)}`);
  return settings.length > 0 ? writeBlock(head, settings) : [head];
}

/** The defaults as a config file. */
export function defaultConfigText(): string {
  const { keys, aliases, loadPlugins, ui } = defaultConfig();
  const groups = groupKeys(keys);
  const frames = [`rounded_corners ${ui.roundedCorners}`, `hide_session_name ${ui.hideSessionName}`];
  const paragraphs = [
    ["// girih's defaults. A config file needs only what differs from them, and is read again when it is saved."],
    ...Object.entries(OPTIONS).map(optionLines),
    [
      "// These are laid over the keys of keybind_preset, so delete the ones that you leave unchanged.",
      "// To start from nothing, write: keybinds clear-defaults=true {",
      ...writeKeybinds(groups.filter(({ own }) => !own)),
    ],
    [
      "// Zellij ignores this block, so modes and actions that it lacks are bound here.",
      ...writeBlock("girih", writeKeybinds(groups.filter(({ own }) => own))),
    ],
    [
      "// Names for plugins, which layouts and keys can use in place of a URL.",
      ...writeBlock(
        "plugins",
        Object.entries(aliases).flatMap(([name, alias]) =>
          pluginLines(`${name} location=${quoteKdl(alias.url)}`, alias),
        ),
      ),
    ],
    [
      "// Plugins that start in the background with each session.",
      ...writeBlock(
        "load_plugins",
        loadPlugins.flatMap((plugin) => pluginLines(quoteKdl(plugin.url), plugin)),
      ),
    ],
    ['// Variables for every pane, each as NAME "value".', ...writeBlock("env", [])],
    writeBlock("ui", writeBlock("pane_frames", frames)),
  ];
  return paragraphs.map((lines) => lines.join("\n")).join("\n\n");
}
