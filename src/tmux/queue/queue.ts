// Runs commands in tmux's order. Each client has a queue, and the server has one for hooks and the config.

import type { Eventual } from "../../base/eventual.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { CommandList, ParsedCommand } from "../language/syntax.ts";
import type { Origin, TmuxClient } from "../model.ts";

/** Lists of commands that wait in one queue. */
const MAX_WAITING_LISTS = 10_000;
/** Of commands that insert commands that insert commands. */
const MAX_INSERTION_DEPTH = 200;
/** After this long, panes and keys have their turn. */
const SLICE_MS = 4;
/** The longest that hooks are held back for clients' commands which are starting a program or reading a file. */
const MAX_HOLD_MS = 500;

export interface Insertion {
  commands: CommandList;
  origin: Origin;
}

export interface Outcome {
  /** What is not run after it: the rest of its line, or all that its outermost command has inserted. */
  skips?: "line" | "insertions" | undefined;
  inserted: Insertion[];
}

export interface Executor {
  /** It never throws or rejects. */
  execute(command: ParsedCommand, origin: Origin): Eventual<Outcome>;
  report(message: string, origin: Origin, command?: ParsedCommand): void;
  isConnected(client: TmuxClient): boolean;
  /** Whether tmux too lets other queues run before the command has finished. */
  waits(command: ParsedCommand): boolean;
}

interface Frame extends Insertion {
  next: number;
  depth: number;
}

/** One call of `add` or `later`. Its first frame has the commands that were given, and the last those that run next. */
interface Batch {
  frames: Frame[];
  /** The batch is dropped when this client goes. */
  client: TmuxClient | undefined;
  isDone: boolean;
  /** Gives its commands, when its turn has come. */
  make?: (() => Insertion[]) | undefined;
  resolve?: () => void;
}

interface Queue {
  batches: Batch[];
  isWaiting: boolean;
}

function push(frames: Frame[], insertions: readonly Insertion[], depth: number): void {
  for (const each of insertions.toReversed()) frames.push({ ...each, next: 0, depth });
}

export class Queues {
  private readonly ofServer: Queue = { batches: [], isWaiting: false };
  private readonly ofClients = new WeakMap<TmuxClient, Queue>();
  /** Those that can go on, in turn. */
  private readonly ready = new Set<Queue>();
  private readonly timer: Timer;
  private isDraining = false;
  /** Clients' commands in progress that take no time in tmux, where notifications' hooks only run after them. */
  private holders = 0;
  private holdsUntil = 0;

  constructor(
    loop: Pick<Loop, "timer">,
    private readonly executor: Executor,
  ) {
    this.timer = loop.timer(() => this.drain());
  }

  get isServerBusy(): boolean {
    return this.ofServer.batches.length > 0;
  }

  add(commands: CommandList, origin: Origin): Eventual<void> {
    const { client } = origin;
    const queue = client
      ? this.ofClients.getOrInsertComputed(client, () => ({ batches: [], isWaiting: false }))
      : this.ofServer;
    const batch: Batch = {
      frames: [{ commands, origin, next: 0, depth: 0 }],
      client: client && this.executor.isConnected(client) ? client : undefined,
      isDone: false,
    };
    if (!this.append(queue, batch, origin) || batch.isDone) return;
    return new Promise((resolve) => {
      batch.resolve = resolve;
    });
  }

  later(make: () => Insertion[]): void {
    this.append(this.ofServer, { frames: [], client: undefined, isDone: false, make }, {});
  }

  private append(queue: Queue, batch: Batch, origin: Origin): boolean {
    if (queue.batches.length >= MAX_WAITING_LISTS) {
      this.executor.report(`too many commands are waiting: at most ${MAX_WAITING_LISTS}`, origin);
      return false;
    }
    queue.batches.push(batch);
    if (!queue.isWaiting) this.ready.add(queue);
    // The server's commands are often queued in the middle of a change, which they must not see.
    if (queue === this.ofServer) this.timer.setIn(0);
    else this.drain();
    return true;
  }

  private drain(): void {
    if (this.isDraining) return;
    this.isDraining = true;
    const deadline = performance.now() + SLICE_MS;
    const isHeld = (queue: Queue): boolean =>
      queue === this.ofServer && this.holders > 0 && performance.now() < this.holdsUntil;
    try {
      for (const queue of this.ready) {
        if (isHeld(queue)) continue;
        const isFinished = this.advance(queue, deadline);
        this.ready.delete(queue);
        if (isFinished) continue;
        this.ready.add(queue);
        break;
      }
    } finally {
      this.isDraining = false;
      if (this.ready.size === 0) this.timer.cancel();
      else this.timer.setAt(this.ready.values().every(isHeld) ? this.holdsUntil : 0);
    }
  }

  /** Returns false if time ran out before the queue was empty or had to wait. */
  private advance(queue: Queue, deadline: number): boolean {
    for (let batch = queue.batches[0]; batch; batch = queue.batches[0]) {
      if (batch.make) push(batch.frames, batch.make(), 0);
      batch.make = undefined;
      const frame = batch.frames.at(-1);
      if (!frame || (batch.client && !this.executor.isConnected(batch.client))) {
        queue.batches.shift();
        batch.isDone = true;
        batch.resolve?.();
      } else if (frame.next >= frame.commands.length) batch.frames.pop();
      else if (performance.now() > deadline) return false;
      else if (!this.start(queue, batch, frame)) break;
    }
    return true;
  }

  /** Returns whether the command has finished. */
  private start(queue: Queue, batch: Batch, frame: Frame): boolean {
    const command = frame.commands[frame.next++]!;
    const outcome = this.executor.execute(command, frame.origin);
    if (!(outcome instanceof Promise)) {
      this.follow(batch, frame, outcome);
      return true;
    }
    queue.isWaiting = true;
    const holds = queue !== this.ofServer && !this.executor.waits(command);
    if (holds && this.holders++ === 0) this.holdsUntil = performance.now() + MAX_HOLD_MS;
    void outcome.then((settled) => {
      this.follow(batch, frame, settled);
      queue.isWaiting = false;
      if (holds) this.holders--;
      this.ready.add(queue);
      // The rest of the client's commands come before the hooks.
      if (holds && this.ready.delete(this.ofServer)) this.ready.add(this.ofServer);
      this.drain();
    });
    return false;
  }

  private follow({ frames }: Batch, frame: Frame, { skips, inserted }: Outcome): void {
    const command = frame.commands[frame.next - 1]!;
    const isTooDeep = inserted.length > 0 && frame.depth >= MAX_INSERTION_DEPTH;
    if (isTooDeep) this.executor.report("too many nested commands", frame.origin, command);
    if (skips) while (frame.commands[frame.next]?.group === command.group) frame.next++;
    // A cycle that branches would take for ever to reach the limit on each of its paths.
    if (isTooDeep || skips === "insertions") frames.length = 1;
    else push(frames, inserted, frame.depth + 1);
  }
}
