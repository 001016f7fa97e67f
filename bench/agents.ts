/**
 * Measures what it costs to follow the states of many agents that all stream at once, and how soon a change shows.
 *
 *   bun bench/agents.ts [--executable dist/girih] [--agents 50] [--seconds 10]
 *
 * Each pane runs `sleep` under an agent's name, and this script draws that agent's screen on the pane's terminal. The
 * cost of detection is the server's time less what it takes when the agent is declared with no rules.
 */
import { closeSync, constants, mkdirSync, openSync, symlinkSync, writeSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { PaneInfo, SessionInfo } from "../src/protocol/info.ts";
import { clearHomesOnExit } from "./support/private-home.ts";
import { cpuUse, terminalOf } from "./support/processes.ts";
import { PtyProgram } from "./support/pty-program.ts";
import { Sandbox } from "./support/sandbox.ts";
import { percentile } from "./support/statistics.ts";

const SESSIONS = 5;
const [COLUMNS, ROWS] = [120, 38];
const FRAME_MS = 50;
const RULE = "─".repeat(COLUMNS);
const FOOTERS = { working: "  esc to interrupt", idle: "  ? for shortcuts" };
const DIALOG = `\x1b[${ROWS - 3}H\x1b[J${RULE}\r\n Do you want to proceed?\r\n ❯ 1. Yes\r\n   2. No\x1b[A`;
/** The sidebar's marks, which are on the screen only while an agent needs the user. */
const MARKS = { blocked: "▲", done: "✓" };
const CHANGES = 20;

/** Adds a line to the answer, and draws Claude Code's input box under it with the cursor inside. */
function frame(count: number, state: keyof typeof FOOTERS): string {
  const line = `  ${count} ${"and the answer goes on ".repeat(4)}`;
  return `\x1b[?2026h\x1b[${ROWS - 3}H\x1b[J${line}\r\n${RULE}\r\n❯ \r\n${RULE}\r\n${FOOTERS[state]}\x1b[2A\x1b[3G\x1b[?2026l`;
}

/** Agents in tabs of their own, across several sessions, that stream until they are disposed of. */
class Fleet implements AsyncDisposable {
  readonly sandbox: Sandbox;
  private readonly terminals: number[];
  /** The terminal that is not streaming just now. */
  private paused: number | undefined;
  private readonly timer: ReturnType<typeof setInterval>;

  constructor(executable: string, count: number, declaration: string) {
    const sandbox = new Sandbox(executable);
    this.sandbox = sandbox;
    mkdirSync(join(sandbox.path, ".config/girih"), { recursive: true });
    sandbox.write(".config/girih/agents.kdl", declaration);
    symlinkSync(Bun.which("sleep")!, join(sandbox.path, "claude"));
    const tab = `tab { pane borderless=true command="${sandbox.path}/claude" { args "3600"; }; }`;
    const layout = `layout {\n${`${tab}\n`.repeat(count / SESSIONS)}}`;
    for (let index = 0; index < SESSIONS; index++)
      sandbox.run("--layout-string", layout, "attach", "-b", `s${index}`, "--size", `${COLUMNS}x${ROWS}`);
    this.terminals = this.panes().map(({ pid }) => {
      // A launcher takes its terminal a moment after it has been started.
      while (!terminalOf(pid!).startsWith("/dev/pts/")) Bun.sleepSync(5);
      return openSync(terminalOf(pid!), constants.O_WRONLY | constants.O_NOCTTY);
    });
    for (const terminal of this.terminals) writeSync(terminal, `\x1b[?2004h${frame(0, "idle")}`);
    // They wait for a prompt first, since an agent's first idle takes longer to be believed.
    Bun.sleepSync(1000);
    let frames = 0;
    // Real agents are not in step, so each turn of the timer draws a fifth of them.
    this.timer = setInterval(() => {
      frames++;
      for (const [index, terminal] of this.terminals.entries())
        if (index % 5 === frames % 5 && terminal !== this.paused) writeSync(terminal, frame(frames, "working"));
    }, FRAME_MS / 5);
  }

  panes(): PaneInfo[] {
    return JSON.parse(this.sandbox.run("action", "list-panes", "--all-sessions", "--json"));
  }

  /** The share of one core that the server takes, in percent. */
  async load(seconds: number): Promise<number> {
    const [session] = JSON.parse(this.sandbox.run("list-sessions", "--json")) as SessionInfo[];
    const used = (): number => cpuUse([session!.server_pid!]).milliseconds;
    await Bun.sleep(3000);
    const before = used();
    await Bun.sleep(seconds * 1000);
    return (used() - before) / seconds / 10;
  }

  /** How long the sidebar takes to show that an agent of another session has stopped, for each of several. */
  async timeChanges(): Promise<Record<keyof typeof MARKS, number[]>> {
    const { executable, spawnOptions } = this.sandbox;
    // Another time zone gives the client's session another server, from which the way is longest.
    const elsewhere = { ...spawnOptions, env: { ...spawnOptions.env, TZ: "Asia/Tokyo", PS1: "λ" } };
    await using client = new PtyProgram([executable, "-s", "viewer"], elsewhere, { columns: 160, rows: 130 });
    await client.waitFor("λ");
    await client.timeUntil("●", () => client.type("\x1bs"));
    const times = { blocked: [] as number[], done: [] as number[] };
    for (let change = 0; change < 2 * CHANGES; change++) {
      const need = change % 2 === 0 ? "blocked" : "done";
      const terminal = this.terminals.at(-1 - (change % SESSIONS))!;
      await Bun.sleep(400 + 100 * Math.random());
      this.paused = terminal;
      const screen = need === "blocked" ? DIALOG : frame(0, "idle");
      times[need].push(await client.timeUntil(MARKS[need], () => writeSync(terminal, screen)));
      this.paused = undefined;
    }
    return times;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.timer);
    this.terminals.forEach(closeSync);
    await this.sandbox[Symbol.asyncDispose]();
  }
}

const { values: flags } = parseArgs({
  options: {
    executable: { type: "string", default: join(import.meta.dir, "../dist/girih") },
    agents: { type: "string", default: "50" },
    seconds: { type: "string", default: "10" },
  },
});
const [count, seconds] = [Number(flags.agents), Number(flags.seconds)];
clearHomesOnExit();

async function loadOf(fleet: Fleet, state: string): Promise<number> {
  const load = await fleet.load(seconds);
  const wrong = fleet.panes().filter((pane) => pane.state !== state);
  if (wrong.length > 0) throw new Error(`${wrong.length} agents are ${wrong[0]!.state}, not ${state}.`);
  return load;
}

async function bareLoad(): Promise<number> {
  await using fleet = new Fleet(flags.executable, count, 'agent "claude" { replace true; }');
  return await loadOf(fleet, "unknown");
}

const bare = await bareLoad();
await using fleet = new Fleet(flags.executable, count, "");
const whole = await loadOf(fleet, "working");
console.log(`${count} agents, each drawing ${1000 / FRAME_MS} frames a second`);
console.log(`  the server, % of a core: ${whole.toFixed(2)}, of which the rules take ${(whole - bare).toFixed(2)}`);
for (const [need, times] of Object.entries(await fleet.timeChanges()))
  console.log(
    `  ${need} in the sidebar, ms: median ${percentile(times, 50).toFixed(0)}, worst ${Math.max(...times).toFixed(0)}`,
  );
