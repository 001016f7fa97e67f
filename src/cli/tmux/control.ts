// A control client: standard input goes to the server, and what the server says to standard output.

import { failed } from "../../base/errors.ts";
import { bind, Errno, SystemError } from "../../os/ffi/libc.ts";
import { type BlockingSocket, readBlocking } from "../../os/ipc/blocking-socket.ts";
import { writeAll } from "../../os/ipc/write-all.ts";
import { enterRawMode, isTerminal } from "../../os/process/tty.ts";
import type { Departure } from "../../protocol/tmux.ts";
import { Exchange, type Outcome, STDIN, STDOUT } from "./exchange.ts";

const { poll } = bind({ poll: { args: ["ptr", "u64", "i32"], returns: "i32" } });
const NEWLINE = 0x0a;
const [POLLIN, POLLOUT] = [1, 4];
/** A pipe that polls as writable takes this much without blocking. */
const PIPE_BYTES = process.platform === "darwin" ? 512 : 4096;
/** A signal's handler runs between polls, and the signal need not interrupt one. */
const SIGNAL_CHECK_MS = 500;
const [START_OF_STREAM, END_OF_STREAM] = ["\x1bP1000p", "\x1b\\"];

/** Waits until one of the descriptors is ready for its events, and says which are. No events leave one out. */
function waitFor(wanted: readonly (readonly [fd: number, events: number])[]): boolean[] {
  const entries = Int32Array.from(wanted.flatMap(([fd, events]) => [events ? fd : -1, events]));
  poll(entries, wanted.length, SIGNAL_CHECK_MS);
  return wanted.map((_, index) => entries[2 * index + 1]! >>> 16 !== 0);
}

/** Neither direction holds up the other, since a program may write many commands before it reads an answer. */
class ControlExchange extends Exchange {
  private unprinted: Uint8Array[] = [];
  private readsInput = false;
  /** The last thing printed was a whole line. */
  isAtLineStart = true;

  /** Undefined if a command may have been lost with the server, since the program would wait for its reply for ever. */
  get wordsToResume(): readonly string[] | undefined {
    const { resumePoint } = this;
    return this.isAtLineStart && resumePoint?.inputBytes === this.inputBytes ? resumePoint.words : undefined;
  }

  override async finish(): Promise<Outcome> {
    let canSend = false;
    while (!this.outcome) {
      const isPrinting = this.unprinted.length > 0;
      const [canPrint, hasNews, hasRoom, hasInput] = waitFor([
        [STDOUT, isPrinting ? POLLOUT : 0],
        [this.socket.fd, isPrinting ? 0 : POLLIN],
        [this.socket.fd, this.readsInput && !canSend ? POLLOUT : 0],
        [STDIN, this.readsInput && canSend ? POLLIN : 0],
      ]);
      if (canPrint) this.printSome();
      if (hasNews) this.readServer();
      if (hasInput) this.relayInput();
      canSend = hasRoom! || (canSend && !hasInput);
      await new Promise(setImmediate);
    }
    for (const bytes of this.unprinted) writeAll(STDOUT, bytes);
    return this.outcome;
  }

  protected override print(bytes: Uint8Array): void {
    this.unprinted.push(bytes);
    this.isAtLineStart = bytes.at(-1) === NEWLINE;
  }

  protected override sendFile(path: string): void {
    if (path === "-") this.readsInput = true;
    else super.sendFile(path);
  }

  private printSome(): void {
    const all = this.unprinted.length === 1 ? this.unprinted[0]! : Buffer.concat(this.unprinted);
    const isRead = writeAll(STDOUT, all.subarray(0, PIPE_BYTES));
    this.unprinted = isRead && all.length > PIPE_BYTES ? [all.subarray(PIPE_BYTES)] : [];
    if (!isRead) this.outcome ??= { type: "exit" };
  }

  private relayInput(): void {
    try {
      if (this.sendSome(STDIN)) return;
    } catch {
      // A terminal that has been hung up has no more input.
    }
    this.readsInput = false;
    this.send({ type: "file-done" });
  }
}

function skipToEmptyLine(): void {
  for (let seen = "\n"; !/(\n|\r\n?)[\r\n]/.test(seen.replaceAll("\r\n", "\n")); ) {
    const bytes = readBlocking(STDIN);
    if (bytes.length === 0) return;
    seen = seen.slice(-1) + Buffer.from(bytes).toString("latin1");
  }
}

/** With `-CC` the terminal is raw, and the stream is wrapped in a sequence by which the terminal knows it. */
export class ControlClient {
  private exchange: ControlExchange | undefined;
  private restoreMode: (() => void) | undefined;

  constructor(private readonly isWrapped: boolean) {}

  open(socket: BlockingSocket): Exchange {
    if (!this.exchange) this.begin();
    this.exchange = new ControlExchange(socket);
    return this.exchange;
  }

  get wordsToResume(): readonly string[] | undefined {
    return this.exchange?.wordsToResume;
  }

  end({ reason, waitsForLine }: Departure): void {
    if (this.exchange?.isAtLineStart === false) writeAll(STDOUT, "\n");
    writeAll(STDOUT, reason ? `%exit ${reason}\n` : "%exit\n");
    if (waitsForLine) skipToEmptyLine();
    if (this.isWrapped) writeAll(STDOUT, END_OF_STREAM);
    this.restoreMode?.();
  }

  private begin(): void {
    for (const [signal, reason] of [
      ["SIGTERM", "terminated"],
      ["SIGINT", "terminated"],
      ["SIGHUP", "lost tty"],
    ]) {
      process.on(signal!, () => {
        if (this.exchange) this.exchange.outcome ??= { type: "exit", status: 1, reason };
      });
    }
    if (!this.isWrapped) return;
    if (!isTerminal(STDIN)) throw failed(`tcgetattr failed: ${new SystemError(Errno.ENOTTY).message}`);
    this.restoreMode = enterRawMode(STDIN, true);
    writeAll(STDOUT, START_OF_STREAM);
  }
}
