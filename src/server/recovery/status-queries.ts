import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { ExitListener } from "../../os/process/children.ts";
import type { ProgramStatus } from "./messages.ts";

const ASK_EVERY_MS = 50;
/** After this many queries, the status counts as unknown. */
const MAX_ASKS = 40;

/** Asks the keeper for the exit statuses of programs that an earlier server started. Queries are batched. */
export class StatusQueries {
  private readonly open = new Map<number, { listener: ExitListener; asks: number }>();
  private readonly timer: Timer;

  /** `send` returns whether there is a keeper to ask. */
  constructor(
    loop: Loop,
    private readonly send: (pids: number[]) => boolean,
  ) {
    this.timer = loop.timer(() => this.askAll());
  }

  ask(pid: number, listener: ExitListener): void {
    this.open.set(pid, { listener, asks: 0 });
    if (!this.timer.isSet) this.timer.setIn(0);
  }

  answered(statuses: readonly ProgramStatus[]): void {
    for (const { pid, status } of statuses) if (status !== undefined) this.finish(pid, status);
  }

  private askAll(): void {
    if (this.open.size === 0) return;
    const hasKeeper = this.send([...this.open.keys()]);
    this.timer.setIn(ASK_EVERY_MS);
    for (const [pid, query] of this.open) if (!hasKeeper || ++query.asks > MAX_ASKS) this.finish(pid, null);
  }

  private finish(pid: number, status: number | null): void {
    const query = this.open.get(pid);
    this.open.delete(pid);
    query?.listener(status);
  }
}
