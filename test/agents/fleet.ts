// The fleet trial: nine agents in worktrees across three sessions take fifty prompts, lose power, and go on.
// It uses girih as a script would, and neither sleeps, polls nor retries. test/e2e/fleet.test.ts runs it on stand-ins.
import type { Home } from "../support/home.ts";
import { PROJECT, succeed } from "./agent-home.ts";
import type { Setup } from "./setups.ts";

const SESSIONS = ["api", "site", "tools"];
const AGENTS = 9;
const PROMPTS = 50;
const TIMEOUT = ["--timeout", "300s"];

export interface Fleet {
  home: Home;
  /** The nine are of these kinds in turn. */
  kinds: readonly Pick<Setup, "kind" | "args" | "dialogs">[];
  /** The tag of each prompt that has reached a model. */
  arrivals(): string[];
  /** Finds in an answer how many prompts its conversation has had. */
  count: RegExp;
}

export interface FleetResult {
  /** Of the prompts before the power cut. */
  arrivedOnce: number;
  /** Agents that were idle and done after their last turn. */
  done: number;
  continued: number;
  faults: string[];
}

export const FAULTLESS: FleetResult = { arrivedOnce: PROMPTS, done: AGENTS, continued: AGENTS, faults: [] };

class Member {
  readonly name: string;
  private readonly session: string;
  private readonly setup: Fleet["kinds"][number];
  private turns = 0;

  constructor(
    private readonly fleet: Fleet,
    index: number,
  ) {
    this.setup = fleet.kinds[index % fleet.kinds.length]!;
    this.session = SESSIONS[index % SESSIONS.length]!;
    this.name = `${this.setup.kind}${index}`;
  }

  async addWorktree(): Promise<void> {
    const { kind, args = [] } = this.setup;
    await this.girih("worktree", "add", this.name, "--no-focus", "--purpose", this.name, "--", kind, ...args);
  }

  /** Answers the dialogs that it starts with. */
  async becomeReady(dialogs = this.setup.dialogs ?? [], conditions: string[] = []): Promise<void> {
    if ((await this.onPane(["wait"], "--state", "idle,blocked", ...conditions, ...TIMEOUT)).trim() === "idle") return;
    const screen = await this.screen();
    const dialog = dialogs.findLast(({ shows }) => shows.test(screen));
    if (!dialog) throw new Error("it is blocked by an unknown dialog");
    const { mark } = JSON.parse(await this.onPane(["action", "send-keys"], "--json", ...dialog.keys));
    const left = dialogs.filter((each) => each !== dialog);
    // One dialog may follow another, with no change of state between them.
    const next = left.length > 0 ? ["--regex", left.map(({ shows }) => shows.source).join("|")] : [];
    await this.becomeReady(left, ["--since", `${mark}`, ...next]);
  }

  async prompt(tag: string): Promise<void> {
    await this.onPane(["agent", "prompt"], "--wait", ...TIMEOUT, `scene-hello-${tag}`);
    const answer = await this.onPane(["agent", "read"]);
    if (Number(this.fleet.count.exec(answer)?.[1]) !== ++this.turns)
      throw new Error(`its answer to prompt ${this.turns} was ${JSON.stringify(answer)}`);
  }

  screen(): Promise<string> {
    return this.onPane(["action", "dump-screen"]);
  }

  private onPane(command: string[], ...args: string[]): Promise<string> {
    return this.girih(...command, "--pane-purpose", this.name, ...args);
  }

  private girih(...args: string[]): Promise<string> {
    return succeed(this.fleet.home, ["--session", this.session, ...args], { cwd: PROJECT });
  }
}

export async function playFleet(fleet: Fleet): Promise<FleetResult> {
  const { home } = fleet;
  const members = Array.from({ length: AGENTS }, (_, index) => new Member(fleet, index));
  const tags = Array.from({ length: PROMPTS }, (_, index) => `p${index}`);
  const faults: string[] = [];
  /** Gives the number of members for which it worked. */
  const withAll = async (step: (member: Member, index: number) => Promise<void>): Promise<number> => {
    const known = faults.length;
    const attempt = (member: Member, index: number): Promise<void> =>
      step(member, index).catch(async (error: Error) => {
        const screen = await member.screen().catch(String);
        faults.push(`${member.name}: ${error.message}\n${screen.trimEnd()}`);
      });
    await Promise.all(members.map(attempt));
    return AGENTS - (faults.length - known);
  };
  const done = async (): Promise<string[]> => {
    const agents: { done: boolean; purpose: string }[] = JSON.parse(await succeed(home, ["agent", "list", "--json"]));
    return agents.flatMap((agent) => (agent.done ? agent.purpose : []));
  };
  const expectNoneDone = async (when: string): Promise<void> => {
    faults.push(...(await done()).map((name) => `${name}: it was done ${when}`));
  };
  const timesArrived = (tag: string): number => fleet.arrivals().filter((each) => each === tag).length;
  const attachAll = async (): Promise<void> => {
    for (const session of SESSIONS) await succeed(home, ["attach", "-b", session], { cwd: PROJECT });
  };

  await attachAll();
  await withAll((member) => member.addWorktree().then(() => member.becomeReady()));
  await expectNoneDone("before any prompt");
  await withAll(async (member, index) => {
    for (const tag of tags.filter((_, number) => number % AGENTS === index)) await member.prompt(tag);
  });
  const doneCount = (await done()).length;

  await home.cutPower();
  await attachAll();
  await withAll((member) => member.becomeReady());
  await expectNoneDone("on being resumed");
  const continued = await withAll((member) => member.prompt(member.name));
  return { arrivedOnce: tags.filter((tag) => timesArrived(tag) === 1).length, done: doneCount, continued, faults };
}
