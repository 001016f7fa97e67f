// The running side of a move between two sessions of a server. session/panes/transfer.ts changes their state.

import { failed, type UserError } from "../base/errors.ts";
import { attempt } from "../base/eventual.ts";
import { notRunning } from "../directory/refusals.ts";
import { describeSession } from "../directory/sessions.ts";
import type { FileWorkers } from "../os/files/file-workers.ts";
import { afterOn } from "../os/loop/after.ts";
import type { Loop } from "../os/loop/loop.ts";
import type { SwitchTarget } from "../protocol/messages.ts";
import { markChanged } from "../session/changes.ts";
import { isPlugin } from "../session/lookup.ts";
import { reconcile } from "../session/reconcile.ts";
import type { Client, Pane, PeerPort, Session, Transfer } from "../session/state.ts";
import { shareLinks } from "../storage/links.ts";
import { stateFolder } from "../storage/paths.ts";
import type { AttachedClient } from "./clients/attached-client.ts";
import type { Nesting } from "./nesting/nesting.ts";
import type { PaneRuntime } from "./panes/pane-runtime.ts";
import type { SessionRecovery } from "./recovery/session-recovery.ts";
import type { Saver } from "./saving/saver.ts";

export interface PeerServices {
  readonly server: { find(name: string): PeerServices | undefined };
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

  private runtimeOf({ name }: Session): PeerServices {
    return this.runtime.server.find(name)!;
  }
}
