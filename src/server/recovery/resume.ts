import { version } from "../../../package.json";
import { failed, messageOf } from "../../base/errors.ts";
import { combine } from "../../config/layer.ts";
import { defaultLayout } from "../../config/layouts/default-layout.ts";
import { freshName } from "../../directory/names.ts";
import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import { Journal } from "../../os/ipc/journal.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { runningCommand } from "../../session/activity/foreground.ts";
import { markChanged } from "../../session/changes.ts";
import { isPlugin } from "../../session/lookup.ts";
import { programEnded } from "../../session/panes/panes.ts";
import { openLayout } from "../../session/panes/tabs.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Pane } from "../../session/state.ts";
import { Log } from "../../storage/log.ts";
import { resumeWork } from "../clients/returning.ts";
import { restoreInertScreen } from "../panes/inert-screen.ts";
import { refreshLinks } from "../panes/launch.ts";
import { SessionRuntime } from "../session-runtime.ts";
import { inputKey, screenKey } from "./checkpoint.ts";
import { type Checkpoint, readCheckpoint } from "./checkpoint-reader.ts";
import type { Keeper } from "./keeper-link.ts";
import {
  CONNECTION_PREFIX,
  type HandoffReason,
  JOURNAL_FILES,
  KEEPER_LINK,
  type PtyOwner,
  ptyOwner,
} from "./messages.ts";
import { createJournal } from "./recovery.ts";
import { emptyCheckpoint, lockedName, openPlainTab, plainPane, terminalNumber } from "./salvage.ts";
import { recoverScreen, showLosses } from "./screen-recovery.ts";

/** Output advances the mark without a checkpoint, so after a crash it jumps past any that a script can have seen. */
const MARK_JUMP = 1e9;

/** A server that takes over for real. */
type Takeover = Exclude<HandoffReason, { type: "rehearsal" }>;

interface Pty extends PtyOwner {
  master: number;
}

function openJournal(descriptors: Descriptors): Journal {
  const [first, second] = JOURNAL_FILES.map((name) => descriptors.get(name));
  return first === undefined || second === undefined ? createJournal() : new Journal([first, second]);
}

/** Reads all that taking over would read, and touches nothing. */
export function dryRun(descriptors: Descriptors): void {
  const journal = openJournal(descriptors);
  const { state, settings, dropped } = readCheckpoint(journal);
  if (dropped.length > 0) throw failed(`It would lose part of the session: ${dropped.join("; ")}.`);
  combine([settings.saved.layer, ...settings.startLayers]);
  for (const { uid } of Object.values(state.panes)) {
    const snapshot = journal.get(screenKey(uid));
    if (snapshot) restoreInertScreen(snapshot);
  }
}

/** With `damage`, the checkpoint is an empty one, and that is why. */
function usableCheckpoint(
  takeover: Takeover,
  journal: Journal,
  descriptors: Descriptors,
): { checkpoint: Checkpoint; damage?: string } {
  try {
    if (takeover.type === "crash" && takeover.caution === "plain-panes")
      throw failed("Servers kept failing on the session's checkpoint.");
    return { checkpoint: readCheckpoint(journal) };
  } catch (error) {
    return {
      checkpoint: emptyCheckpoint(takeover.name ?? lockedName(descriptors) ?? freshName()),
      damage: messageOf(error),
    };
  }
}

function resumeTerminal(runtime: SessionRuntime, pane: Pane, pty: Pty | undefined, takeover: Takeover): void {
  const { journal } = runtime.recovery;
  const { session, panes, recovery } = runtime;
  const memory = recovery.screens.memoryFor(pane.uid);
  const { size } = session.headlessClient;
  const kept = journal.get(screenKey(pane.uid));
  const historyLimit = session.config.options.scroll_buffer_size;
  // An upgrade's snapshots are whole, and its rehearsal has read them.
  const { snapshot, losses } =
    takeover.type === "upgrade" && kept
      ? { snapshot: kept, losses: [] }
      : recoverScreen(takeover.type === "crash" && takeover.caution !== "none" ? undefined : kept, {
          memory,
          size,
          historyLimit,
        });
  const terminal = panes.createTerminal(pane, size, memory, snapshot);
  const { terminal: emulator } = terminal.screen;
  if (losses.length > 0) emulator.stamp = ++session.mark;
  showLosses(emulator, losses);
  if (!pty) return;
  pane.held = undefined;
  panes.adopt(terminal, pty);
  const unread = takeover.type === "upgrade" ? journal.get(inputKey(pane.uid)) : undefined;
  if (unread?.length) terminal.write(unread);
}

