import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { nearestHint } from "../../base/nearest.ts";
import { HELD_SETTING } from "../../config/layouts/layout.ts";
import { BuiltinPlugin } from "./builtin-plugin.ts";
import type { Builtins } from "./builtins.ts";
import type { InstanceHandle } from "./instance-handle.ts";
import type { RunningPlugin } from "./running-plugin.ts";

function builtinName(url: string): string {
  return url.replace(/^(zellij|girih):/, "");
}

/** A bar or an overlay only shows the session, so it runs only while it is in sight. Any other plugin is an app. */
export function isApp({ bars }: Builtins, url: string): boolean {
  return !Object.hasOwn(bars, builtinName(url));
}

/** Gives the function that starts the plugin at a URL, or throws. A bar's is there at once. */
export function loadPlugin(builtins: Builtins, handle: InstanceHandle): Eventual<() => RunningPlugin> {
  const { url } = handle;
  const name = builtinName(url);
  if (!handle.isApp) return () => new BuiltinPlugin(handle, builtins.bars[name]!);
  if (Object.hasOwn(builtins.apps, name)) {
    return builtins.apps[name]!().then(({ start }) => () => {
      handle.setSelectable(true);
      return new BuiltinPlugin(handle, start);
    });
  }
  if (name !== url) throw failed(`girih has no built-in plugin "${name}".`);
  if (/^(file|https?):/.test(url)) {
    if (HELD_SETTING in handle.configuration)
      throw failed(
        `A downloaded layout asks for ${url}. \`girih action reload-plugin -p ${handle.pane.id}\` starts it.`,
      );
    return import("../external/plugin.ts").then(
      ({ ExternalPlugin }) =>
        () =>
          new ExternalPlugin(handle, builtins.renderPrompt),
    );
  }
  const hint = nearestHint(url, Object.keys(handle.client.config.aliases));
  throw failed(`There is no plugin alias "${url}". ${hint ?? "Aliases are declared in the config's plugins block."}`);
}
