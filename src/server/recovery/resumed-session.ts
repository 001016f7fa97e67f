import { failed, messageOf } from "../../base/errors.ts";
import { defaultLayout } from "../../config/layouts/default-layout.ts";
import { freshName } from "../../directory/names.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Journal } from "../../os/ipc/journal.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { markChanged } from "../../session/changes.ts";
import { isPlugin } from "../../session/lookup.ts";
import { programEnded } from "../../session/panes/panes.ts";
import { openLayout } from "../../session/panes/tabs.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Pane } from "../../session/state.ts";
import { resumeWork } from "../clients/returning.ts";
import { PanePipe } from "../panes/pipe/pane-pipe.ts";
import type { Server } from "../server.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { inputKey, SESSION_KEY, screenKey, unpipedKey } from "./checkpoint.ts";
import { type Checkpoint, readCheckpoint } from "./checkpoint-reader.ts";
import type { InheritedPty, InheritedPtys } from "./inherited-ptys.ts";
import { journalScope } from "./journal-scope.ts";
import { type Caution, type HandoffReason, PIPE_PREFIX, pipeName, SOLE_SESSION } from "./messages.ts";
import { emptyCheckpoint, lockedName, openPlainTab, plainPane, terminalNumber } from "./salvage.ts";
import { recoverScreen, showLosses } from "./screen-recovery.ts";

/** Output advances the mark without a checkpoint, so after a crash it jumps past any that a script can have seen. */
const MARK_JUMP = 1e9;

/** The reason for a handoff that is not a dry run. */
export type Takeover = Exclude<HandoffReason, { type: "rehearsal" }>;

interface Inherited {
  key: string;
  name: string | undefined;
  /** This session's descriptors. */
  descriptors: Descriptors;
}

export function checkpointOf(journal: Journal, sessionKey: string): Checkpoint {
  const records = journalScope(journal, sessionKey);
  return readCheckpoint(sessionKey === SOLE_SESSION && !records.has(SESSION_KEY) ? journal : records);
}

/** Restores one session from its checkpoint. Its methods are called once each, in their order here. */
export class ResumedSession {
  readonly runtime: SessionRuntime;
  private readonly caution: Caution;
  private readonly checkpoint: Checkpoint;
  /** Why the checkpoint could not be used, if an empty one took its place. */
  private readonly damage: string | undefined;
  /** The panes whose programs cannot be found. */
  private readonly lost: Pane[] = [];
  /** The sockets of pipes that no pane has taken yet. */
  private readonly pipes: Map<string, number>;

  constructor(
    private readonly server: Server,
    private readonly takeover: Takeover,
    { key, name, descriptors }: Inherited,
  ) {
    this.pipes = new Map(descriptors.entries().filter(([each]) => each.startsWith(PIPE_PREFIX)));
    this.caution = takeover.type === "crash" ? (takeover.sessionCautions?.[key] ?? takeover.caution) : "none";
    try {
      if (this.caution === "plain-panes") throw failed("Servers kept failing on the session's checkpoint.");
      this.checkpoint = checkpointOf(server.recovery.journal, key);
    } catch (error) {
      this.checkpoint = emptyCheckpoint(name ?? lockedName(descriptors) ?? freshName());
      this.damage = messageOf(error);
    }
    const { state, settings, clients, dropped } = this.checkpoint;
    const { cwd, newTab, swaps } = state;
    const leading = clients[0]!;
    const startup = { name: state.name, cwd, size: leading.size, layout: { tabs: [], newTab, swaps }, ...settings };
    this.runtime = server.addSession(key, startup, descriptors);
    const { session, recovery, log, plugins, saver } = this.runtime;
    if (this.damage) log.warn(this.damage);
    if (this.damage) saver.setSaveAside();
    for (const reason of dropped) log.warn(`Left out of the checkpoint: ${reason}.`);
    Object.assign(session, state);
    if (takeover.type === "crash") session.mark += MARK_JUMP;
    recovery.logs.restore(state.mark);
    session.headlessClient.view = structuredClone(leading.view);
    if (leading.id === session.headlessClient.id && !this.damage) resumeWork(session.headlessClient, leading);
    recovery.expect(clients);
    if (this.caution !== "none") plugins.lifecycle.disable("Plugins are off, because the server kept failing.");
  }

