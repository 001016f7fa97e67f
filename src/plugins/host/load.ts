import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { nearestHint } from "../../base/nearest.ts";
import { HELD_SETTING } from "../../config/layouts/layout.ts";
import { BUILTIN_APPS, BUILTIN_PLUGINS } from "../../ui/index.ts";
import type { PluginFactory } from "../api/api.ts";
import type { Seat } from "./seat.ts";

function builtinName(url: string): string {
  return url.replace(/^(zellij|girih):/, "");
}

/** A bar or an overlay only shows the session, so it runs only while it is in sight. Any other plugin is an app. */
export function isApp(url: string): boolean {
  return !Object.hasOwn(BUILTIN_PLUGINS, builtinName(url));
}

/** Finds the plugin at a URL, or throws. A bar is there at once. */
export function loadPlugin(seat: Seat): Eventual<PluginFactory> {
  const { url } = seat;
  const name = builtinName(url);
  if (!isApp(url)) return BUILTIN_PLUGINS[name]!;
  if (Object.hasOwn(BUILTIN_APPS, name)) {
    return Promise.all([BUILTIN_APPS[name]!(), import("./hosted-app.ts")]).then(
      ([{ start }, { HostedApp }]) =>
        (host) =>
          new HostedApp(host, seat, start),
    );
  }
  if (name !== url) throw failed(`girih has no built-in plugin "${name}".`);
  if (/^(file|https?):/.test(url)) {
    if (HELD_SETTING in seat.configuration)
      throw failed(`A downloaded layout asks for ${url}. \`girih action reload-plugin -p ${seat.pane.id}\` starts it.`);
    return import("../external/plugin.ts").then(
      ({ OutsidePlugin }) =>
        (host) =>
          new OutsidePlugin(host, seat),
    );
  }
  const hint = nearestHint(url, Object.keys(seat.client.config.aliases));
  throw failed(`There is no plugin alias "${url}". ${hint ?? "Aliases are declared in the config's plugins block."}`);
}
