// The running side of a move between two sessions of a server. session/panes/transfer.ts changes their state.

import { failed, type UserError } from "../base/errors.ts";
import { attempt } from "../base/eventual.ts";
import { within } from "../base/timeout.ts";
import { hasEnded } from "../directory/all-sessions/members.ts";
import { ANSWER_TIMEOUT_MS } from "../directory/asking.ts";
import type { Directory } from "../directory/directory.ts";
import { notRunning } from "../directory/refusals.ts";
import { describeSession } from "../directory/sessions.ts";
import { createClient } from "../directory/sources.ts";
import type { FileWorkers } from "../os/files/file-workers.ts";
import { afterOn } from "../os/loop/after.ts";
import type { Loop } from "../os/loop/loop.ts";
import type { AgentInfo } from "../protocol/agents.ts";
import type { SwitchTarget } from "../protocol/messages.ts";
import { markChanged } from "../session/changes.ts";
import { isPlugin } from "../session/lookup.ts";
import { reconcile } from "../session/reconcile.ts";
import type { Client, Pane, PeerPort, Session, Transfer } from "../session/state.ts";
import { shareLinks } from "../storage/links.ts";
import { socketPaths, stateFolder } from "../storage/paths.ts";
import type { AttachedClient } from "./clients/attached-client.ts";
import type { Nesting } from "./nesting/nesting.ts";
import type { PaneRuntime } from "./panes/pane-runtime.ts";
import type { SessionRecovery } from "./recovery/session-recovery.ts";
import type { Saver } from "./saving/saver.ts";

export interface PeerServices {
  readonly server: { find(name: string): PeerServices | undefined; readonly directory: Pick<Directory, "readLive"> };
  readonly session: Session;
  readonly loop: Loop;
  readonly files: FileWorkers;
  readonly panes: PaneRuntime;
  readonly attachments: Iterable<AttachedClient>;
  readonly recovery: Pick<SessionRecovery, "gained" | "commit">;
  readonly saver: Pick<Saver, "panesMoved">;
  readonly nesting: Pick<Nesting, "adopt">;
  attachmentOf(client: Client): AttachedClient | undefined;
  tell(client: Client, error: unknown): void;
  explain(error: unknown): unknown;
  end(heir?: SwitchTarget): void;
}

function destinationOf({ target, tab, pane }: Transfer): SwitchTarget {
  return { name: target.name, tabPosition: target.tabs.indexOf(tab) + 1 || undefined, paneId: pane?.id };
}

export class Peers implements PeerPort {
  constructor(private readonly runtime: PeerServices) {}

  find(name: string): Session | undefined {
    return this.runtime.server.find(name)?.session;
  }

  async whyNotFound(name: string): Promise<UserError> {
    await this.runtime.session.files.ownFoldersAnswer();
    if (!(await describeSession(name, afterOn(this.runtime.loop)))) return notRunning(name);
    return failed(
      `Session "${name}" runs in another server, so nothing can move to it.`,
      "A session has a server of its own if it was started in a sandbox, by another version, or with other groups, priority, hard limits or TZ.",
    );
  }

  async listAgents(): Promise<AgentInfo[]> {
    const { server, session } = this.runtime;
    const { live, isComplete } = await server.directory.readLive(ANSWER_TIMEOUT_MS);
    if (!isComplete) throw failed("A session does not answer, so its agents are not known.");
    // A session of the first release knows no agents, and its panes lack the key.
    const others = live.filter(({ name, panes }) => name !== session.name && panes.every((pane) => "agent" in pane));
    return (await Promise.all(others.map(({ name }) => this.agentsOf(name)))).flat();
  }

  isAttachedFrom(target: Session, pane: Pane): boolean {
    return [...this.runtimeOf(target).attachments].some(({ env }) => env.GIRIH_PANE_UID === pane.uid);
  }

  handOver(transfer: Transfer, closeGap: () => void): void {
    const { runtime } = this;
    const { session: source } = runtime;
    const { target, panes } = transfer;
    const receiver = this.runtimeOf(target);
    const resumes = [...panes].map(([before, pane]) => {
      source.events.emit({ type: "pane_closed", pane: before, movedTo: { session: target.name, pane_id: pane.id } });
      target.events.emit({ type: "pane_arriving", pane, movedFrom: { session: source.name, pane_id: before.id } });
      receiver.recovery.gained(pane);
      return runtime.panes.giveTo(receiver.panes, before, pane);
    });
    closeGap();
    markChanged(source);
    markChanged(target);
    // A plugin belongs to its session, and starts afresh. Whether it is a bar decides how large the terminals are.
    for (const pane of panes.values()) if (isPlugin(pane)) receiver.panes.start(pane);
    for (const pane of panes.values()) receiver.nesting.adopt(pane);
    // This parses output that was held back, which may end a pane, so both sessions have to be whole by now.
    for (const resume of resumes) resume();
    reconcile(target);
    for (const { saver } of [runtime, receiver]) saver.panesMoved();
    // The folder is the one that an ending session asks for, so this comes before the source removes its links.
    runtime.files.run(stateFolder(), shareLinks, source.name, target.name).catch((error) => runtime.explain(error));
    if (source.tabs.length > 0) return;
    // The keeper lets an ending session's PTYs go at once, so it must hold them for the target first.
    runtime.recovery.commit();
    runtime.end(destinationOf(transfer));
  }

  follow(client: Client, transfer: Transfer): void {
    const { runtime } = this;
    reconcile(runtime.session);
    attempt(
      () => runtime.attachmentOf(client)?.switchTo(destinationOf(transfer)),
      (error) => runtime.tell(client, error),
    );
  }

  private async agentsOf(name: string): Promise<AgentInfo[]> {
    const { session, loop } = this.runtime;
    const sockets = { after: afterOn(loop), foldersAnswer: () => session.files.ownFoldersAnswer() };
    const call = new AbortController();
    try {
      const client = createClient(name, () => socketPaths(name), sockets, call.signal);
      const agents = await within(client.request({ name: "agent-list" }), ANSWER_TIMEOUT_MS, sockets.after);
      if (!agents) throw failed(`Session "${name}" does not answer, so its agents are not known.`);
      return agents as AgentInfo[];
    } catch (error) {
      if (hasEnded(error)) return [];
      throw error;
    } finally {
      call.abort();
    }
  }

  private runtimeOf({ name }: Session): PeerServices {
    return this.runtime.server.find(name)!;
  }
}