/** Gives every terminal pane its screen and its program back. Returns those whose programs cannot be found. */
function resumeTerminals(
  runtime: SessionRuntime,
  { pids }: Checkpoint,
  descriptors: Descriptors,
  takeover: Takeover,
): Pane[] {
  const { session } = runtime;
  const ptys = new Map<number, Pty>();
  for (const [name, master] of descriptors) {
    const owner = ptyOwner(name);
    if (owner) ptys.set(owner.pid, { ...owner, master });
  }
  const byUid = new Map(ptys.values().map((pty) => [pty.pane?.uid, pty]));
  const lost: Pane[] = [];
  for (const pane of Object.values(session.panes).filter((each) => !isPlugin(each))) {
    const pid = pids[pane.id];
    // The second is a command that was run again after the checkpoint.
    const again = byUid.get(pane.uid);
    const pty = ptys.get(pid ?? 0) ?? (again && system.isRunning(again.pid) ? again : undefined);
    resumeTerminal(runtime, pane, pty, takeover);
    if (pty) ptys.delete(pty.pid);
    else if (pid !== undefined) lost.push(pane);
  }
  const firstUnknown = session.next.terminal;
  const numberOf = ({ pane, pid }: Pty): number => (pane ? terminalNumber(pane.id) : firstUnknown + pid);
  for (const pty of [...ptys.values()].sort((a, b) => numberOf(a) - numberOf(b))) {
    // A pane that is older than the checkpoint, and not in it, was being closed.
    if (numberOf(pty) < firstUnknown) {
      close(pty.master);
      continue;
    }
    const pane = plainPane(session, pty);
    resumeTerminal(runtime, pane, pty, takeover);
    openPlainTab(session, pane);
  }
  return lost;
}

/** Carries on a session whose server has crashed, or was this process before an upgrade. */
export function resume(takeover: Takeover, descriptors: Descriptors, socket: number): SessionRuntime {
  const journal = openJournal(descriptors);
  const { checkpoint, damage } = usableCheckpoint(takeover, journal, descriptors);
  const { state, settings, clients, dropped } = checkpoint;
  const { name, cwd, newTab, swaps } = state;
  const leading = clients[0]!;
  const config = combine([settings.saved.layer, ...settings.startLayers]);
  const startup = { name, cwd, size: leading.size, config, layout: { tabs: [], newTab, swaps }, ...settings };
  const runtime = new SessionRuntime(startup, new Log(name), { descriptors, journal });
  const { session, recovery, log } = runtime;
  if (damage) log.warn(damage);
  for (const reason of dropped) log.warn(`Left out of the checkpoint: ${reason}.`);
  Object.assign(session, state);
  if (takeover.type === "crash") session.mark += MARK_JUMP;
  recovery.logs.restore(state.mark);
  session.headlessClient.view = structuredClone(leading.view);
  if (leading.id === session.headlessClient.id && !damage) resumeWork(session.headlessClient, leading);
  recovery.expect(clients);

  if (takeover.type === "crash" && takeover.caution !== "none")
    runtime.plugins.lifecycle.disable("Plugins are off, because the server kept failing.");
  const panes = Object.values(session.panes);
  const lost = resumeTerminals(runtime, checkpoint, descriptors, takeover);
  recovery.arena.releaseUnclaimed();
  for (const pane of panes) {
    if (pane.bell) pane.bell = "rung";
    if (isPlugin(pane)) session.paneRuntime.start(pane);
  }
  if (session.tabs.length === 0) openLayout(session, session.headlessClient, defaultLayout(), cwd);
  markChanged(session);
  reconcile(session);

  if (takeover.type === "crash") {
    finishCrash(runtime, takeover, { link: socket, pid: takeover.keeperPid }, descriptors);
  } else {
    close(socket);
    finishUpgrade(runtime, takeover, descriptors);
  }
  if (damage)
    runtime.greeting = {
      level: "error",
      text: "The session's layout was lost. Your programs kept running, each now in a tab.",
    };
  for (const pane of lost) {
    if (!(pane.id in session.panes)) continue;
    session.events.emit({ type: "exited", pane, status: null });
    runtime.saver.exited(pane, null);
    programEnded(session, pane, null);
  }
  markChanged(session);
  reconcile(session);
  runtime.settings.reload();
  // Waits must be back in place before a flood can scroll their line out of history.
  runtime.listener.acceptWaiting();
  return runtime;
}

function finishCrash(
  runtime: SessionRuntime,
  { wasStuck, caution }: Extract<HandoffReason, { type: "crash" }>,
  keeper: Keeper,
  descriptors: Descriptors,
): void {
  runtime.recovery.keeper.inherit(keeper, descriptors.keys());
  const cause = wasStuck ? "stopped responding" : "crashed";
  const without = caution === "none" ? "" : " without plugins";
  runtime.greeting = {
    level: "error",
    text: `The server ${cause} and was restarted${without}. Your programs kept running.`,
  };
  runtime.log.warn(`The server ${cause} and was restarted${without}.`);
  for (const terminal of runtime.panes.terminals.values())
    if (runningCommand(runtime.session, terminal.pane)) terminal.askForRedraw();
}

function finishUpgrade(
  runtime: SessionRuntime,
  upgrade: Extract<HandoffReason, { type: "upgrade" }>,
  descriptors: Descriptors,
): void {
  const { keeper } = runtime.recovery;
  const link = descriptors.get(KEEPER_LINK);
  // Nothing is written to the journal before this: until then the old keeper may need it for the old version.
  if (link === undefined || upgrade.keeperPid === undefined) keeper.start();
  else keeper.upgrade({ link, pid: upgrade.keeperPid });
  runtime.recovery.commit();
  for (const pid of upgrade.children) runtime.panes.children.adopt(pid);
  refreshLinks(runtime.session);
  runtime.greeting = { level: "info", text: `The session now runs on girih ${version}.` };
  for (const [key, fd] of descriptors) {
    if (!key.startsWith(CONNECTION_PREFIX)) continue;
    const connection = runtime.connect(fd);
    if (key === upgrade.connection) connection.send({ type: "reply", id: upgrade.requestId, result: runtime.status() });
  }
}
