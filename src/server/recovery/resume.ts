import { version } from "../../../package.json";
import { combine } from "../../config/layer.ts";
import { close } from "../../os/descriptor.ts";
import { Journal } from "../../os/journal.ts";
import { Log } from "../../os/log.ts";
import { failed } from "../../protocol/errors.ts";
import { runningCommand } from "../../session/foreground.ts";
import { isPlugin } from "../../session/lookup.ts";
import { programEnded } from "../../session/panes.ts";
import { settle } from "../../session/session.ts";
import type { Pane } from "../../session/state.ts";
import { restoreInertScreen } from "../inert-screen.ts";
import { refreshLinks } from "../launch.ts";
import { Server } from "../server.ts";
import { inputKey, screenKey } from "./checkpoint.ts";
import { type Checkpoint, readCheckpoint } from "./checkpoint-reader.ts";
import { type Handoff, readHandoff } from "./handoff.ts";
import { CONNECTION_PREFIX, JOURNAL_FILES, KEEPER_LINK, NO_HANDOFF, PTY_PREFIX, type Succession } from "./messages.ts";
import { resumeWork } from "./welcome.ts";

/** Output advances the mark without a checkpoint, so after a crash it jumps past any that a script can have seen. */
const MARK_JUMP = 1e9;

export interface Inheritance extends Handoff {
  journal: Journal;
  checkpoint: Checkpoint;
}

/** The sender has put everything into `input` before starting us. */
export function receiveInheritance(input: number): Inheritance {
  const handoff = readHandoff(input);
  const [first, second] = JOURNAL_FILES.map((name) => handoff?.descriptors.get(name));
  if (!handoff || first === undefined || second === undefined) throw failed(NO_HANDOFF);
  const journal = new Journal([first, second]);
  return { ...handoff, journal, checkpoint: readCheckpoint(journal) };
}

/** Reads all that taking over would read, and touches nothing. */
export function rehearse({ journal, checkpoint: { state, settings, dropped } }: Inheritance): void {
  if (dropped.length > 0) throw failed(`It would lose part of the session: ${dropped.join("; ")}.`);
  combine([settings.saved.layer, ...settings.startLayers]);
  for (const { uid } of Object.values(state.panes)) {
    const snapshot = journal.get(screenKey(uid));
    if (snapshot) restoreInertScreen(snapshot);
  }
}

/** Returns false if the pane's process has ended meanwhile. */
function resumeTerminal(
  server: Server,
  pane: Pane,
  { succession, descriptors, journal, checkpoint }: Inheritance,
): boolean {
  const crashed = succession.type === "crash";
  const snapshot = crashed && succession.cautious ? undefined : journal.get(screenKey(pane.uid));
  const terminal = server.runtime.createTerminal(pane, server.session.standIn.size, snapshot);
  const pid = checkpoint.pids[pane.id];
  if (pid === undefined) return true;
  const master = descriptors.get(PTY_PREFIX + pid);
  descriptors.delete(PTY_PREFIX + pid);
  if (master === undefined) return false;
  terminal.adopt(pid, master);
  const unread = crashed ? undefined : journal.get(inputKey(pane.uid));
  if (unread?.length) terminal.write(unread);
  return true;
}

/** Carries on a session whose server has crashed, or was this process before an upgrade. */
export function resume(inheritance: Inheritance, socket: number): Server {
  const { succession, descriptors, journal, checkpoint } = inheritance;
  const { state, settings, clients } = checkpoint;
  const { name, cwd, newTab, swaps } = state;
  const leading = clients[0]!;
  const held = [...descriptors.keys()];
  const config = combine([settings.saved.layer, ...settings.startLayers]);
  const founded = { name, cwd, size: leading.size, config, layout: { tabs: [], newTab, swaps }, ...settings };
  const server = new Server(founded, new Log(name), { descriptors, journal });
  const { session, recovery } = server;
  for (const reason of checkpoint.dropped) server.log.warn(`Left out of the checkpoint: ${reason}.`);
  Object.assign(session, state);
  session.standIn.view = structuredClone(leading.view);
  if (leading.id === session.standIn.id) resumeWork(session.standIn, leading);
  recovery.expect(clients);

  const panes = Object.values(session.panes);
  const ended = panes.filter((pane) => !isPlugin(pane) && !resumeTerminal(server, pane, inheritance));
  if (succession.type === "crash" && succession.cautious)
    server.plugins.lifecycle.disable("Plugins are off, because the server kept failing.");
  for (const pane of panes) {
    if (pane.bell) pane.bell = "rung";
    if (isPlugin(pane)) session.host.start(pane);
  }
  // A terminal that no pane has was opened by an action that the last server did not live to finish.
  for (const [key, fd] of descriptors) if (key.startsWith(PTY_PREFIX)) close(fd);
  settle(session);

  if (succession.type === "crash") {
    recovery.keeper.inherit({ link: socket, pid: succession.keeperPid }, held);
    session.mark += MARK_JUMP;
    server.greeting = {
      level: "error",
      text: `The server crashed and was restarted${succession.cautious ? " without plugins or old text" : ""}. Your programs kept running.`,
    };
    server.log.warn("The server was restarted after a crash.");
    for (const terminal of server.runtime.terminals.values())
      if (runningCommand(session, terminal.pane)) terminal.askForRedraw();
  } else if (succession.type === "upgrade") {
    close(socket);
    finishUpgrade(server, succession, descriptors);
  }
  for (const pane of ended) if (pane.id in session.panes) programEnded(session, pane, null);
  settle(session);
  server.settings.reload();
  return server;
}

function finishUpgrade(
  server: Server,
  upgrade: Extract<Succession, { type: "upgrade" }>,
  descriptors: ReadonlyMap<string, number>,
): void {
  const link = descriptors.get(KEEPER_LINK);
  // Nothing is written to the journal before this: until then the old keeper may need it for the old version.
  server.recovery.keeper.replace(
    link === undefined || upgrade.keeperPid === undefined ? undefined : { link, pid: upgrade.keeperPid },
  );
  server.recovery.commit();
  for (const pid of upgrade.children) server.runtime.children.adopt(pid);
  refreshLinks(server.session);
  server.greeting = { level: "info", text: `The session now runs on girih ${version}.` };
  for (const [key, fd] of descriptors) {
    if (!key.startsWith(CONNECTION_PREFIX)) continue;
    const connection = server.connect(fd);
    if (key === upgrade.connection) connection.send({ type: "reply", id: upgrade.requestId, result: server.status() });
  }
}
