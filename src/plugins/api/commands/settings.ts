import type { ConfigChange } from "../../../config/config.ts";
import { toKeyEdit } from "../../../config/keys/key-changes.ts";
import { bool, list, message, optional, text } from "../../../protocol/shape.ts";
import { action } from "../action.ts";
import { defineCommand, type PluginContext } from "../define.ts";
import { boundKey, inputMode } from "../key.ts";

/** If the save fails, the client still has the change. */
async function change({ services, client }: PluginContext, wanted: ConfigChange, save = false): Promise<void> {
  const settings = services.settingsOf(client);
  await settings.apply(wanted);
  if (save) await settings.save(wanted);
}

export const Reconfigure = defineCommand({
  summary: "Override this client's config with KDL. With `save`, write it into the config file too.",
  permission: "Reconfigure",
  payload: message({ config: [1, text], save: [2, optional(bool)] }),
  run: (context, { config, save }) => change(context, { text: config }, save),
});

export const RebindKeys = defineCommand({
  summary: "Unbind some of this client's keys, then bind others. `config` and `save` are as for Reconfigure.",
  permission: "Reconfigure",
  payload: message({
    bind: [1, list(message({ mode: [1, inputMode], key: [2, boundKey], actions: [3, list(action)] }))],
    unbind: [2, list(message({ mode: [1, inputMode], key: [2, boundKey] }))],
    save: [3, optional(bool)],
    config: [1000, optional(text)],
  }),
  run: (context, { bind, unbind, save, config }) =>
    change(context, { text: config, keyEdits: [...unbind, ...bind].map(toKeyEdit) }, save),
});
