import type { PipeMessage } from "../../session/host.ts";

const MAX_LETTERS = 5000;
const MAX_PIPED_CHARACTERS = 16 * 1024 * 1024;

export type Letter =
  | { kind: "event"; name: string; payload: unknown }
  /** `done` is called when it has been taken and drawn, or never will be. */
  | { kind: "pipe"; message: PipeMessage; done(): void };

function sizeOf(letter: Letter): number {
  return letter.kind === "pipe" ? (letter.message.payload?.length ?? 0) : 0;
}

/** What waits for a plugin while it loads, asks for permissions or is busy. */
export class Inbox {
  private letters: Letter[] = [];
  private readonly states = new Map<string, unknown>();
  private characters = 0;

  get isEmpty(): boolean {
    return this.letters.length + this.states.size === 0;
  }

  /** It takes the place of one of its name that is still waiting. */
  addState(name: string, payload: unknown): void {
    this.states.set(name, payload);
  }

  /** Returns false if there is no room. */
  add(letter: Letter): boolean {
    if (this.letters.length >= MAX_LETTERS || this.characters + sizeOf(letter) > MAX_PIPED_CHARACTERS) return false;
    this.characters += sizeOf(letter);
    this.letters.push(letter);
    return true;
  }

  /** States go first, so that a key or a message that came during loading finds the plugin knowing the session. */
  take(): Letter | undefined {
    const [state] = this.states;
    if (state) {
      this.states.delete(state[0]);
      return { kind: "event", name: state[0], payload: state[1] };
    }
    const letter = this.letters.shift();
    if (letter) this.characters -= sizeOf(letter);
    return letter;
  }

  clear(): void {
    for (const letter of this.letters) if (letter.kind === "pipe") letter.done();
    this.letters = [];
    this.states.clear();
    this.characters = 0;
  }
}
