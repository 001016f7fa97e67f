// Takes a server's sessions over, after a crash or an upgrade.

import { version } from "../../../package.json";
import { failed } from "../../base/errors.ts";
import { combine } from "../../config/layer.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { runningCommand } from "../../session/activity/foreground.ts";
import { restoreInertScreen } from "../panes/inert-screen.ts";
import { refreshLinks } from "../panes/launch.ts";
import { Server } from "../server.ts";
import { uniqueServerName, usualServerName } from "../server-name.ts";
import { ServerSocket } from "../server-socket.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { screenKey } from "./checkpoint.ts";
import { sendFdMessage } from "./fd-messages.ts";
import { BEAT_MS } from "./heartbeat.ts";
import { InheritedPtys } from "./inherited-ptys.ts";
import {
  CONNECTION_PREFIX,
  type HandoffReason,
  KEEPER_LINK,
  type SessionNames,
  scoped,
  TMUX_SOCKET,
  TMUX_START_KEY,
  type ToKeeper,
  unscoped,
} from "./messages.ts";
import { openJournal } from "./recovery.ts";
import { checkpointOf, ResumedSession, type Takeover } from "./resumed-session.ts";

/** The delay before reporting `resumed`, by which time clients have reconnected and been drawn. */
const RESUMED_MS = 300;

type Crash = Extract<HandoffReason, { type: "crash" }>;
type Upgrade = Extract<HandoffReason, { type: "upgrade" }>;

/** Reads everything that a takeover would read, and changes nothing. */
export function dryRun(sessions: SessionNames, descriptors: Descriptors): void {
  const journal = openJournal(descriptors);
  if (journal.has(TMUX_START_KEY))
    (require("../tmux/records.ts") as typeof import("../tmux/records.ts")).checkRecords(journal);
  for (const key of Object.keys(sessions)) {
    const { state, settings, dropped } = checkpointOf(journal, key);
    if (dropped.length > 0) throw failed(`It would lose part of session "${state.name}": ${dropped.join("; ")}.`);
    combine([settings.saved.layer, ...settings.startLayers]);
    for (const { uid } of Object.values(state.panes)) {
      const snapshot = journal.get(screenKey(uid));
      if (snapshot) restoreInertScreen(snapshot);
    }
  }
}

/** Each session's descriptors, without its key in their names. The server's own are under no key. */
function groupBySession(descriptors: Descriptors): Map<string | undefined, Map<string, number>> {
  const groups = new Map<string | undefined, Map<string, number>>();
  for (const [fullName, fd] of descriptors) {
    const { sessionKey, name } = unscoped(fullName);
    groups.getOrInsertComputed(sessionKey, () => new Map()).set(name, fd);
  }
  return groups;
}

/**
 * A server's socket name depends on its version. If another server has the new name, this one stays listed but gets no
 * new sessions.
 */
function socketAfterUpgrade(server: Server, inherited: ServerSocket | undefined): ServerSocket | undefined {
  // No other session joins a server that was started as tmux.
  if (inherited && server.tmux?.holdsServer) return inherited;
  const name = usualServerName();
  if (inherited?.name === name) return inherited;
  inherited?.close();
  try {
    return ServerSocket.create(name) ?? ServerSocket.create(uniqueServerName());
  } catch (error) {
    // Its sessions are still reached by their own sockets.
    server.log.error(error);
    return undefined;
  }
}

function finishCrash(runtime: SessionRuntime, { wasStuck, caution }: Crash): void {
  const cause = wasStuck ? "stopped responding" : "crashed";
  const text = `The server ${cause} and was restarted${caution === "none" ? "" : " without plugins"}.`;
  runtime.greeting = { level: "error", text: `${text} Your programs kept running.` };
  runtime.log.warn(text);
  for (const terminal of runtime.panes.terminals.values())
    if (runningCommand(runtime.session, terminal.pane)) terminal.askForRedraw();
}

function finishUpgrade(runtime: SessionRuntime, upgrade: Upgrade, own: Descriptors): void {
  refreshLinks(runtime.session);
  runtime.greeting = { level: "info", text: `The session now runs on girih ${version}.` };
  for (const [name, fd] of own) {
    if (!name.startsWith(CONNECTION_PREFIX)) continue;
    const connection = runtime.connect(fd);
    if (scoped(runtime.key, name) === upgrade.connection)
      connection.send({ type: "reply", id: upgrade.requestId, result: runtime.status() });
  }
}

