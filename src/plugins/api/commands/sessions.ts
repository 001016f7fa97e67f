import { failed } from "../../../base/errors.ts";
import { freshName } from "../../../directory/names.ts";
import { bool, list, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { markChanged } from "../../../session/changes.ts";
import { focusIn, focusPane } from "../../../session/focus/focus.ts";
import { activeTab, selectablePanes } from "../../../session/lookup.ts";
import { closeAnyPane } from "../../../session/panes/background.ts";
import { stateFolder } from "../../../storage/paths.ts";
import { savesFolder } from "../../../storage/saves.ts";
import { layoutArgs } from "../../host/layout-store.ts";
import { deleteAllExited, deleteExited, killSessions, startingFolder } from "../../host/session-control.ts";
import { listSessions } from "../../host/session-feed.ts";
import { defineCommand, orError } from "../define.ts";
import { succeeded, unlessError } from "../outcome.ts";
import { destination, sessionListing } from "../session.ts";

export const GetSessionList = defineCommand({
  summary: "List the sessions that are running, the current one first, and those that can be resurrected.",
  permission: "ReadApplicationState",
  reply: orError(sessionListing),
  run: listSessions,
});

export const GenerateRandomName = defineCommand({
  summary: "Make up a name that no session has.",
  permission: "ReadApplicationState",
  reply: { value: only(1, text) },
  run: ({ services }) => services.files.run(stateFolder(), freshName),
});

export const SaveSession = defineCommand({
  summary: "Save the session for resurrection now, and wait until it is on disk.",
  permission: "ReadApplicationState",
  reply: succeeded,
  run: (context) => context.act("save-session"),
});

export const CurrentSessionLastSavedTime = defineCommand({
  summary: "Get the milliseconds since the session was last saved, if it has been.",
  permission: "ReadApplicationState",
  reply: { value: only(1, optional(uint)) },
  run({ services }) {
    const savedAt = services.savedAt();
    return savedAt === undefined ? undefined : Math.max(0, Date.now() - savedAt);
  },
});

export const Detach = defineCommand({
  summary: "Disconnect the client and leave the session running.",
  permission: "ChangeApplicationState",
  run: (context) => context.act("detach"),
});

export const QuitZellij = defineCommand({
  summary: "End the session and everything in it, without asking.",
  permission: "ChangeApplicationState",
  run: (context) => context.act("quit", { force: true }),
});

export const SwitchSession = defineCommand({
  summary: "Take the client to a session, which is resurrected or started if need be. With no name, start a new one.",
  permission: "ChangeApplicationState",
  payload: destination,
  async run(context, { name: given, tabPosition, paneId, layout, cwd }) {
    const name = given ?? (await context.services.files.run(stateFolder(), freshName));
    const index = tabPosition === undefined ? undefined : tabPosition + 1;
    if (name === context.session.name) {
      if (paneId !== undefined) return context.act("focus-pane-id", { paneId });
      if (index !== undefined) return context.act("go-to-tab", { index });
    }
    const start = { cwd: startingFolder(context, cwd), ...(layout && (await layoutArgs(context, layout))) };
    return context.act("switch-session", { name, tabPosition: index, paneId, ...start });
  },
});

export const CloseSelfAndMove = defineCommand({
  summary:
    "Close this plugin, and move the pane that was focused before it, or with `tab` its whole tab, to a session.",
  permission: "ChangeApplicationState",
  payload: message({ name: [1, text], tab: [2, bool] }),
  run({ session, client, pane }, args) {
    const tab = activeTab(session, client);
    const others = selectablePanes(session, tab).filter((other) => other !== pane);
    if (others.length === 0 && !pane.replaced) throw failed("There is nothing else in this tab to move.");
    const previous = others.find(({ id }) => id === focusIn(client, tab).previous);
    closeAnyPane(session, pane);
    if (previous) focusPane(session, client, previous);
    markChanged(session);
    // The plugin has gone, so a refusal is shown in the status bar.
    const name = args.tab ? "move-tab-to-session" : "move-pane-to-session";
    session.clientRuntime.runConfirmed(client, { name, args: { name: args.name } });
  },
});

export const RenameSession = defineCommand({
  summary: "Give the session another name.",
  permission: "ChangeApplicationState",
  payload: text,
  run: (context, name) => context.act("rename-session", { name }),
});

export const FocusHostSession = defineCommand({
  summary: "Give the keys back to the session that this one runs in.",
  permission: "ChangeApplicationState",
  run: (context) => context.act("focus-host-session"),
});

export const DisconnectOtherClients = defineCommand({
  summary: "Disconnect every other client, and those that only watch.",
  permission: "ChangeApplicationState",
  run({ session, client }) {
    for (const other of [...session.clients, ...session.watchers])
      if (other !== client) session.clientRuntime.detach(other, "disconnected");
  },
});

export const KillSessions = defineCommand({
  summary: "End sessions by name. They can be resurrected.",
  permission: "ChangeApplicationState",
  payload: only(1, list(text)),
  run: killSessions,
});

export const KillSessionsAndReply = defineCommand({
  ...KillSessions,
  summary: "End sessions by name, and wait until they have gone.",
  reply: unlessError,
});

export const DeleteDeadSession = defineCommand({
  summary: "Delete a session that has exited, so that it cannot be resurrected.",
  permission: "ChangeApplicationState",
  payload: text,
  run: ({ services }, name) => services.files.run(savesFolder(), deleteExited, name),
});

export const DeleteDeadSessionAndReply = defineCommand({
  ...DeleteDeadSession,
  summary: "Delete a session that has exited, and say whether that worked.",
  reply: unlessError,
});

export const DeleteAllDeadSessions = defineCommand({
  summary: "Delete every session that has exited.",
  permission: "ChangeApplicationState",
  run: deleteAllExited,
});

export const DeleteAllDeadSessionsAndReply = defineCommand({
  ...DeleteAllDeadSessions,
  summary: "Delete every session that has exited, and say whether that worked.",
  reply: unlessError,
});
