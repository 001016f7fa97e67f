import type { Guest, GuestHost } from "./guest.ts";
import { LOG_PERIOD_MS, MAX_COMMANDS_PER_CALL, MAX_LOG_CHARACTERS, MAX_LOG_WRITES, REPLY_MS } from "./limits.ts";
import type { Mailbox } from "./mailbox.ts";
import type { Changes, FromThread } from "./messages.ts";

/** A sleeping plugin wakes this often, so that its thread is not taken for stuck. */
const NAP_MS = 1000;

function threadCpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

export interface SandboxEnv {
  mailbox: Mailbox;
  shared: Int32Array;
  post(message: FromThread): void;
}

let lastTicket = 0;

/** One instance on its thread. It enforces the limits on time, commands and logging. */
export class SandboxInstance implements GuestHost {
  guest: Guest | undefined;
  readonly shared: Int32Array;
  private deadline = Number.POSITIVE_INFINITY;
  private timeout = 0;
  /** The thread's CPU time when the call began, its sleep since, and how much later its deadline may still be put. */
  private usage = { cpuAtStart: 0, sleptMs: 0, spareMs: 0 };
  private commands = 0;
  /** Why the instance must stop. It stays set, so catching the exception does not help a plugin. */
  private failure: Error | undefined;
  private earlyChanges: Changes | undefined;
  private logged = { since: Number.NEGATIVE_INFINITY, characters: 0, writes: 0, isFull: false };

  constructor(
    private readonly id: number,
    private readonly sandboxEnv: SandboxEnv,
    private readonly stopped: Int32Array,
    private readonly callMs: number,
  ) {
    this.shared = sandboxEnv.shared;
  }

  /** The clock starts here, so the time spent behind another instance does not count. */
  timed<Result>(run: () => Result): Result {
    this.deadline = performance.now() + this.callMs;
    this.usage = { cpuAtStart: threadCpuMs(), sleptMs: 0, spareMs: this.callMs };
    this.timeout = REPLY_MS;
    this.commands = 0;
    try {
      this.check();
      const result = run();
      if (this.failure) throw this.failure;
      return result;
    } catch (error) {
      throw this.failure ?? error;
    } finally {
      this.deadline = Number.POSITIVE_INFINITY;
    }
  }

  startGuest(start: () => Guest): Guest {
    return this.timed(() => {
      this.guest = start();
      if (this.earlyChanges) this.guest.change(this.earlyChanges);
      return this.guest;
    });
  }

  change(changes: Changes): void {
    if (this.guest) this.guest.change(changes);
    else this.earlyChanges = { ...this.earlyChanges, ...changes };
  }

  interruption(): Error | undefined {
    this.sandboxEnv.mailbox.beat();
    if (Atomics.load(this.stopped, 0) !== 0) this.fail("The plugin was stopped.");
    else if (performance.now() >= this.deadline && !this.extendDeadline())
      this.fail(`The plugin ran for more than ${this.callMs / 1000} seconds without finishing, and was stopped.`);
    return this.failure;
  }

  command(message: Uint8Array): Uint8Array | undefined {
    if (++this.commands > MAX_COMMANDS_PER_CALL)
      this.fail(`The plugin sent more than ${MAX_COMMANDS_PER_CALL} commands at once, and was stopped.`);
    this.check();
    lastTicket = (lastTicket + 1) | 0;
    const asked = performance.now();
    this.sandboxEnv.post({ id: this.id, type: "command", ticket: lastTicket, message });
    const answer = this.sandboxEnv.mailbox.take(lastTicket, asked + this.timeout);
    const waited = performance.now() - asked;
    this.deadline += waited;
    this.timeout -= waited;
    if (!answer) this.fail(`The plugin's commands took more than ${REPLY_MS / 1000} seconds, and it was stopped.`);
    this.check();
    if (answer?.changes) this.change(answer.changes);
    return answer?.reply;
  }

  sleep(milliseconds: number): void {
    const until = performance.now() + milliseconds;
    for (let now = performance.now(); now < until; now = performance.now()) {
      Atomics.wait(this.stopped, 0, 0, Math.min(until - now, this.deadline - now, NAP_MS));
      this.usage.sleptMs += performance.now() - now;
      this.check();
    }
  }

  log(text: string): void {
    const now = performance.now();
    if (now - this.logged.since >= LOG_PERIOD_MS) this.logged = { since: now, characters: 0, writes: 0, isFull: false };
    const { logged } = this;
    if (logged.isFull) return;
    const kept = text.slice(0, MAX_LOG_CHARACTERS - logged.characters);
    logged.characters += text.length;
    logged.isFull = ++logged.writes >= MAX_LOG_WRITES || logged.characters >= MAX_LOG_CHARACTERS;
    const note = logged.isFull ? "\nThe plugin logs too much: some of what follows is left out." : "";
    this.sandboxEnv.post({ id: this.id, type: "log", text: kept + note });
  }

  /** Gives back time spent waiting for a core, which at most doubles the limit. False if the call has had its time. */
  private extendDeadline(): boolean {
    const { usage } = this;
    const owedMs = Math.min(usage.spareMs, this.callMs - (threadCpuMs() - usage.cpuAtStart) - usage.sleptMs);
    if (owedMs < 1) return false;
    usage.spareMs -= owedMs;
    this.deadline = performance.now() + owedMs;
    return true;
  }

  private fail(reason: string): void {
    this.failure ??= new Error(reason);
  }

  private check(): void {
    const failure = this.interruption();
    if (failure) throw failure;
  }
}
