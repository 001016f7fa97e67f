import { eventually } from "./eventually.ts";
import { EXECUTABLE } from "./home.ts";
import { SESSION_NAME, type Session } from "./session.ts";

export type Item = Record<string, unknown>;

/** A command that goes on running, and what it has printed so far. */
export class Reader implements AsyncDisposable {
  readonly child: Bun.Subprocess<"ignore", "pipe", "pipe">;
  /** Its exit status, once all that it printed has been read. */
  readonly status: Promise<number>;
  #text = "";

  constructor(mux: Session, ...args: string[]) {
    this.child = Bun.spawn([EXECUTABLE, "--session", SESSION_NAME, ...args], { env: mux.home.env, stderr: "pipe" });
    this.status = this.#read();
  }

  get lines(): string[] {
    return this.#text.split("\n").slice(0, -1);
  }

  get items(): Item[] {
    return this.lines.map((line) => JSON.parse(line));
  }

  /** Waits for an item that has these values. */
  sees(wanted: Item): Promise<Item> {
    const matches = (item: Item): boolean => Object.entries(wanted).every(([key, value]) => item[key] === value);
    return eventually(() => {
      const found = this.items.find(matches);
      if (found) return found;
      throw new Error(`No ${JSON.stringify(wanted)} came after:\n${this.#text.slice(-2000)}`);
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.kill("SIGKILL");
    await this.status;
  }

  async #read(): Promise<number> {
    for await (const text of this.child.stdout.pipeThrough(new TextDecoderStream())) this.#text += text;
    return this.child.exited;
  }
}

/** Opens a pane that runs a shell script, and returns its id. */
export async function runScript(mux: Session, script: string, ...flags: string[]): Promise<string> {
  return (await mux.action("new-pane", ...flags, "--", "sh", "-c", script)).trim();
}

/** Types a line into a pane, and returns the mark from just before it. */
export async function sendLine(mux: Session, pane: string, line = ""): Promise<string> {
  return `${JSON.parse(await mux.action("write-chars", "--json", "-p", pane, `${line}\n`)).mark}`;
}
