import { randomFillSync } from "node:crypto";
import type { Calls, System } from "./calls.ts";
import { resolutionOf, timeOn } from "./clocks.ts";
import { ERRORS, FileError } from "./file-error.ts";

const MAX_SUBSCRIPTIONS = 1024;
const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
const CLOCK_EVENT = 0;
const LAST_EVENT = 2;
const ABSOLUTE_TIME = 1;

export class Exit extends Error {
  constructor(readonly status: number) {
    super(`The plugin exited with status ${status}.`);
  }
}

interface Subscription {
  userData: bigint;
  type: number;
  /** A clock or a descriptor. */
  subject: number;
  /** In milliseconds. Files and streams are always ready. */
  wait: number;
}

function readSubscription(view: DataView): Subscription {
  const userData = view.getBigUint64(0, true);
  const type = view.getUint8(8);
  if (type > LAST_EVENT) throw new FileError("EINVAL");
  const subject = view.getUint32(16, true);
  if (type !== CLOCK_EVENT) return { userData, type, subject, wait: 0 };
  const [now, time] = [timeOn(subject), view.getBigUint64(24, true)];
  const left = view.getUint16(40, true) & ABSOLUTE_TIME ? time - now : time;
  return { userData, type, subject, wait: Math.max(0, Number(left) / 1e6) };
}

/** The calls that concern no file. */
export function processCalls({ memory, descriptors, environment, sleep }: System): Calls {
  function variables(): Buffer[] {
    return Object.entries(environment()).map(([name, value]) => Buffer.from(`${name}=${value}\0`));
  }

  function giveSizes(strings: readonly Buffer[], countAt: number, sizeAt: number): void {
    memory.give32(countAt, () => strings.length);
    memory.give32(sizeAt, () => strings.reduce((size, { length }) => size + length, 0));
  }

  function poll(subscriptionsAt: number, eventsAt: number, count: number): number {
    if (count === 0 || count > MAX_SUBSCRIPTIONS) throw new FileError("EINVAL");
    const subscriptions = Array.from({ length: count }, (_, index) =>
      readSubscription(memory.view(subscriptionsAt + index * SUBSCRIPTION_BYTES, SUBSCRIPTION_BYTES)),
    );
    const shortest = Math.min(...subscriptions.map(({ wait }) => wait));
    const due = subscriptions.filter(({ wait }) => wait === shortest);
    const events = memory.cleared(eventsAt, due.length * EVENT_BYTES);
    if (shortest > 0) sleep(shortest);
    for (const [index, { userData, type, subject }] of due.entries()) {
      events.setBigUint64(index * EVENT_BYTES, userData, true);
      if (type !== CLOCK_EVENT && !descriptors.has(subject))
        events.setUint16(index * EVENT_BYTES + 8, ERRORS.EBADF[0], true);
      events.setUint8(index * EVENT_BYTES + 10, type);
    }
    return due.length;
  }

  return {
    // A plugin has no arguments.
    args_sizes_get: (countAt: number, sizeAt: number): void => giveSizes([], countAt, sizeAt),
    args_get(): void {},
    environ_sizes_get: (countAt: number, sizeAt: number): void => giveSizes(variables(), countAt, sizeAt),
    environ_get(table: number, buffer: number): void {
      let address = buffer;
      for (const [index, variable] of variables().entries()) {
        memory.give32(table + index * 4, () => address);
        address += variable.copy(memory.bytes(address, variable.length));
      }
    },
    clock_res_get(clock: number, result: number): void {
      memory.give64(result, () => resolutionOf(clock));
    },
    clock_time_get(clock: number, _precision: bigint, result: number): void {
      memory.give64(result, () => timeOn(clock));
    },
    random_get(address: number, length: number): void {
      randomFillSync(memory.bytes(address, length));
    },
    poll_oneoff(subscriptionsAt: number, eventsAt: number, count: number, result: number): void {
      memory.give32(result, () => poll(subscriptionsAt, eventsAt, count));
    },
    sched_yield(): void {},
    proc_exit(status: number): void {
      throw new Exit(status);
    },
  };
}
