import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { type Call, defineCommand } from "../command.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";

/** That are locked, and that are signalled with nobody waiting. */
const MAX_CHANNELS = 10_000;
const MAX_NAME_LENGTH = 1024;

interface Waiter {
  channel: string;
  wantsLock: boolean;
  client: TmuxClient;
  wake(): void;
}

const waiting = new WeakMap<TmuxServer, Set<Waiter>>();

/** Oldest first. One whose client has gone takes neither a signal nor a lock. */
function waitersFor(server: TmuxServer, channel: string, wantsLock: boolean): Waiter[] {
  const waiters = waiting.getOrInsertComputed(server, () => new Set());
  for (const waiter of waiters) if (!server.clients.has(waiter.client)) waiter.wake();
  return [...waiters].filter((waiter) => waiter.channel === channel && waiter.wantsLock === wantsLock);
}

function wait({ server, client }: Call, channel: string, wantsLock: boolean): Promise<void> {
  waitersFor(server, channel, wantsLock);
  const waiters = waiting.get(server)!;
  return new Promise((resolve) => {
    const wake = (): void => {
      waiters.delete(waiter);
      resolve();
    };
    const waiter: Waiter = { channel, wantsLock, client: client!, wake };
    waiters.add(waiter);
  });
}

function add(channels: string[], channel: string): void {
  if (channels.length >= MAX_CHANNELS) throw failed(`too many channels: at most ${MAX_CHANNELS}`);
  channels.push(channel);
}

function remove(channels: string[], channel: string): boolean {
  const index = channels.indexOf(channel);
  if (index >= 0) channels.splice(index, 1);
  return index >= 0;
}

function signal(server: TmuxServer, channel: string): void {
  const waiters = waitersFor(server, channel, false);
  for (const waiter of waiters) waiter.wake();
  if (waiters.length === 0 && !server.channels.signalled.includes(channel)) add(server.channels.signalled, channel);
}

function unlock(server: TmuxServer, channel: string): void {
  if (!server.channels.locked.includes(channel)) throw failed(`channel ${channel} not locked`);
  const [next] = waitersFor(server, channel, true);
  if (next) next.wake();
  else remove(server.channels.locked, channel);
}

export const waitFor = defineCommand({
  name: "wait-for",
  alias: "wait",
  summary: "Wait for a channel, or signal, lock or unlock it.",
  flags: "LSU",
  operands: [1, 1],
  usage: "[-L|-S|-U] channel",
  waits: true,
  run(call): Eventual<void> {
    const { server, flags, client } = call;
    const { locked, signalled } = server.channels;
    const channel = call.operands[0]!;
    if (channel.length > MAX_NAME_LENGTH) throw failed(`channel name is longer than ${MAX_NAME_LENGTH} characters`);
    if (flags.has("S")) return signal(server, channel);
    if (flags.has("U") && !flags.has("L")) return unlock(server, channel);
    if (!client) throw failed(`not able to ${flags.has("L") ? "lock" : "wait"}`);
    if (flags.has("L")) return locked.includes(channel) ? wait(call, channel, true) : add(locked, channel);
    if (!remove(signalled, channel)) return wait(call, channel, false);
  },
});
