import { UserError } from "../../src/base/errors.ts";
import type { ActionCall, Json } from "../../src/protocol/action-call.ts";
import type { PaneInfo, SessionInfo, TabInfo } from "../../src/protocol/info.ts";
import type { RpcClient } from "../../src/rpc/client.ts";
import { eventually, TIMEOUT_MS } from "../../test/support/eventually.ts";
import { createHome, type Home } from "../../test/support/home.ts";
import type { Screen } from "../../test/support/screen.ts";
import { openChannel } from "../support/session-channel.ts";
import { createFixtures, type Fixtures } from "./fixtures.ts";
import type { Random } from "./random.ts";

export const SESSION = "soak";
/** They share its server. One ends if its last pane is moved away. */
export const NEIGHBOURS: readonly string[] = ["left", "right"];

export function idOf({ id, is_plugin }: PaneInfo): string {
  return `${is_plugin ? "plugin" : "terminal"}_${id}`;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The session under test, in a home of its own, and its clients. */
export class Subject implements AsyncDisposable {
  /** `checkLog` reports what is logged. */
  readonly home: Home = createHome({ allowLoggedErrors: true });
  readonly fixtures: Fixtures;
  readonly clients = new Set<Screen>();
  /** As they were at the last `refresh`. */
  panes: PaneInfo[] = [];
  tabs: TabInfo[] = [];
  serverPid = 0;
  private channel: RpcClient | undefined;

  constructor(
    private readonly executable: string,
    random: Random,
  ) {
    this.fixtures = createFixtures(this.home, random);
  }

  async start(): Promise<void> {
    // A request takes relative paths from its caller's folder.
    process.chdir(this.home.path);
    await this.command("attach", "--create-background", SESSION);
    await this.openNeighbours();
    await this.connect();
  }

  async openNeighbours(): Promise<void> {
    for (const name of NEIGHBOURS)
      await eventually(async () => {
        if ((await this.panesOf(name)).length === 0) await this.command("attach", "--create-background", name);
      });
  }

  async endNeighbours(): Promise<void> {
    for (const name of NEIGHBOURS) await this.tryCommand("delete-session", "--force", name);
  }

  /** None if the session has ended. */
  async panesOf(session: string): Promise<PaneInfo[]> {
    return JSON.parse((await this.tryCommand("--session", session, "action", "list-panes", "--all", "--json")) ?? "[]");
  }

  /** Undefined if the command fails. */
  tryCommand(...words: string[]): Promise<string | undefined> {
    return this.command(...words).catch(() => undefined);
  }

  /** Kills or stops the server, and waits for the next. */
  async kill(signal: "SIGKILL" | "SIGSTOP"): Promise<void> {
    const killed = this.serverPid;
    process.kill(killed, signal);
    await eventually(async () => (await this.status()).server_pid !== killed, 2 * TIMEOUT_MS);
    await this.connect();
  }

  async upgrade(): Promise<void> {
    await this.command("upgrade-session", SESSION);
    await this.connect();
  }

  /** Runs an action that must succeed. */
  async run(name: string, args: ActionCall["args"] = {}): Promise<Json | undefined> {
    const limit = AbortSignal.timeout(TIMEOUT_MS);
    return this.channel!.request({ name, args }, undefined, { signal: limit }).catch((error) => {
      throw new Error(`${name} ${limit.aborted ? "hangs" : `failed: ${error.message}`}`);
    });
  }

  /** Runs an action that may be refused, and cancels it if it waits. Says whether it was carried out. */
  async attempt(call: ActionCall, timeoutMs: number = TIMEOUT_MS): Promise<boolean> {
    try {
      await this.channel!.request(call, undefined, { signal: AbortSignal.timeout(timeoutMs) });
      return true;
    } catch (error) {
      if (error instanceof UserError && /^Internal error/.test(error.message)) throw error;
      return false;
    }
  }

  async refresh(): Promise<void> {
    this.panes = (await this.run("list-panes", { all: true })) as unknown as PaneInfo[];
    this.tabs = (await this.run("list-tabs")) as unknown as TabInfo[];
    for (const client of this.clients) client.output = "";
  }

  async attach(columns: number, rows: number, { relayed = false, watching = false } = {}): Promise<Screen> {
    const env = { GIRIH_RELAY: relayed ? "1" : undefined };
    const words = [watching ? "watch" : "attach", SESSION];
    const client = this.home.open(words, { program: this.executable, columns, rows, env });
    this.clients.add(client);
    client.exited.then(() => {
      this.clients.delete(client);
      client.close();
    });
    await eventually(() => client.modes.alternateScreen);
    return client;
  }

  async detach(client: Screen, signal: NodeJS.Signals): Promise<void> {
    if (isRunning(client.pid)) process.kill(client.pid, signal);
    await eventually(() => !this.clients.has(client));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.channel?.close();
    await this.home[Symbol.asyncDispose]();
  }

  private async connect(): Promise<void> {
    this.channel?.close();
    this.serverPid = (await this.status()).server_pid!;
    this.channel = openChannel(SESSION, this.home.env);
    await this.refresh();
  }

  private async status(): Promise<SessionInfo> {
    return (JSON.parse(await this.command("list-sessions", "--json")) as SessionInfo[]).find(
      ({ name }) => name === SESSION,
    )!;
  }

  private async command(...words: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.home.run(words, { program: this.executable });
    if (status !== 0) throw new Error(`girih ${words.join(" ")} failed: ${stderr}`);
    return stdout;
  }
}
