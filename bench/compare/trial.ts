import { cpSync, existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { PrivateHome } from "../support/private-home.ts";
import { cpuUse, type RunningProcess } from "../support/processes.ts";
import { PtyProgram } from "../support/pty-program.ts";
import { answerMarker, promptMarker, promptSetting } from "./markers.ts";
import { type Controls, controlsOf, type Program } from "./programs.ts";

export const WINDOW = { columns: 200, rows: 50 };
const TIMEOUT_MS = 60_000;
const POLL_MS = 120;
/** A program that uses less of a core than this, and prints nothing, has finished its work. */
const IDLE_CPU_SHARE = 0.1;

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

async function until(awaited: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = performance.now() + TIMEOUT_MS; !(await holds()); await Bun.sleep(1)) {
    if (performance.now() > end) throw new Error(`Gave up waiting for ${awaited}.`);
  }
}

/** One session of one program, in a home of its own, with this process as its terminal. */
export class Trial implements AsyncDisposable {
  readonly home: PrivateHome = new PrivateHome();
  readonly controls: Controls;
  private readonly executable: string;
  private readonly terminals: PtyProgram[] = [];
  private commandsTyped = 0;

  /** With `used`, a home in which the program has run, it starts with the caches that it left there. */
  constructor(program: Program, used?: PrivateHome) {
    this.executable = program.executable;
    this.controls = controlsOf(program, this.home, basename(this.home.path));
    this.home.spawnOptions.env.PS1 = `${this.prompt} `;
    const cache = used && join(used.path, ".cache");
    if (cache && existsSync(cache)) cpSync(cache, join(this.home.path, ".cache"), { recursive: true });
  }

  get terminal(): PtyProgram {
    return this.terminals.at(-1)!;
  }

  /** The prompt that the shell shows, or will show when its command ends. */
  get prompt(): string {
    return promptMarker(this.commandsTyped);
  }

  /** Runs a client in a new terminal, and returns the milliseconds until it shows the prompt. */
  async open(words: string[] = this.controls.start): Promise<number> {
    const start = performance.now();
    this.terminals.push(new PtyProgram([this.executable, ...words], this.home.spawnOptions, WINDOW));
    const shown = await this.terminal.waitFor(this.prompt);
    await this.waitUntilIdle();
    return shown - start;
  }

  async detach(): Promise<void> {
    for (const key of this.controls.detachKeys) {
      this.terminal.type(key);
      await Bun.sleep(POLL_MS);
    }
    await until("the client to detach", () => !this.terminal.isRunning);
    await this.waitUntilIdle();
  }

  /** Runs the program outside any terminal, and returns what it printed. */
  async call(words: string[]): Promise<string> {
    const options = { ...this.home.spawnOptions, stdout: "pipe", stderr: "pipe", timeout: TIMEOUT_MS } as const;
    const child = Bun.spawn([this.executable, ...words], options);
    const [status, output] = await Promise.all([child.exited, child.stdout.text()]);
    if (status !== 0) throw new Error(`A command failed with status ${status}: ${(await child.stderr.text()).trim()}`);
    return output;
  }

  /** Types a command at the prompt, all but its Enter. */
  async type(command: string): Promise<void> {
    this.commandsTyped++;
    this.terminal.type(`${promptSetting(this.prompt)}; ${command}`);
    await this.waitUntilIdle();
  }

  /** The milliseconds from a key to the next prompt. */
  timeToPrompt(key: string): Promise<number> {
    return this.terminal.timeUntil(this.prompt, () => this.terminal.type(key));
  }

  /** Has the shell print the text, and returns the milliseconds from Enter to the next prompt. */
  async print(text: string): Promise<number> {
    await this.type(`cat ${this.home.write("output", text)}`);
    return this.timeToPrompt("\r");
  }

  async startProbe(answering: "keys" | "resizes"): Promise<void> {
    const probe = [process.execPath, join(import.meta.dir, "probe.ts"), answering].map(quoted).join(" ");
    // Through a file, since what is typed at the prompt should not depend on where the project is.
    await this.type(`sh ${this.home.write("probe", `exec ${probe}`)}`);
    await this.terminal.timeUntil(answerMarker(0), () => this.terminal.type("\r"));
  }

  /** The multiplexer's own processes, and the shells of its panes. Programs that the shells run are left out. */
  listProcesses(): { own: number[]; shells: number[] } {
    const all = new Map(this.home.processes().map((found) => [found.pid, found]));
    const shell = realpathSync("/bin/sh");
    const isInPane = (found: RunningProcess | undefined): boolean =>
      found !== undefined && (found.executable === shell || isInPane(all.get(found.parent)));
    const [own, shells]: [number[], number[]] = [[], []];
    for (const found of all.values()) {
      if (!isInPane(found)) own.push(found.pid);
      else if (!isInPane(all.get(found.parent))) shells.push(found.pid);
    }
    return { own, shells };
  }

  async waitForShells(count: number): Promise<void> {
    await until(`${count} shells`, async () => {
      await this.waitUntilIdle();
      return this.listProcesses().shells.length >= count;
    });
  }

  /**
   * Waits until the multiplexer has nothing left to do, so that earlier work does not count in the next measurement.
   */
  async waitUntilIdle(): Promise<void> {
    const { own } = this.listProcesses();
    await until("the program to come to rest", async () => {
      const [before, received] = [cpuUse(own).milliseconds, this.terminal.received];
      await Bun.sleep(POLL_MS);
      return cpuUse(own).milliseconds - before < POLL_MS * IDLE_CPU_SHARE && this.terminal.received === received;
    });
  }

  /** Ends every process, and keeps the home. */
  async stop(): Promise<void> {
    this.home.endProcesses();
    for (const terminal of this.terminals.splice(0)) await terminal[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
    this.home.clear();
  }
}
