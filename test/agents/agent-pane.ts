// One real agent in a pane that nobody looks at, with a record of every state that girih gave it.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { LoggedEvent, PaneDelivery } from "../../src/protocol/events.ts";
import type { PaneState } from "../../src/protocol/info.ts";
import { eventually } from "../support/eventually.ts";
import { EXECUTABLE, type Home } from "../support/home.ts";
import { PROJECT, succeed } from "./agent-home.ts";

const SESSION = "trial";
/** Agents start slowly on a busy machine. */
export const SLOW_MS = 180_000;
/** How long a state may take to follow the screen, and how long it must then last. */
const FOLLOW_MS = 8000;
const STEADY_MS = 1200;

interface Change {
  state: PaneState;
  done: boolean;
  time: number;
  screen: string;
}

/** girih gave a wrong state. Any other error means that the agent did not do what the script expected. */
export class WrongState extends Error {
  constructor(
    message: string,
    readonly screen: string,
  ) {
    super(message);
  }
}

export class AgentPane {
  screen = "";
  private columns = 0;
  private rows = 0;
  private readonly changes: Change[] = [];

  private constructor(
    readonly home: Home,
    private readonly id: string,
  ) {}

  /** The pane floats, so that it can be given any size. It has a shell, into which the agent's command is typed. */
  static async open(home: Home): Promise<AgentPane> {
    await succeed(home, ["attach", "-b", SESSION, "--size", "160x60"], { cwd: PROJECT });
    const open = ["-s", SESSION, "action", "new-pane", "--floating", "--borderless", "true"];
    const pane = new AgentPane(home, (await succeed(home, open, { cwd: PROJECT })).trim());
    pane.follow(["subscribe", "--format", "json"], (delivery: PaneDelivery) => {
      if (delivery.event === "pane_update") pane.screen = delivery.viewport.join("\n").trimEnd();
    });
    pane.follow(["events", "--type", "pane_state", "--since", "0"], (event: LoggedEvent) => {
      if (event.event !== "pane_state") return;
      pane.changes.push({ state: event.state, done: event.done, time: Date.parse(event.time), screen: pane.screen });
    });
    return pane;
  }

  /** It may have no room for an answer or a question. */
  get isShort(): boolean {
    return this.rows < 16;
  }

  get state(): PaneState | undefined {
    return this.changes.at(-1)?.state;
  }

  action(name: string, ...args: string[]): Promise<string> {
    return succeed(this.home, ["-s", SESSION, "action", name, "--pane-id", this.id, ...args]);
  }

  /** The exit status of `girih agent VERB`. */
  async agent(verb: string, ...args: string[]): Promise<number> {
    return (await this.home.run(["-s", SESSION, "agent", verb, "--pane-id", this.id, ...args])).status;
  }

  async info(): Promise<{ state_message: string | null; done: boolean }> {
    const panes = JSON.parse(await succeed(this.home, ["-s", SESSION, "action", "list-panes", "--json"]));
    return panes.find((pane: { is_floating: boolean; is_plugin: boolean }) => pane.is_floating && !pane.is_plugin);
  }

  async resize(columns: number, rows: number): Promise<void> {
    if (columns === this.columns && rows === this.rows) return;
    this.columns = columns;
    this.rows = rows;
    const size = ["--width", `${columns}`, "--height", `${rows}`];
    await this.action("change-floating-pane-coordinates", "-x", "0", "-y", "1", ...size);
    // Until the agent has drawn its screen again, `unknown` is the right state.
    await Bun.sleep(2500);
  }

  /** At a person's pace, as agents take keys that come together for a paste or an escape sequence. */
  async press(...keys: readonly string[]): Promise<void> {
    for (const key of keys) {
      await this.action("send-keys", key);
      await Bun.sleep(300);
    }
  }

  async type(text: string): Promise<void> {
    await this.action("write-chars", text);
    await this.see(new RegExp(RegExp.escape(text)));
    await Bun.sleep(400);
  }

  async see(pattern: RegExp, timeoutMs = 30_000): Promise<void> {
    await eventually(() => pattern.test(this.screen), timeoutMs).catch(() => {
      throw new Error(`it never showed ${pattern}`);
    });
  }

  /** The state comes to be one of these, and stays so. */
  async expect(...states: PaneState[]): Promise<void> {
    await eventually(() => states.includes(this.state!), FOLLOW_MS).catch(() => {
      throw new WrongState(`${this.state}, not ${states.join(" or ")}`, this.screen);
    });
    const from = Date.now();
    await Bun.sleep(STEADY_MS);
    this.expectNoChange(from, Date.now(), ({ state }) => !states.includes(state));
  }

  /** No change of state between two times was a wrong one. */
  expectNoChange(from: number, to: number, isWrong: (change: Change) => boolean): void {
    const wrong = this.changes.find((change) => change.time >= from && change.time < to && isWrong(change));
    if (!wrong) return;
    const lasted = (this.changes[this.changes.indexOf(wrong) + 1]?.time ?? Date.now()) - wrong.time;
    const what = wrong.done ? "done" : wrong.state;
    throw new WrongState(`falsely ${what} for ${lasted} ms, ${wrong.time - from} ms in`, wrong.screen);
  }

  /** The command ends with the session. */
  private follow<Line>(args: string[], take: (line: Line) => void): void {
    const command = [EXECUTABLE, "-s", SESSION, ...args, "--pane-id", this.id];
    const child = Bun.spawn(command, { env: this.home.env, stdout: "pipe", stderr: "ignore" });
    createInterface(Readable.from(child.stdout)).on("line", (line) => take(JSON.parse(line)));
  }
}
