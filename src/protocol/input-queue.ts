// The sender's side of numbered input, for pages and terminals alike. The session counts the bytes of each stream that
// it has taken. Whenever the sender attaches, it is told that count and goes on from there.

export const MAX_WAITING_BYTES = 64 * 1024 * 1024;
/** Older typing is not run when the link comes back. */
export const MAX_INPUT_AGE_MS = 60_000;
/** How much may be sent ahead of the session's count. */
export const INPUT_WINDOW_BYTES = 256 * 1024;
const PIECE_BYTES = 8 * 1024;
/** What a terminal sends by itself: focus, mouse motion and replies. */
const REPORT = /^\x1b(?:\[(?:[IO]$|<35;|[?>]|[\d;]+[tn]$)|[\]P_]..)/;
const REPORT_START_BYTES = 24;
/** Input may be dropped in the middle of a paste. Outside a paste the session ignores this. */
const PASTE_END = new TextEncoder().encode("\x1b[201~");

export const INPUT_PROBLEMS = {
  full: "Too much input was waiting, and some was dropped.",
  old: "Your last typing was too old to run, and was dropped.",
  doubtful: "Some of what you typed may not have arrived.",
} as const;
export type InputProblem = keyof typeof INPUT_PROBLEMS;

/** Where a stream goes on. It is not intact if bytes before `offset` may be lost, or the rest would go to another pane. */
export interface InputPosition {
  offset: number;
  isIntact: boolean;
}

interface Piece {
  bytes: Uint8Array<ArrayBuffer>;
  /** Undefined for a report. */
  typedAt: number | undefined;
}

type Send = (bytes: Uint8Array<ArrayBuffer>) => void;

export class InputQueue {
  /** While it is set, no input is taken. Tell the user, and call `dismiss` when they have answered. */
  problem: InputProblem | undefined;
  /** Bytes that the session has not acknowledged. */
  waiting = 0;
  /** Of those, the bytes that have been sent on this connection. */
  inFlight = 0;
  private pieces: Piece[] = [];
  private sentPieces = 0;
  private send: Send | undefined;
  private isCounted = true;
  private isNewToSession = true;

  constructor(
    readonly stream: string,
    /** How many bytes have been acknowledged. */
    public offset = 0,
    private readonly now: () => number = () => Date.now(),
  ) {}

  /** Something that the user typed has not been acknowledged. */
  get hasTyping(): boolean {
    return this.oldestTyping() !== undefined;
  }

  /** Returns false if the bytes were refused. */
  push(bytes: Uint8Array): boolean {
    const isReport = REPORT.test(String.fromCharCode(...bytes.subarray(0, REPORT_START_BYTES)));
    if (this.problem) return false;
    if (this.waiting + bytes.length > MAX_WAITING_BYTES) {
      this.problem = "full";
      return false;
    }
    this.append(bytes, isReport ? undefined : this.now());
    return true;
  }

  /** Starts sending on a new connection. With no position the other side keeps no count, and bytes are sent once. */
  resume(position: InputPosition | undefined, send: Send): void {
    const { offset = this.offset, isIntact = false } = position ?? {};
    const isInRange = offset >= this.offset && offset <= this.offset + this.waiting;
    const isSure = this.isNewToSession || (isIntact && isInRange);
    const isDoubtful = !isSure && this.hasTyping;
    this.pause();
    if (isInRange) this.drop(offset - this.offset);
    this.offset = offset;
    this.isNewToSession = false;
    this.isCounted = position !== undefined;
    this.send = send;
    if (isDoubtful) this.giveUp("doubtful");
    else if (this.now() - (this.oldestTyping() ?? Infinity) > MAX_INPUT_AGE_MS) this.giveUp("old");
    this.flush();
  }

  acknowledge(offset: number): void {
    if (!(offset > this.offset && offset <= this.offset + this.inFlight)) return;
    this.drop(offset - this.offset);
    this.flush();
  }

  /** The connection is lost. */
  pause(): void {
    this.send = undefined;
    this.inFlight = 0;
    this.sentPieces = 0;
  }

  /** The user has gone on to another session, which gets what the last one did not take. */
  switchSession(): void {
    this.pause();
    this.isNewToSession = true;
  }

  /** Until this, nothing follows dropped input, so the session's count stays true for a sender behind a relay. */
  dismiss(): void {
    if (this.problem) this.append(PASTE_END, undefined);
    this.problem = undefined;
  }

  private oldestTyping(): number | undefined {
    return this.pieces.find(({ typedAt }) => typedAt !== undefined)?.typedAt;
  }

  private giveUp(problem: InputProblem): void {
    this.problem = problem;
    this.pieces = [];
    this.waiting = 0;
  }

  /** Keys are never joined, since Escape and a letter would read as Alt and that letter. */
  private append(bytes: Uint8Array, typedAt: number | undefined): void {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      this.pieces.push({ bytes: new Uint8Array(bytes.subarray(at, at + PIECE_BYTES)), typedAt });
    this.waiting += bytes.length;
    this.flush();
  }

  private drop(length: number): void {
    let [count, left] = [0, length];
    while (left > 0 && left >= this.pieces[count]!.bytes.length) left -= this.pieces[count++]!.bytes.length;
    this.pieces.splice(0, count);
    const [first] = this.pieces;
    if (first) first.bytes = first.bytes.subarray(left);
    this.offset += length;
    this.waiting -= length;
    this.inFlight = Math.max(0, this.inFlight - length);
    this.sentPieces = Math.max(0, this.sentPieces - count);
  }

  private flush(): void {
    while (this.send && this.sentPieces < this.pieces.length && this.inFlight < INPUT_WINDOW_BYTES) {
      const { bytes } = this.pieces[this.sentPieces++]!;
      this.inFlight += bytes.length;
      this.send(bytes);
      if (!this.isCounted) this.drop(this.inFlight);
    }
  }
}
