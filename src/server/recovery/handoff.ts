// What a server that takes a session over finds on its standard input.

import { fstatSync, readFileSync, writeSync } from "node:fs";
import { system } from "../../os/ffi/system.ts";
import { adopt, close } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { FdMessageReader } from "./fd-messages.ts";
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
  const bytes = Buffer.from(JSON.stringify({ reason, descriptors: [...descriptors] } satisfies HandoffRecord));
  const file = system.createMemoryFile();
  try {
    // Writing at a position leaves the file's offset at the start, where the reader begins.
    for (let at = 0; at < bytes.length; ) at += writeSync(file, bytes, at, bytes.length - at, at);
    return file;
  } catch (error) {
    close(file);
    throw error;
  }
}

/** `input` is the file of `writeHandoff`, or a socket into which a keeper or an older server has put a parcel. */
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
