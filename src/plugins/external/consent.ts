import { markChanged } from "../../session/changes.ts";
import { hidePane, isInBackground, returnToBackground, showPane } from "../../session/panes/background.ts";
import type { Pane } from "../../session/state.ts";
import type { Permission } from "../api/permissions.ts";
import type { Seat } from "../host/seat.ts";
import { grantsFile, readGranted, writeGranted } from "./grants.ts";

/** Those of a session's running instances, since one answer serves a plugin in all its tabs and for all clients. */
const sessionConsents = (): Set<Consent> => new Set();
/** For a pane that was shown only to ask, how to put it out of sight again. */
const shownToAsk = (): WeakMap<Pane, typeof hidePane> => new WeakMap();

/** What one instance of an outside plugin may do, and the question that it is asking the user. */
export class Consent {
  asked: readonly Permission[] | undefined;
  hasEverAsked = false;
  private granted: readonly Permission[] = [];
  private answers = 0;
  private readonly all: Set<Consent>;
  private readonly shownToAsk: WeakMap<Pane, typeof hidePane>;

  constructor(
    private readonly seat: Seat,
    readonly key: string,
    /** With the answer to this instance's own question, if that is what changed. */
    private readonly changed: (isGranted: boolean | undefined) => void,
  ) {
    this.all = seat.sessionLocals.get(sessionConsents);
    this.shownToAsk = seat.sessionLocals.get(shownToAsk);
    this.all.add(this);
  }

  /** The question has taken the focus from whatever the user was doing. */
  get hasInterrupted(): boolean {
    return this.shownToAsk.has(this.seat.pane);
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
    const { pane, client, services } = this.seat;
    if (!pane.hidden && !isInBackground(pane)) return;
    this.shownToAsk.set(pane, isInBackground(pane) ? returnToBackground : hidePane);
    showPane(services.session, client, pane, { floating: true, focus: true });
    markChanged(services.session);
  }

  /** Answers a question that was put for a plugin that does not ask. A yes adds to what it has, and a no ends them. */
  answerForIt(lacking: readonly Permission[], isYes: boolean): void {
    if (isYes) this.answer([...this.granted, ...lacking], true);
    else this.hasEverAsked = true;
    this.changed(undefined);
  }

  /** The answer replaces the earlier set. It holds for this session even if it cannot be stored. */
  answer(asked: readonly Permission[], isYes: boolean): void {
    const granted = isYes ? asked : [];
    const { services, client } = this.seat;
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

  /** An answer that is given during the reading stands. */
  async readStored(): Promise<void> {
    const { answers } = this;
    const sibling = this.all.values().find((other) => other !== this && other.key === this.key);
    try {
      const stored = await this.seat.services.files.run(grantsFile(), readGranted, this.key);
      if (answers === this.answers) this.granted = stored;
    } catch (error) {
      this.granted = sibling?.granted ?? this.granted;
      this.seat.services.tell(this.seat.client, error);
    }
  }

  private conclude(isGranted: boolean): void {
    const { pane, services } = this.seat;
    const dismiss = this.asked && this.shownToAsk.get(pane);
    this.asked = undefined;
    this.changed(isGranted);
    if (!dismiss) return;
    this.shownToAsk.delete(pane);
    dismiss(services.session, pane);
    markChanged(services.session);
  }
}
