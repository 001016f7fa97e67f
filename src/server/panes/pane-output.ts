// The way of a pane's output, from its backend through the taps to its emulator.

import type { Eventual } from "../../base/eventual.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { Terminal } from "../../vt/terminal.ts";

const NOTHING = new Uint8Array(0);
/** Output that is costly to parse gets this long at a time. */
const TURN_MS = 1;
/** Before an upgrade, output is parsed without a rest, so its images get only this long. */
const MAX_HURRIED_IMAGES_MS = 250;

/**
 * Sees a pane's raw bytes before the emulator does: the first `length` of a shared buffer, valid only during the call.
 * `offset` counts the bytes that this server has read from the pane before them. A tap that is behind calls
 * `PaneOutput.stopReading`.
 */
export type OutputTap = (buffer: Uint8Array, length: number, offset: number) => void;

/** A tap that has to see the screen between bytes, and so feeds the emulator itself while it is listening. */
export interface ParsingTap {
  readonly isListening: boolean;
  /** Returns as `Terminal.write` does. */
  write(buffer: Uint8Array, length: number): number;
}

/** What the output needs of its pane. */
export interface OutputOwner {
  setReading(isReading: boolean): void;
  willParse(): void;
  parsed(length: number): void;
  /** A pause is over, and all that was held back has been parsed. */
  caughtUp(): void;
}

export class PaneOutput {
  parsingTap: ParsingTap | undefined;
  /** The emulator is waiting for an answer, or for its next turn. */
  isPaused = false;
  /** What was read but not parsed when the emulator paused. The rest stays in the backend. */
  held: Uint8Array = NOTHING;
  /** The emulator is parsing a program's output, and nothing needs it to finish at once. */
  mayPause = false;
  parsedAt = Number.NEGATIVE_INFINITY;
  private taps: readonly OutputTap[] = [];
  private offset = 0;
  /** How many times `stopReading` has been called and not undone. */
  private stops = 0;
  private hurryingSince: number | undefined;
  /** Set while the pane rests after costly output. */
  private nextTurn: Timer | undefined;
  private readonly onlookers: (() => void)[] = [];

  constructor(
    private readonly loop: Loop,
    private readonly terminal: Terminal,
    private readonly owner: OutputOwner,
  ) {}

  get isReading(): boolean {
    return !this.isPaused && this.stops === 0;
  }

  get isOutOfTime(): boolean {
    return this.hurryingSince !== undefined && performance.now() - this.hurryingSince > MAX_HURRIED_IMAGES_MS;
  }

  /** Returns the function that removes the tap. */
  tap(tap: OutputTap): () => void {
    this.taps = [...this.taps, tap];
    return () => {
      this.taps = this.taps.filter((other) => other !== tap);
    };
  }

  /** Back-pressure: the backend is not read until the function that this returns is called, once. */
  stopReading(): () => void {
    this.stops++;
    this.owner.setReading(false);
    return () => {
      this.stops--;
      this.owner.setReading(this.isReading);
    };
  }

  /** A pause that waits for an answer may be long, and is not waited for. */
  whenParsed<Result>(look: () => Eventual<Result>): Eventual<Result> {
    if (!this.nextTurn) return look();
    return new Promise((resolve) => this.onlookers.push(() => resolve(Promise.try(look))));
  }

  /** Only a program's last output is read during a pause. */
  receive(buffer: Uint8Array, length: number): void {
    const { taps, offset } = this;
    this.offset += length;
    for (const tap of taps) tap(buffer, length, offset);
    const taken = this.isPaused ? 0 : this.parse(buffer, length);
    if (taken < length) this.held = Buffer.concat([this.held, buffer.subarray(taken, length)]);
  }

  /** Stops the emulator where it is, in the middle of a read. */
  pause(): void {
    this.isPaused = true;
    this.terminal.pause();
    this.owner.setReading(false);
  }

  /** Parses what was held back, and reads on. */
  resume(): void {
    const { held } = this;
    this.isPaused = false;
    this.held = NOTHING;
    try {
      if (held.length > 0 || this.terminal.isBusy) this.held = held.subarray(this.parse(held, held.length));
    } finally {
      this.owner.setReading(this.isReading);
      if (!this.nextTurn) this.showOnlookers();
      if (!this.isPaused) this.owner.caughtUp();
    }
  }

  /** Lets the rest of the loop run, if this read has had its time. */
  yieldTurn(): void {
    if (!this.mayPause || performance.now() - this.parsedAt < TURN_MS) return;
    this.pause();
    this.nextTurn = this.loop.timer(() => this.takeTurn());
    this.nextTurn.setIn(0);
  }

  /** Parses all that is held back, with no more pauses. `stopWaiting` ends a pause that waits for an answer. */
  hurry(stopWaiting: () => void): void {
    this.hurryingSince = performance.now();
    this.takeTurn();
    stopWaiting();
    this.hurryingSince = undefined;
  }

  close(): void {
    this.nextTurn?.cancel();
    this.showOnlookers();
  }

  private showOnlookers(): void {
    for (const look of this.onlookers.splice(0)) look();
  }

  private takeTurn(): void {
    if (!this.nextTurn) return;
    this.nextTurn.cancel();
    this.nextTurn = undefined;
    this.resume();
  }

  /** Returns how much was taken before a pause. */
  private parse(buffer: Uint8Array, length: number): number {
    const { parsingTap, owner } = this;
    owner.willParse();
    this.parsedAt = performance.now();
    this.mayPause = this.hurryingSince === undefined;
    const taken =
      length > 0 && parsingTap?.isListening ? parsingTap.write(buffer, length) : this.terminal.write(buffer, 0, length);
    this.mayPause = false;
    owner.parsed(length);
    return taken;
  }
}
