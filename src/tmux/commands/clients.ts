import { failed } from "../../base/errors.ts";
import { resolve } from "../../base/path.ts";
import {
  attachClient,
  checkCanAttach,
  detachClient as detach,
  detachOthers,
  exitClient,
  sessionBeside,
} from "../clients/attachment.ts";
import { attachedClients, findClient } from "../clients/find.ts";
import { setClientFlags } from "../clients/flags.ts";
import { type Call, defineCommand } from "../command.ts";
import { updateEnvironment } from "../environment.ts";
import { expand, isTrue } from "../formats/expand.ts";
import { folderFor } from "../jobs.ts";
import { switchKeyTable } from "../keys/tables.ts";
import { clientsOf, isWatcher, mayEnter, targetOf } from "../lookup.ts";
import type { Target, TmuxClient, TmuxServer, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";
import { whileUnzoomed } from "../panes/zoom.ts";
import { showConfigErrors } from "../report.ts";
import { requireTarget, resolveTarget } from "../targets.ts";
import { selectLink } from "../tree/links.ts";
import { selectPane } from "../tree/windows.ts";
import { expandFor } from "./spawning.ts";

const CLIENT_LINE =
  "#{client_name}: #{session_name} [#{client_width}x#{client_height} #{client_termname}] " +
  "#{?client_flags,(#{client_flags}),}";

/** `-t` names a session, unless it looks like a window or a pane. */
function destinationOf({ server, origin, flags }: Call, paneMarks: RegExp): Target {
  const text = flags.get("t");
  if (text === "=" || paneMarks.test(text ?? "")) return requireTarget(server, origin, "pane", text);
  return resolveTarget(server, origin, { kind: "session", prefersUnattached: true }, text) as Target;
}

function select(server: TmuxServer, { link, window, pane }: Target, keepsZoom: boolean): void {
  if (pane !== window.active) whileUnzoomed(server, [window], keepsZoom, () => selectPane(server, pane));
  selectLink(server, link);
}

function checkIsShared(client: TmuxClient, session: TmuxSession): void {
  if (isWatcher(client) && session !== client.session) throw failed("a watcher cannot change session");
  if (!mayEnter(client, session)) throw failed(`session ${session.name} is not shared on the web`);
}

function bring({ server, flags, origin }: Call, client: TmuxClient, session: TmuxSession): void {
  if (!flags.has("E")) updateEnvironment(server, session.environment, client.defaults.variables, session);
  attachClient(server, client, session);
  if (client === origin.client) origin.current = targetOf(session.current);
}

export const attachSession = defineCommand({
  name: "attach-session",
  alias: "attach",
  summary: "Attach this terminal to a session, or switch a client that is attached.",
  flags: "c:dEf:rt:x",
  operands: [0, 0],
  usage: "[-dErx] [-c working-directory] [-f flags] [-t target-session]",
  isReadOnly: true,
  run(call): void {
    const { server, client, flags } = call;
    if (server.sessions.size === 0) throw failed("no sessions");
    if (!client) return;
    const target = destinationOf(call, /[:.]/);
    const { session } = target;
    checkCanAttach(server, client);
    checkIsShared(client, session);
    select(server, target, true);
    const folder = flags.get("c");
    if (folder !== undefined)
      session.cwd = resolve(folderFor(server, client, session), expandFor(call, folder, target));
    setClientFlags(client, [flags.get("f"), flags.has("r") ? "read-only,ignore-size" : ""].join());
    if (flags.has("d") || flags.has("x")) detachOthers(server, client, session, flags.has("x"));
    bring(call, client, session);
    showConfigErrors(server);
  },
});

function sessionToSwitchTo({ server, flags }: Call, { session, lastSession }: TmuxClient): TmuxSession | undefined {
  const [which, found] = flags.has("n")
    ? ["next", sessionBeside(server, session!, 1)]
    : flags.has("p")
      ? ["previous", sessionBeside(server, session!, -1)]
      : [flags.has("l") && "last", lastSession];
  if (which && !found) throw failed(`can't find ${which} session`);
  return which ? found : undefined;
}

export const switchClient = defineCommand({
  name: "switch-client",
  alias: "switchc",
  summary: "Take a client to another session, or choose the table for its next key.",
  flags: "c:EFlnprt:T:Z",
  operands: [0, 0],
  usage: "[-ElnprZ] [-c target-client] [-t target-session] [-T key-table]",
  isReadOnly: true,
  run(call): void {
    const { server, origin, flags } = call;
    const client = findClient(server, origin, flags.get("c"));
    const target = destinationOf(call, /[:.%]/);
    if (flags.has("r")) {
      const wasReadOnly = client.flags.has("read-only");
      for (const flag of ["read-only", "ignore-size"]) client.flags[wasReadOnly ? "delete" : "add"](flag);
    }
    const table = flags.get("T");
    if (table !== undefined) {
      switchKeyTable(server, client, table);
      return;
    }
    const session = sessionToSwitchTo(call, client);
    checkIsShared(client, session ?? target.session);
    if (!session) select(server, target, flags.has("Z"));
    bring(call, client, session ?? target.session);
  },
});

export const detachClient = defineCommand({
  name: "detach-client",
  alias: "detach",
  summary: "Detach a client, all the others, or all those of a session.",
  flags: "aE:s:t:P",
  operands: [0, 0],
  usage: "[-aP] [-E shell-command] [-s target-session] [-t target-client]",
  source: { kind: "session", mayFail: true },
  isReadOnly: true,
  run({ server, origin, flags, source }): void {
    const named = findClient(server, origin, flags.get("t"));
    const ofSession = source.session ? clientsOf(server, source.session) : [];
    const others = attachedClients(server).filter((client) => client !== named);
    const command = flags.get("E");
    for (const client of flags.has("s") ? ofSession : flags.has("a") ? others : [named]) {
      if (command === undefined) detach(server, client, flags.has("P"));
      else if (command)
        exitClient(server, client, { exec: { shell: option(server, "default-shell", client.session), command } });
    }
  },
});

export const listClients = defineCommand({
  name: "list-clients",
  alias: "lsc",
  summary: "List the attached clients.",
  flags: "F:f:t:",
  operands: [0, 0],
  usage: "[-F format] [-f filter] [-t target-session]",
  target: { kind: "session" },
  isReadOnly: true,
  run({ server, flags, target, scope, print }): void {
    const [format = CLIENT_LINE, filter] = [flags.get("F"), flags.get("f")];
    const clients = flags.has("t") ? clientsOf(server, target.session) : attachedClients(server);
    for (const [line, client] of clients.entries()) {
      const own = { ...targetOf(client.session!.current), client, variables: { ...scope.variables, line: `${line}` } };
      if (filter === undefined || isTrue(expand(server, filter, own))) print(expand(server, format, own));
    }
  },
});
