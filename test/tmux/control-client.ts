import { eventually } from "../support/index.ts";
import type { Tmux } from "../support/tmux.ts";

/** The tag has the home end the server that the client starts. */
export const environmentOf = ({ home, env }: Tmux) => ({ ...home.env, ...env, TEST_HOME_TAG: home.path });

/** `tmux -C`, and what it has printed so far. */
export class Control {
  readonly child: Bun.Subprocess<"pipe", "pipe", "inherit">;
  /** Its exit status, once all that it printed has been read. */
  readonly status: Promise<number>;
  #text = "";

  constructor(tmux: Tmux, ...args: string[]) {
    const env = environmentOf(tmux);
    this.child = Bun.spawn([tmux.executable, "-C", ...args], { env, cwd: tmux.home.path, stdin: "pipe" });
    this.status = this.#read();
  }

  /** Guards lose their time and number. */
  get lines(): string[] {
    return this.#text
      .split("\n")
      .slice(0, -1)
      .map((line) => line.replace(/^(%begin|%end|%error) \d+ \d+/, "$1"));
  }

  outputOf(pane: string): string {
    const head = new RegExp(`^%(output ${pane}|extended-output ${pane} \\d+ :) `);
    return this.lines.flatMap((line) => (head.test(line) ? line.replace(head, "") : [])).join("");
  }

  send(line: string): void {
    this.child.stdin.write(`${line}\n`);
    this.child.stdin.flush();
  }

  sees(wanted: string | RegExp, from = 0): Promise<string> {
    const matches = (line: string) => (typeof wanted === "string" ? line === wanted : wanted.test(line));
    return eventually(() => {
      const found = this.lines.slice(from).find(matches);
      if (found !== undefined) return found;
      throw new Error(`No ${wanted} came after:\n${this.#text.slice(-2000)}`);
    });
  }

  /** Runs one command, and gives the lines of its reply, with its last guard. */
  async ask(line: string): Promise<string[]> {
    const from = this.lines.length;
    this.send(line);
    const end = await this.sees(/^%(end|error) 1$/, from);
    const { lines } = this;
    return lines.slice(lines.indexOf("%begin 1", from) + 1, lines.indexOf(end, from) + 1);
  }

  async #read(): Promise<number> {
    for await (const text of this.child.stdout.pipeThrough(new TextDecoderStream())) this.#text += text;
    return this.child.exited;
  }
}

export async function startControl(tmux: Tmux, ...args: string[]): Promise<Control> {
  const control = new Control(tmux, ...args);
  await control.sees(/^%session-changed /);
  return control;
}
