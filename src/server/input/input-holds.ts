import type { Loop } from "../../os/loop/loop.ts";
import type { Client } from "../../session/state.ts";

/** Enough for a disk that works. After this, a client's keys no longer wait for its last action. */
const HOLD_LIMIT_MS = 500;
/** For an action that writes out a history, which is slow although nothing is wrong. */
export const LONG_HOLD_LIMIT_MS = 30_000;

/**
 * Keeps what a client does in order while one of its actions waits, as for a layout to be read. The rest of the key's
 * actions, and what is typed meanwhile, then reach the tab that it opens.
 */
export class InputHolds {
  private readonly held = new Map<Client, { count: number; waiting: (() => void)[] }>();

  constructor(private readonly loop: Loop) {}

  /** Holds the client's input until the action has ended, and then runs `next` ahead of it. */
  hold(client: Client, action: Promise<unknown>, next?: () => void, limitMs: number = HOLD_LIMIT_MS): void {
    const hold = this.held.getOrInsert(client, { count: 0, waiting: [] });
    hold.count++;
    if (next) hold.waiting.push(next);
    let isReleased = false;
    const release = (): void => {
      if (isReleased) return;
      isReleased = true;
      if (--hold.count > 0) return;
      this.held.delete(client);
      // A step may start a hold of its own, which then takes the others.
      for (const step of hold.waiting) if (!this.defer(client, step)) step();
    };
    const limit = this.loop.timer(release);
    limit.setIn(limitMs);
    // Released by a timer, so that the action's own continuations run first. They may hold the input again.
    const releaseSoon = (): void => limit.setIn(0);
    action.then(releaseSoon, releaseSoon);
  }

  /** Runs at once all that is waiting, for a client that has gone on to another session. */
  flush(client: Client): void {
    const waiting = this.held.get(client)?.waiting.splice(0) ?? [];
    this.held.delete(client);
    for (const step of waiting) step();
  }

  isHeld(client: Client): boolean {
    return this.held.has(client);
  }

  /** Returns false, and does nothing, if the client's input is not held. */
  defer(client: Client, step: () => void): boolean {
    return this.held.get(client)?.waiting.push(step) !== undefined;
  }
}
