import type { PipeMessage } from "../../session/ports.ts";

const MAX_LETTERS = 5000;
/** Of bytes and characters together. It is room for the largest output of a few programs. */
const MAX_SIZE = 64 * 1024 * 1024;
/** More than there are kinds of state. A plugin that changes one each time it is told must still get its keys. */
const MAX_STATES_IN_A_ROW = 32;

export type Letter =
  | { kind: "event"; name: string; payload: unknown }
  /** `done` is called when it has been taken and drawn, or never will be. */
  | { kind: "pipe"; message: PipeMessage; done(): void };

function sizeOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  if (typeof value !== "object" || value === null) return 1;
  return Object.entries(value).reduce((sum, [name, member]) => sum + name.length + sizeOf(member), 0);
}

/** What waits for a plugin while it loads, asks for permissions or is busy. */
export class Inbox {
  private letters: { letter: Letter; size: number }[] = [];
  private readonly states = new Map<string, unknown>();
  private size = 0;
  private statesInARow = 0;

  get isEmpty(): boolean {
    return this.letters.length + this.states.size === 0;
  }

  /** It takes the place of one of its name that is still waiting. */
  addState(name: string, payload: unknown): void {
    this.states.set(name, payload);
  }

  /** Returns false if there is no room. */
  add(letter: Letter): boolean {
    const size = sizeOf(letter);
    if (this.letters.length >= MAX_LETTERS || this.size + size > MAX_SIZE) return false;
    this.size += size;
    this.letters.push({ letter, size });
    return true;
  }

  /** States go first, so that a key or a message that came during loading finds the plugin knowing the session. */
  take(): Letter | undefined {
    const [state] = this.states;
    if (state && (this.letters.length === 0 || this.statesInARow++ < MAX_STATES_IN_A_ROW)) {
      this.states.delete(state[0]);
      return { kind: "event", name: state[0], payload: state[1] };
    }
    const first = this.letters.shift();
    this.size -= first?.size ?? 0;
    this.statesInARow = 0;
    return first?.letter;
  }

  clear(): void {
    for (const { letter } of this.letters) if (letter.kind === "pipe") letter.done();
    this.letters = [];
    this.states.clear();
    this.size = 0;
  }
}
