import type { PipeMessage } from "../../session/ports.ts";

const MAX_ITEMS = 5000;
/** The limit on queued bytes and characters. It has room for the largest output of a few programs. */
const MAX_SIZE = 64 * 1024 * 1024;
/** After this many states another item gets a turn, so a plugin that keeps changing a state still gets its keys. */
const MAX_STATES_IN_A_ROW = 32;

export type InboxItem =
  | { kind: "event"; name: string; payload: unknown }
  /** `done` is called when it has been taken and drawn, or never will be. */
  | { kind: "pipe"; message: PipeMessage; done(): void };

function sizeOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  if (typeof value !== "object" || value === null) return 1;
  return Object.entries(value).reduce((sum, [name, member]) => sum + name.length + sizeOf(member), 0);
}

/** The queue of events and messages for a plugin that is loading, asking for permissions or busy. */
export class Inbox {
  private items: { item: InboxItem; size: number }[] = [];
  private readonly states = new Map<string, unknown>();
  private size = 0;
  private statesInARow = 0;

  get isEmpty(): boolean {
    return this.items.length + this.states.size === 0;
  }

  /** A state replaces a queued one of the same name. */
  addState(name: string, payload: unknown): void {
    this.states.set(name, payload);
  }

  /** Returns false if there is no room. */
  add(item: InboxItem): boolean {
    const size = sizeOf(item);
    if (this.items.length >= MAX_ITEMS || this.size + size > MAX_SIZE) return false;
    this.size += size;
    this.items.push({ item, size });
    return true;
  }

  /** States go first, so that a key or a message that came during loading finds the plugin knowing the session. */
  take(): InboxItem | undefined {
    const [state] = this.states;
    if (state && (this.items.length === 0 || this.statesInARow++ < MAX_STATES_IN_A_ROW)) {
      this.states.delete(state[0]);
      return { kind: "event", name: state[0], payload: state[1] };
    }
    const first = this.items.shift();
    this.size -= first?.size ?? 0;
    this.statesInARow = 0;
    return first?.item;
  }

  clear(): void {
    for (const { item } of this.items) if (item.kind === "pipe") item.done();
    this.items = [];
    this.states.clear();
    this.size = 0;
  }
}
