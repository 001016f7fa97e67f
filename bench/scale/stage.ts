import { readlinkSync } from "node:fs";
import type { ActionCall, Json } from "../../src/protocol/action-call.ts";
import type { SessionInfo } from "../../src/protocol/info.ts";
import type { RpcClient } from "../../src/rpc/client.ts";
import { totalMegabytes } from "../support/memory.ts";
import { cpuUse } from "../support/processes.ts";
import { PtyProgram } from "../support/pty-program.ts";
import { Sandbox } from "../support/sandbox.ts";
import { openChannel } from "../support/session-channel.ts";
import { percentile } from "../support/statistics.ts";

export const SESSION = "scale";
export const WINDOW = { columns: 200, rows: 50 };
/** Typed in turn, so that each changes the screen. */
const KEYS = ["λ", "μ"];
const ECHOES = 40;
const PAUSE_MS = 10;
const FIRST_MARKER = 0x4e00;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function median(runs: number, measure: (run: number) => Promise<number>): Promise<number> {
  const samples: number[] = [];
  for (let run = 0; run < runs; run++) samples.push(await measure(run));
  return percentile(samples, 50);
}

/** A process that has exited has no executable, even before it is reaped. */
function isAlive(pid: number): boolean {
  try {
    return readlinkSync(`/proc/${pid}/exe`) !== "";
  } catch {
    return false;
  }
}

/** A new session, with the clients that a measurement attaches to it. */
export class Stage implements AsyncDisposable {
  readonly sandbox: Sandbox;
  readonly clients: PtyProgram[] = [];
  private channel: RpcClient | undefined;
  private markers = 0;

  constructor(executable: string) {
    this.sandbox = new Sandbox(executable);
  }

  async start(config = ""): Promise<void> {
    const { sandbox } = this;
    const size = `${WINDOW.columns}x${WINDOW.rows}`;
    sandbox.run("--config", sandbox.write("config.kdl", config), "attach", "-b", SESSION, "--size", size);
    this.channel = openChannel(SESSION, sandbox.spawnOptions.env);
    await this.attach();
  }

  async attach(): Promise<void> {
    const client = new PtyProgram([this.sandbox.executable, "attach", SESSION], this.sandbox.spawnOptions, WINDOW);
    this.clients.push(client);
    await client.waitFor(`(${SESSION})`);
  }

  run(name: string, args: ActionCall["args"] = {}): Promise<Json | undefined> {
    return this.channel!.request({ name, args });
  }

  /** The time until every client has seen the end of a command that is typed into the focused shell. */
  timeCommand(command: string): Promise<number> {
    const marker = String.fromCodePoint(FIRST_MARKER + this.markers++);
    // In octal, or the echo of the command would be taken for its end.
    const octal = [...Buffer.from(marker)].map((byte) => `\\${byte.toString(8)}`).join("");
    return timed(() => {
      const seen = this.clients.map((client) => client.waitFor(marker));
      this.clients[0]!.type(`${command}; printf '${octal}\\n'\r`);
      return Promise.all(seen);
    });
  }

  timeEcho(): Promise<number> {
    const typist = this.clients[0]!;
    return median(ECHOES, async (run) => {
      const time = await typist.timeEcho(KEYS[run % KEYS.length]!);
      typist.type("\x15");
      await Bun.sleep(PAUSE_MS);
      return time;
    });
  }

  /** The time from the server's death until the next one answers. */
  timeRecovery(): Promise<number> {
    const pid = this.serverPid();
    return timed(async () => {
      const closed = this.channel!.disconnected();
      process.kill(pid, "SIGKILL");
      await closed;
      await this.run("current-tab-info");
    });
  }

  timeUpgrade(): Promise<number> {
    return timed(() => this.sandbox.run("upgrade-session", SESSION));
  }

  /** The time until the server has exited, which it does after the last of its shells. */
  timeEnding(): Promise<number> {
    const pid = this.serverPid();
    return timed(async () => {
      this.sandbox.run("kill-session", SESSION);
      while (isAlive(pid)) await Bun.sleep(1);
    });
  }

  /** The milliseconds that the server spends on a core while the work is done. */
  async serverCpu(work: () => Promise<unknown>): Promise<number> {
    const pids = [this.serverPid()];
    const before = cpuUse(pids).milliseconds;
    await work();
    return cpuUse(pids).milliseconds - before;
  }

  serverMegabytes(): number {
    return totalMegabytes([this.serverPid()]);
  }

  private serverPid(): number {
    const [session] = JSON.parse(this.sandbox.run("list-sessions", "--json")) as SessionInfo[];
    return session!.server_pid!;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.channel?.close();
    await Promise.all(this.clients.map((client) => client[Symbol.asyncDispose]()));
    await this.sandbox[Symbol.asyncDispose]();
  }
}
