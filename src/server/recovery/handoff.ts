// The handoff: the reason and the descriptors that a replacement server reads from its standard input.

import { fstatSync, readFileSync } from "node:fs";
import { adopt } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { FdMessageReader, fileOf } from "./fd-messages.ts";
import { type HandoffReason, JOURNAL_FILES, KEEPER_LINK, SOLE_SESSION, scoped } from "./messages.ts";

export interface Handoff {
  reason: HandoffReason;
  descriptors: Map<string, number>;
}

interface HandoffRecord {
  reason: HandoffReason;
  descriptors: [name: string, fd: number][];
}

/**
 * Returns a file that lists descriptors which the new server inherits, by the numbers that they have there. They are
 * not sent through a socket, because macOS shuts down a socket that exists only in a message.
 */
export function writeHandoff(reason: HandoffReason, descriptors: Descriptors): number {
  return fileOf(JSON.stringify({ reason, descriptors: [...descriptors] } satisfies HandoffRecord));
}

/** `input` is the file of `writeHandoff`, or a socket into which a keeper or a server of 0.1.0 has sent its descriptors. */
export function readHandoff(input: number): Handoff | undefined {
  if (fstatSync(input).isFile()) {
    const { reason, descriptors } = JSON.parse(readFileSync(input, "utf8")) as HandoffRecord;
    return { reason, descriptors: new Map(descriptors.map(([name, fd]) => [name, adopt(fd)])) };
  }
  let handoff: Handoff | undefined;
  new FdMessageReader<HandoffReason>(input, (reason, descriptors) => {
    handoff ??= { reason, descriptors };
  }).read();
  return handoff && ("sessions" in handoff.reason ? handoff : scopeSoleSession(handoff));
}

/** A server of 0.1.0 has one session, and names its descriptors without a key. */
function scopeSoleSession({ reason, descriptors }: Handoff): Handoff {
  const serversOwn: readonly string[] = [...JOURNAL_FILES, KEEPER_LINK];
  const rename = (name: string): string => (serversOwn.includes(name) ? name : scoped(SOLE_SESSION, name));
  const connection = reason.type === "upgrade" ? { connection: rename(reason.connection) } : {};
  return {
    reason: { ...reason, ...connection, sessions: { [SOLE_SESSION]: undefined } },
    descriptors: new Map(descriptors.entries().map(([name, fd]) => [rename(name), fd])),
  };
}
