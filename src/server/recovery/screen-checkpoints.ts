import type { Journal } from "../../os/ipc/journal.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { Arena } from "./arena.ts";
import { screenKey } from "./checkpoint.ts";
import { PaneMemory } from "./pane-memory.ts";

/** A pane that has printed gets a snapshot after this long, which empties its log and frees that memory. */
const TIDY_MS = 1500;
/** A pane whose log is broken would lose its screen in a crash, so it gets a snapshot sooner. */
const REPAIR_MS = 50;
/** Snapshots triggered by output may use at most 1% of the loop's time. */
const REST_FACTOR = 100;
const BATCH_MS = 1;

/** What is kept of a terminal pane. */
export interface KeptPane {
  readonly uid: string;
  readonly memory: PaneMemory;
  readonly terminal: Terminal;
  /** Output that has been read, and is waiting to be parsed. */
  heldOutput(): Uint8Array;
}

/**
 * Checkpoints the panes' screens. History is in the arena already. The rest of a terminal is a snapshot in the journal,
 * and a log of the output since then. Only a flood of output overflows the log, and then the last screenful is at risk.
 */
export class ScreenCheckpoints {
  private readonly printed = new Set<KeptPane>();
  private readonly edited = new Set<KeptPane>();
  private readonly timer: Timer;
  private restUntil = 0;

  /** `guard` runs a write to the journal, which fails if there is no memory for it. */
  constructor(
    loop: Loop,
    private readonly arena: Arena,
    private readonly journal: Journal,
    private readonly guard: (write: () => void) => void,
  ) {
    this.timer = loop.timer(() => this.tidy());
  }

  memoryFor(uid: string): PaneMemory {
    return new PaneMemory(this.arena, uid);
  }

  /** Call before the output is parsed. `stamp` is the terminal's as it will be then. */
  willPrint(pane: KeptPane, stamp: number, bytes: Uint8Array, length: number): void {
    const { log } = pane.memory;
    if (!log.hasRoom(length) && performance.now() >= this.restUntil) this.takeWithRest(pane);
    log.append(stamp, bytes, length);
    log.setReading(false);
    this.printed.add(pane);
    if (log.isBroken) this.wakeBy(REPAIR_MS);
    else if (!this.timer.isSet) this.timer.setIn(TIDY_MS);
  }

  follow(pane: KeptPane): void {
    const { terminal, memory } = pane;
    memory.log.setReading(false);
    memory.log.setInput(false);
    memory.log.setPictures(terminal.images.version > 0);
    terminal.willEdit = () => {
      memory.log.breakOff();
      this.edited.add(pane);
    };
    this.edited.add(pane);
  }

  /** Snapshots the terminals that an action has edited, before the action is acknowledged. */
  commit(): void {
    for (const pane of this.edited) this.take(pane);
  }

  /** Takes a snapshot that includes pictures, for an upgrade. */
  takeWhole(pane: KeptPane): void {
    this.write(pane, true);
  }

  forget(pane: KeptPane): void {
    this.printed.delete(pane);
    this.edited.delete(pane);
  }

  private wakeBy(milliseconds: number): void {
    const { timer } = this;
    const due = Math.max(performance.now() + milliseconds, this.restUntil);
    if (!timer.isSet || timer.due > due) timer.setAt(due);
  }

  private tidy(): void {
    const started = performance.now();
    const brokenFirst = [...this.printed].sort((a, b) => Number(b.memory.log.isBroken) - Number(a.memory.log.isBroken));
    for (const pane of brokenFirst) {
      if (performance.now() - started > BATCH_MS) break;
      this.take(pane);
      pane.memory.log.shrink();
    }
    this.rest(started);
    if (this.printed.size > 0) this.wakeBy(REPAIR_MS);
  }

  private takeWithRest(pane: KeptPane): void {
    const started = performance.now();
    this.take(pane);
    this.rest(started);
  }

  private rest(started: number): void {
    const now = performance.now();
    // On a busy machine the time may have gone to other processes.
    this.restUntil = now + Math.min((now - started) * REST_FACTOR, TIDY_MS);
  }

  private take(pane: KeptPane): void {
    this.forget(pane);
    this.guard(() => this.write(pane, false));
    if (!pane.terminal.isBusy) return;
    // The rest of a sequence that is half done is in neither the snapshot nor the log.
    pane.memory.log.breakOff();
    this.printed.add(pane);
    this.wakeBy(REPAIR_MS);
  }

  private write({ uid, memory: { log }, terminal, heldOutput }: KeptPane, isWhole: boolean): void {
    const { wasReading } = log;
    const held = heldOutput();
    if (held.length > 0) log.setReading(true);
    this.journal.put(screenKey(uid), terminal.snapshot({ isLight: !isWhole }));
    log.restart(terminal.stamp);
    if (held.length > 0) log.append(terminal.stamp, held, held.length);
    log.setReading(wasReading);
  }
}
