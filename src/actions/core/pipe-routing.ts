import { markChanged } from "../../session/changes.ts";
import { pluginPanes, requireAnyPane } from "../../session/panes/background.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { Pane } from "../../session/state.ts";
import type { ArgValues } from "./arg.ts";
import type { Context } from "./define.ts";
import { open, type PLACE_ARGS, pluginProgram } from "./placement.ts";
import { runningPlugins } from "./plugin-lookup.ts";

/** Whom a message is for: one running plugin, the plugins at a URL, or else all. */
export interface Address {
  paneId?: string | undefined;
  url?: string | undefined;
  configuration?: Readonly<Record<string, string>> | undefined;
  /** Start another even if one is running. */
  isNew?: boolean | undefined;
  /** Names that other one, so that it can be found again. */
  instanceId?: string | undefined;
  skipCache?: boolean | undefined;
  /** Where one that has to be started goes. */
  place: Partial<ArgValues<typeof PLACE_ARGS>>;
}

/** Sends a message on, and resolves when every recipient has taken it. */
export type Route = (message: Omit<PipeMessage, "isPrivate">) => Promise<void>;

function findOrStart(
  context: Context,
  url: string,
  { configuration, isNew, instanceId, skipCache, place }: Address,
): Pane[] {
  // The extra setting makes it a plugin of its own, which later messages to the URL do not reach.
  const settings = isNew ? { ...configuration, _zellij_id: instanceId ?? crypto.randomUUID() } : { ...configuration };
  const program = pluginProgram(context, url, settings);
  const running = runningPlugins(context.session, program);
  if (running.length > 0) return running;
  const started = open(context, { ...place, skipPluginCache: skipCache }, { program });
  markChanged(context.session);
  return [started];
}

/** Finds the recipients, starting the plugin if need be. One that has closed since is passed over. */
export function routeTo(context: Context, address: Address): Route {
  const { session, client } = context;
  const { paneId, url } = address;
  const chosen = paneId ? [requireAnyPane(session, paneId)] : url ? findOrStart(context, url, address) : undefined;
  return async (message) => {
    const recipients = pluginPanes(session).filter((pane) => !chosen || chosen.includes(pane));
    // A key that names an id is for the instance of whoever pressed it.
    const only = paneId && message.source.kind === "key" ? client : undefined;
    const isPrivate = chosen !== undefined;
    await Promise.all(recipients.map((pane) => session.plugins.deliver(pane, { ...message, isPrivate }, only)));
  };
}
