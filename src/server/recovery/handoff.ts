// What a server that takes a session over finds on its standard input.

import { fstatSync, readFileSync } from "node:fs";
import { adopt } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { FdMessageReader, fileOf } from "./fd-messages.ts";
import type { HandoffReason } from "./messages.ts";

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
  return handoff;
}
