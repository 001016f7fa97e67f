import { markChanged } from "../../session/changes.ts";
import { hidePane, isInBackground, returnToBackground, showPane } from "../../session/panes/background.ts";
import type { Pane } from "../../session/state.ts";
import type { Permission } from "../api/permissions.ts";
import type { InstanceHandle } from "../host/instance-handle.ts";
import { grantsFile, readGranted, writeGranted } from "./grants.ts";

/** Those of a session's running instances, since one answer serves a plugin in all its tabs and for all clients. */
const sessionConsents = (): Set<Consent> => new Set();
/** For a pane that was shown only to ask, how to put it out of sight again. */
const shownToAsk = (): WeakMap<Pane, typeof hidePane> => new WeakMap();

/** What one instance of an external plugin may do, and the question that it is asking the user. */
export class Consent {
  asked: readonly Permission[] | undefined;
  hasEverAsked = false;
  private granted: readonly Permission[] = [];
  private answers = 0;
  private readonly all: Set<Consent>;
  private readonly shownToAsk: WeakMap<Pane, typeof hidePane>;

  constructor(
    private readonly handle: InstanceHandle,
    readonly key: string,
    /** With the answer to this instance's own question, if that is what changed. */
    private readonly changed: (isGranted: boolean | undefined) => void,
  ) {
    this.all = handle.sessionLocals.get(sessionConsents);
    this.shownToAsk = handle.sessionLocals.get(shownToAsk);
    this.all.add(this);
  }

  /** The question has taken the focus from whatever the user was doing. */
  get hasInterrupted(): boolean {
    return this.shownToAsk.has(this.handle.pane);
  }

  holds(permission: Permission): boolean {
    return this.granted.includes(permission);
  }

  request(permissions: readonly Permission[]): void {
    // Asking would bring back the pane of a plugin that has been closed.
    if (!this.all.has(this)) return;
    this.hasEverAsked = true;
    const wanted = [...new Set([...(this.asked ?? []), ...permissions])];
    if (this.covers(wanted)) {
      this.conclude(true);
      return;
    }
    this.asked = wanted;
    // They may have been given in another session since the plugin started.
    void this.readStored().then(
      () => this.all.has(this) && this.asked && this.covers(this.asked) && this.conclude(true),
    );
    this.changed(undefined);
    const { pane, client, services } = this.handle;
    if (!pane.hidden && !isInBackground(pane)) return;
    this.shownToAsk.set(pane, isInBackground(pane) ? returnToBackground : hidePane);
    showPane(services.session, client, pane, { floating: true, focus: true });
    markChanged(services.session);
  }

  /** Answers the prompt shown for a plugin that never asks. Yes adds to its permissions, and no stops the prompts. */
  answerForIt(lacking: readonly Permission[], isYes: boolean): void {
    if (isYes) this.answer([...this.granted, ...lacking], true);
    else this.hasEverAsked = true;
    this.changed(undefined);
  }

  /** The answer replaces the earlier set. It holds for this session even if it cannot be stored. */
  answer(asked: readonly Permission[], isYes: boolean): void {
    const granted = isYes ? asked : [];
    const { services, client } = this.handle;
    services.files.run(grantsFile(), writeGranted, this.key, granted).catch((error) => services.tell(client, error));
    for (const other of this.all) {
      if (other.key !== this.key) continue;
      other.granted = granted;
      other.answers++;
      if (other.asked && (!isYes || other.covers(other.asked))) other.conclude(isYes);
      else other.changed(undefined);
    }
  }

  close(): void {
    this.all.delete(this);
  }

  private covers(permissions: readonly Permission[]): boolean {
    return permissions.every((permission) => this.holds(permission));
  }

  /** Reads the stored permissions. An answer that the user gives meanwhile wins over them. */
  async readStored(): Promise<void> {
    const { answers } = this;
    const sibling = this.all.values().find((other) => other !== this && other.key === this.key);
    try {
      const stored = await this.handle.services.files.run(grantsFile(), readGranted, this.key);
      if (answers === this.answers) this.granted = stored;
    } catch (error) {
      this.granted = sibling?.granted ?? this.granted;
      this.handle.services.tell(this.handle.client, error);
    }
  }

  private conclude(isGranted: boolean): void {
    const { pane, services } = this.handle;
    const dismiss = this.asked && this.shownToAsk.get(pane);
    this.asked = undefined;
    this.changed(isGranted);
    if (!dismiss) return;
    this.shownToAsk.delete(pane);
    dismiss(services.session, pane);
    markChanged(services.session);
  }
}
