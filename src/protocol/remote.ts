import { invalid } from "../base/errors.ts";
import type { Attach, Window } from "./messages.ts";

// The messages between girih and a girih on another machine, over the standard streams of ssh, until the socket
// protocol takes over.

/** A session, and how a client is to attach to it. */
export interface Destination {
  name: string;
  visit: Pick<Attach, "place" | "options" | "warnings" | "lateFlags" | "watch" | "lastSession">;
}

/** Sent as a four-byte big-endian length and JSON, once the far end is ready. What follows it is the command's input. */
export interface RemoteRequest {
  /** A command line to run there. */
  words?: readonly string[];
  /** In place of a command: the running session that a client is coming back to. */
  rejoin?: Destination;
  /** Absent if the caller has no terminal. */
  window?: Window;
  /** The variables that describe the caller's terminal. */
  env: Attach["env"];
}

/** The remote side embeds these in its standard output, and all but `alive` in its standard error too. */
export type RemoteNotice =
  /** All output before this is from login scripts. Both sides send it again when the client switches session. */
  | { type: "ready" }
  /** A keep-alive. Writing it fails once the caller has gone. */
  | { type: "alive" }
  /** From here on, both directions are the session's socket. */
  | ({ type: "attach" } & Destination)
  /** The exit status is sent here because ssh's own failure status, 255, could also be a command's. */
  | { type: "exit"; status: number };

/** How often a client that is attached from another machine says that it is still there. */
export const HEARTBEAT_MS = 5000;

/** A notice is this prefix, then a line of JSON. */
const NOTICE_PREFIX = Buffer.from("\0girih-remote\0");
/** The size limit for a request or a notice. */
const MAX_BYTES = 16 * 1024 * 1024;
const LENGTH_BYTES = 4;

export function encodeRequest(request: RemoteRequest): Uint8Array {
  const json = Buffer.from(JSON.stringify(request));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(json.length);
  return Buffer.concat([length, json]);
}

export function decodeRequest(read: (length: number) => Buffer): RemoteRequest {
  const length = read(LENGTH_BYTES).readUInt32BE();
  if (length > MAX_BYTES) throw invalid(`A command of ${length} bytes is over the limit of ${MAX_BYTES}.`);
  return JSON.parse(read(length).toString()) as RemoteRequest;
}

export function encodeNotice(notice: RemoteNotice): Uint8Array {
  return Buffer.concat([NOTICE_PREFIX, Buffer.from(`${JSON.stringify(notice)}\n`)]);
}

/**
 * Returns the offset of the first notice prefix, or of a partial one at the end. If there is none, returns the length.
 */
function noticeStart(bytes: Buffer): number {
  const whole = bytes.indexOf(NOTICE_PREFIX);
  if (whole >= 0) return whole;
  const last = bytes.lastIndexOf(0);
  return last >= 0 && bytes.subarray(last).equals(NOTICE_PREFIX.subarray(0, bytes.length - last)) ? last : bytes.length;
}

/** Separates notices from the output in which they are embedded. */
export class NoticeReader {
  private held: Buffer = Buffer.alloc(0);

  constructor(private readonly listener: { output(bytes: Uint8Array): void; notice(notice: RemoteNotice): void }) {}

  feed(bytes: Uint8Array): void {
    this.held = Buffer.concat([this.held, bytes]);
    for (;;) {
      const start = noticeStart(this.held);
      if (start > 0) this.listener.output(this.take(start));
      const end = this.held.indexOf("\n");
      if (end < 0) break;
      this.listener.notice(JSON.parse(this.take(end + 1).toString("utf8", NOTICE_PREFIX.length)) as RemoteNotice);
    }
    if (this.held.length > MAX_BYTES) throw invalid(`A notice is over the limit of ${MAX_BYTES} bytes.`);
  }

  private take(length: number): Buffer {
    const taken = this.held.subarray(0, length);
    this.held = this.held.subarray(length);
    return taken;
  }
}
