import { message, only, optional, text } from "../../../protocol/shape.ts";
import { resolvePlugin } from "../../../session/panes/programs.ts";
import { defineEvent, type PluginContext } from "../define.ts";
import { observeUntil } from "../observing.ts";
import { pairs } from "../shapes.ts";

export const ConfigWasWrittenToDisk = defineEvent({
  summary: "A setting has been saved in the config file.",
  watch: (context, emit, signal) =>
    observeUntil(context.session, signal, (event) => {
      if (event.type === "config_saved" && event.succeeded) emit(undefined);
    }),
});

export const FailedToWriteConfigToDisk = defineEvent({
  summary: "A setting could not be saved. There is no `file` if the session reads none.",
  permission: "ReadApplicationState",
  payload: message({ file: [1, optional(text)] }),
  watch: (context, emit, signal) =>
    observeUntil(context.session, signal, (event) => {
      if (event.type === "config_saved" && !event.succeeded) emit({ file: event.file });
    }),
});

/** The settings of the alias that a plugin goes by: the one named, or else the one that it is most like. */
function aliasOf(
  { client, url, configuration }: PluginContext,
  known: string | undefined,
): { name?: string; settings: Record<string, string> } {
  const likeness = (settings: Record<string, string>): number =>
    Object.entries(settings).reduce((sum, [name, value]) => sum + (configuration[name] === value ? 1 : -1), 0);
  const aliases = Object.keys(client.config.aliases)
    .map((name) => ({ name, plugin: resolvePlugin(client.config, name, {}) }))
    .filter(({ plugin }) => plugin.url === url)
    .map(({ name, plugin }) => ({ name, settings: plugin.configuration }))
    .sort((one, other) => likeness(other.settings) - likeness(one.settings));
  return aliases.find(({ name }) => name === known) ?? aliases[0] ?? { settings: {} };
}

export const PluginConfigurationChanged = defineEvent({
  summary: "The settings of this plugin's alias have changed in the config. It carries all that the plugin now has.",
  permission: "ReadApplicationState",
  payload: only(1, pairs),
  supersedes: true,
  watch(context, emit, signal) {
    let { config } = context.client;
    let alias = aliasOf(context, undefined);
    const ownEntries = Object.entries(context.configuration).filter(([name, value]) => alias.settings[name] !== value);
    observeUntil(context.session, signal, ({ type }) => {
      if (type !== "session_changed" || context.client.config === config) return;
      config = context.client.config;
      const before = alias;
      alias = aliasOf(context, alias.name);
      if (!Bun.deepEquals(before.settings, alias.settings))
        emit({ ...alias.settings, ...Object.fromEntries(ownEntries) });
    });
  },
});