/** Nothing is written to the journal before this: until then the old keeper may need it for the old version. */
function replaceKeeper({ recovery, children }: Server, upgrade: Upgrade, link: number | undefined): void {
  if (link === undefined || upgrade.keeperPid === undefined) recovery.keeper.start();
  else recovery.keeper.upgrade({ link, pid: upgrade.keeperPid });
  recovery.commit();
  for (const pid of upgrade.children) children.adopt(pid);
}

/**
 * Runs the steps of resuming each session, and keeps the keeper informed. It gets heartbeats, since hundreds of sessions
 * take seconds, and the key of a session whose step throws, so that later servers leave out parts of that one alone.
 */
function reportingTo(link: number | undefined): <Result>(sessionKey: string, step: () => Result) => Result {
  if (link === undefined) return (_, step) => step();
  let beatAt: number | undefined;
  return (sessionKey, step) => {
    const now = performance.now();
    beatAt ??= now + BEAT_MS;
    if (now >= beatAt) {
      sendFdMessage(link, { type: "turning" } satisfies ToKeeper);
      beatAt = now + BEAT_MS;
    }
    try {
      return step();
    } catch (error) {
      sendFdMessage(link, { type: "failed-on", session: sessionKey } satisfies ToKeeper);
      throw error;
    }
  };
}

/** This comes before any pane has its screen, since the adapter has a say in their sizes. */
function resumeTmux(server: Server, takeover: Takeover, socket: number | undefined): void {
  if (socket === undefined) return;
  const { TmuxService }: typeof import("../tmux/service.ts") = require("../tmux/service.ts");
  const usesModel = takeover.type !== "crash" || takeover.caution !== "plain-panes";
  server.tmux = TmuxService.resume(server, socket, usesModel);
}

/** `input` is the link to the keeper after a crash, and is not used after an upgrade. */
export function resume(takeover: Takeover, descriptors: Descriptors, input: number): Server {
  const server = new Server(descriptors);
  const groups = groupBySession(descriptors);
  const ownOf = (key: string): Descriptors => groups.get(key) ?? new Map();
  const ptys = new InheritedPtys(descriptors);
  const link = takeover.type === "crash" ? input : descriptors.get(KEEPER_LINK);
  // The keeper of 0.1.0 has no watchdog, and would take a beat for a goodbye.
  const run = reportingTo(Object.keys(takeover.sessions).length > 1 ? link : undefined);
  const sessions = Object.entries(takeover.sessions).map(([key, name]) =>
    run(key, () => new ResumedSession(server, takeover, { key, name, descriptors: ownOf(key) })),
  );
  resumeTmux(server, takeover, descriptors.get(TMUX_SOCKET));
  // A pane that was being moved has its PTY under both sessions' names, so none is a stray until all have taken theirs.
  for (const session of sessions) run(session.runtime.key, () => session.resumePanes(ptys));
  for (const session of sessions) run(session.runtime.key, () => session.adoptStrays(ptys));
  server.recovery.arena.releaseUnclaimed();

  const inherited = ServerSocket.inherit(descriptors);
  const socket = takeover.type === "crash" ? inherited : socketAfterUpgrade(server, inherited);
  if (socket) server.listenAt(socket);
  const { keeper } = server.recovery;
  if (takeover.type === "crash") {
    keeper.inherit({ link: input, pid: takeover.keeperPid }, descriptors.keys());
    server.loop.timer(() => keeper.reportResumed()).setIn(RESUMED_MS);
    for (const { runtime } of sessions) finishCrash(runtime, takeover);
  } else {
    close(input);
    replaceKeeper(server, takeover, link);
    for (const { runtime } of sessions) finishUpgrade(runtime, takeover, ownOf(runtime.key));
  }
  for (const session of sessions) run(session.runtime.key, () => session.finish());
  // Waits must be back in place before a flood can scroll their line out of history.
  server.acceptor.acceptWaiting();
  return server;
}