  /** Gives every pane of the checkpoint its screen and its program back. */
  resumePanes(ptys: InheritedPtys): void {
    const { session } = this.runtime;
    const panes = Object.values(session.panes);
    for (const pane of panes.filter((each) => !isPlugin(each))) {
      const pid = this.checkpoint.pids[pane.id];
      const pty = ptys.take(pane.uid, pid);
      this.resumeTerminal(pane, pty);
      this.resumePipe(pane);
      if (!pty && pid !== undefined) this.lost.push(pane);
    }
    for (const fd of this.pipes.values()) close(fd);
    if (this.pipes.size > 0) this.runtime.recovery.pipesChanged();
    for (const pane of panes) {
      if (pane.bell) pane.bell = "rung";
      if (isPlugin(pane)) session.paneRuntime.start(pane);
    }
  }

  /** Programs that the checkpoint does not account for each get a tab. */
  adoptStrays(ptys: InheritedPtys): void {
    const { session, key } = this.runtime;
    const firstUnknown = session.next.terminal;
    const numberOf = ({ pane, pid }: InheritedPty): number => (pane ? terminalNumber(pane.id) : firstUnknown + pid);
    for (const pty of ptys.straysOf(key).sort((a, b) => numberOf(a) - numberOf(b))) {
      // A pane that is older than the checkpoint, and not in it, was being closed.
      if (numberOf(pty) < firstUnknown) {
        close(pty.master);
        continue;
      }
      const pane = plainPane(session, pty);
      this.resumeTerminal(pane, pty);
      openPlainTab(session, pane);
    }
    if (session.tabs.length === 0 && this.damage)
      openLayout(session, session.headlessClient, defaultLayout(), session.cwd);
    markChanged(session);
    reconcile(session);
  }

  /** Call when the keeper is in place, since a lost program may end the session. */
  finish(): void {
    const { runtime } = this;
    const { session } = runtime;
    if (session.tabs.length === 0) {
      runtime.saver.panesMoved();
      runtime.end();
      return;
    }
    if (this.damage) {
      const text = "The session's layout was lost. Your programs kept running, each now in a tab.";
      runtime.greeting = { level: "error", text };
    }
    for (const pane of this.lost) {
      if (!(pane.id in session.panes)) continue;
      session.events.emit({ type: "pane_exited", pane, status: null });
      runtime.saver.exited(pane, null);
      programEnded(session, pane, null);
    }
    markChanged(session);
    reconcile(session);
    runtime.settings.reload();
  }

  private resumePipe({ id, uid, pipe }: Pane): void {
    if (pipe?.phase !== "running" && pipe?.phase !== "stopping") return;
    const fd = this.pipes.get(pipeName(pipe.pid));
    if (fd === undefined) {
      Object.assign(pipe, { phase: "failed", problem: "It was lost when the server crashed." });
      return;
    }
    this.pipes.delete(pipeName(pipe.pid));
    const unsent = this.takeover.type === "upgrade" ? this.server.recovery.journal.get(unpipedKey(uid)) : undefined;
    PanePipe.adopt(this.server.loop, this.runtime.panes.terminals.get(id)!, pipe, fd, unsent);
  }

  private resumeTerminal(pane: Pane, pty: InheritedPty | undefined): void {
    const { journal, screens } = this.server.recovery;
    const { session, panes } = this.runtime;
    const isUpgrade = this.takeover.type === "upgrade";
    const memory = screens.memoryFor(pane.uid);
    const { size } = session.headlessClient;
    const leavesScreensOut = this.caution === "no-screens" || this.caution === "plain-panes";
    const kept = leavesScreensOut ? undefined : journal.get(screenKey(pane.uid));
    const { rules } = pane;
    const historyLimit = rules?.historyLimit ?? session.config.options.scroll_buffer_size;
    // An upgrade's snapshots are whole, and its dry run has read them.
    const { snapshot, losses } =
      isUpgrade && kept ? { snapshot: kept, losses: [] } : recoverScreen(kept, { memory, size, historyLimit, rules });
    const terminal = panes.createTerminal(pane, size, memory, snapshot);
    const { terminal: emulator } = terminal.screen;
    if (losses.length > 0) emulator.stamp = ++session.mark;
    showLosses(emulator, losses);
    if (!pty) return;
    pane.held = undefined;
    panes.adopt(terminal, pty);
    const unread = isUpgrade ? journal.get(inputKey(pane.uid)) : undefined;
    if (unread?.length) terminal.write(unread);
  }
}
