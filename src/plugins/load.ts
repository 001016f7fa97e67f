import { failed } from "../protocol/errors.ts";
import { nearestHint } from "../protocol/nearest.ts";
import type { PluginFactory } from "./api.ts";
import { BUILTIN_PLUGINS } from "./builtin/index.ts";

/** Finds the plugin at a URL, or throws. The whole URL comes last in the reason, since a bar has only one row. */
export function loadPlugin(url: string, aliases: Iterable<string>): PluginFactory {
  const name = url.replace(/^(zellij|girih):/, "");
  if (Object.hasOwn(BUILTIN_PLUGINS, name)) return BUILTIN_PLUGINS[name]!;
  if (name !== url) throw failed(`This version of girih has no built-in plugin "${name}".`);
  if (/^(file|https?):/.test(url)) {
    throw failed(`Cannot load ${url.split(/[/:]/).at(-1)}: this version of girih runs no WASM plugins. (${url})`);
  }
  const hint = nearestHint(url, aliases) ?? "Aliases are declared in the config's plugins block.";
  throw failed(`There is no plugin alias "${url}". ${hint}`);
}
