import { randomFillSync } from "node:crypto";
import { failed } from "../../../protocol/errors.ts";
import type { Calls, System } from "./calls.ts";
import { FileError } from "./file-error.ts";
import { nanoseconds } from "./file-status.ts";

const WALL_CLOCK = 0;
/** After the wall clock: steady time, and the processor time of the process and of the thread. */
const LAST_CLOCK = 3;
const CLOCK_RESOLUTION_NS = 1000;

const MAX_SUBSCRIPTIONS = 1024;
const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
const CLOCK_EVENT = 0;
const LAST_EVENT = 2;
const ABSOLUTE_TIME = 1;

interface Subscription {
  userData: bigint;
  type: number;
  /** In milliseconds. Files and streams are always ready. */
  wait: number;
}

function millisecondsOn(clock: number): number {
  if (clock > LAST_CLOCK) throw new FileError("EINVAL");
  return clock === WALL_CLOCK ? Date.now() : performance.now();
}

function readSubscription(view: DataView): Subscription {
  const userData = view.getBigUint64(0, true);
  const type = view.getUint8(8);
  if (type > LAST_EVENT) throw new FileError("EINVAL");
  if (type !== CLOCK_EVENT) return { userData, type, wait: 0 };
  const now = millisecondsOn(view.getUint32(16, true));
  const time = Number(view.getBigUint64(24, true)) / 1e6;
  return { userData, type, wait: view.getUint16(40, true) & ABSOLUTE_TIME ? Math.max(0, time - now) : time };
}

/** The calls that concern no file. */
export function processCalls({ memory, environment, sleep }: System): Calls {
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
    for (const [index, { userData, type }] of due.entries()) {
      events.setBigUint64(index * EVENT_BYTES, userData, true);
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
      if (clock > LAST_CLOCK) throw new FileError("EINVAL");
      memory.give64(result, () => (clock === WALL_CLOCK ? nanoseconds(1) : CLOCK_RESOLUTION_NS));
    },
    clock_time_get(clock: number, _precision: bigint, result: number): void {
      memory.give64(result, () => nanoseconds(millisecondsOn(clock)));
    },
    random_get(address: number, length: number): void {
      randomFillSync(memory.bytes(address, length));
    },
    poll_oneoff(subscriptionsAt: number, eventsAt: number, count: number, result: number): void {
      memory.give32(result, () => poll(subscriptionsAt, eventsAt, count));
    },
    sched_yield(): void {},
    proc_exit(status: number): void {
      throw failed(`The plugin exited with status ${status}.`);
    },
  };
}
