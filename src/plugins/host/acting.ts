import type { Context } from "../../actions/core/define.ts";
import { dispatch } from "../../actions/core/dispatch.ts";
import { noSuchFolder } from "../../actions/core/paths.ts";
import { requireAction } from "../../actions/registry.ts";
import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import type { PluginContext } from "../api/define.ts";

type Actor = Pick<PluginContext, "session" | "client" | "services" | "isBuiltin">;

/** Whether the action opens a pane, a tab or a session. Exactly those take a `cwd`. */
export function startsSomething({ name }: ActionCall): boolean {
  return "cwd" in requireAction(name).args;
}

/**
 * Runs an action for a plugin. External plugins count on Zellij opening a pane even if its folder is missing, and few
 * of them show a failure. So the client is told when what a plugin asked to open goes wrong.
 */
export function actFor(plugin: Actor, call: ActionCall, caller?: Context["caller"]): Eventual<Json | undefined> {
  const { session, client, services } = plugin;
  if (session.tabs.length === 0) throw failed("The session has ended.");
  const context: Context = { session, client, caller };
  if (plugin.isBuiltin || !startsSomething(call)) return dispatch(context, call);
  // A notice would be lost when the client leaves for another session.
  if (call.name !== "switch-session") context.folderIsMissing = (folder) => services.tell(client, noSuchFolder(folder));
  const tell = (error: unknown): never => {
    services.tell(client, error);
    throw error;
  };
  try {
    const result = dispatch(context, call);
    return result instanceof Promise ? result.catch(tell) : result;
  } catch (error) {
    return tell(error);
  }
}
