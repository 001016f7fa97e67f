import { listClients } from "../../../actions/topics/queries.ts";
import { failed, messageOf } from "../../../base/errors.ts";
import { andThen, attempt, type Eventual } from "../../../base/eventual.ts";
import type { ActionCall, Json } from "../../../protocol/action-call.ts";
import { bool, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { focusedPane } from "../../../session/focus/focus.ts";
import { noSuchTab, requirePane, requireScreen, viewers } from "../../../session/lookup.ts";
import type { Session } from "../../../session/state.ts";
import { actFor, startsSomething } from "../../host/acting.ts";
import { wholeContentsOf } from "../../host/scrollback.ts";
import { action } from "../action.ts";
import { defineCommand, orError, type PluginContext } from "../define.ts";
import * as events from "../events/state.ts";
import { paneContents, paneContentsOf, paneInfo, paneInfoOf, tabInfo, tabInfoOf } from "../info.ts";
import { pairs, paneId } from "../shapes.ts";
import { callerOf, follow } from "./launching.ts";

/** Zellij's `RenameTab` names a tab by its place, from 1. */
function withTabId(session: Session, { name, args = {} }: ActionCall): ActionCall["args"] {
  const { index, ...others } = args;
  if (name !== "rename-tab" || typeof index !== "number") return args;
  const tab = session.tabs[Math.max(0, index - 1)];
  if (!tab) throw noSuchTab(session, `number ${index}`);
  return { ...others, tabId: tab.id };
}

function runAsUser(context: PluginContext, call: ActionCall): Eventual<Json | undefined> {
  const { session, services, isBuiltin } = context;
  const { name, args: { allClients, ...others } = {} } = call;
  if (name === "switch-mode" && allClients) {
    for (const client of viewers(session)) actFor({ session, services, isBuiltin, client }, { name, args: others });
    return undefined;
  }
  const caller = others.nearCurrentPane ? callerOf(context) : undefined;
  return actFor(context, { name, args: withTabId(session, call) }, caller);
}

export const RunAction = defineCommand({
  summary: "Run an action as a key of the client would. `ActionComplete` follows, with the same context.",
  permission: "RunActionsAsUser",
  payload: message({ action: [1, action], context: [2, pairs] }),
  run(context, payload): void {
    const complete = (result?: Json): void => {
      const { pane_id } = Object(result);
      const paneId = typeof pane_id === "string" ? pane_id : undefined;
      if (paneId && startsSomething(payload.action)) follow(context, paneId, payload.context);
      context.send(events.ActionComplete, { ...payload, paneId });
    };
    // The plugin is not kept waiting: an action may block until a program ends.
    attempt(
      () => andThen(runAsUser(context, payload.action), complete),
      (error) => {
        context.services.log.warn(`${context.url} could not run ${payload.action.name}: ${messageOf(error)}`);
        complete();
      },
    );
  },
});

export const ListClients = defineCommand({
  summary: "Ask for the event `ListClients`.",
  permission: "ReadApplicationState",
  run(context): void {
    const listed = context.act(listClients.name) as NonNullable<typeof listClients.resultType>[0];
    const clients = listed.flatMap(({ client_id: clientId, pane_id: paneId, running_command: command }) =>
      paneId === null
        ? []
        : [{ clientId, paneId, command: command ?? "N/A", isCurrent: clientId === context.client.id }],
    );
    context.send(events.ListClients, clients);
  },
});

export const CopyToClipboard = defineCommand({
  summary: "Put text on the client's clipboard.",
  permission: "WriteToClipboard",
  payload: only(1, text),
  run: ({ session, client }, copied) => session.clientRuntime.copy(client, copied),
});

export const GetSessionEnvironmentVariables = defineCommand({
  summary: "Get the variables that a program started in the session would get.",
  permission: "ReadSessionEnvironmentVariables",
  reply: { value: only(1, pairs) },
  run: ({ services, pane }) => services.environmentOf(pane),
});

export const GetPaneScrollback = defineCommand({
  summary: "Get the text in view in a pane, and with `full` all that is above and below it.",
  permission: "ReadPaneContents",
  payload: message({ paneId: [1, paneId], full: [2, bool] }),
  reply: orError(paneContents),
  run({ session, client }, { paneId, full }) {
    const screen = requireScreen(session, requirePane(session, paneId), client);
    return full ? wholeContentsOf(session.scheduler.slicer, screen) : paneContentsOf(screen);
  },
});

export const GetPaneInfo = defineCommand({
  summary: "Describe a pane, if there is one with this id.",
  permission: "ReadApplicationState",
  payload: only(1, paneId),
  reply: { value: only(1, optional(paneInfo)) },
  run({ session }, id) {
    const pane = session.panes[id];
    return pane && paneInfoOf(session, pane);
  },
});

export const GetTabInfo = defineCommand({
  summary: "Describe a tab, if there is one with this id.",
  permission: "ReadApplicationState",
  payload: only(1, uint),
  reply: { value: only(1, optional(tabInfo)) },
  run({ session, client }, tabId) {
    const tab = session.tabs.find(({ id }) => id === tabId);
    return tab && tabInfoOf(session, client, tab);
  },
});

export const GetFocusedPaneInfo = defineCommand({
  summary: "Get the ids of the client's tab and focused pane.",
  permission: "ReadApplicationState",
  reply: orError(message({ tabId: [1, uint], paneId: [2, paneId] })),
  run({ session, client }) {
    const pane = focusedPane(session, client);
    if (!pane) throw failed("No pane has the focus.");
    return { tabId: pane.tabId, paneId: pane.id };
  },
});
