// The parts of the macOS layer that make no system call, against bytes laid out as in xnu's headers.

import { describe, expect, test } from "bun:test";
import { encodeOs } from "../../../src/base/os-string.ts";
import {
  firstKqueue,
  PROCESS_INFO_BYTES,
  parseArguments,
  parseProcessInfo,
} from "../../../src/os/ffi/darwin-structs.ts";
import {
  decodeEvent,
  EV_ADD,
  EV_DELETE,
  EV_ONESHOT,
  EVFILT_READ,
  EVFILT_WRITE,
  encodeEvent,
  KEVENT_BYTES,
  type KernelEvent,
  Kqueue,
  NOTE_LOWAT,
} from "../../../src/os/ffi/kqueue.ts";
import { READABLE, SIGTTOU_BIT, WRITABLE } from "../../../src/os/ffi/platform.ts";

const [ENOENT, EINTR, EBADF, EINVAL] = [2, 4, 9, 22];
const BOTH = READABLE | WRITABLE;

/** A poller whose kernel answers changes with `refuse`, and has the events that a test passes to `wait`. */
function scripted(refuse: (change: Required<KernelEvent>) => number = () => 0) {
  const changes: KernelEvent[] = [];
  let waiting: KernelEvent[] = [];
  let timeout = Number.NaN;
  const poller = new Kqueue({
    submit(bytes) {
      changes.push(decodeEvent(bytes));
      return -refuse(decodeEvent(bytes));
    },
    collect(events, timeoutMs) {
      timeout = timeoutMs;
      return Buffer.concat(waiting.map(encodeEvent)).copy(events) / KEVENT_BYTES;
    },
  });
  const wait = (...events: KernelEvent[]) => {
    waiting = events;
    const ready = Array.from({ length: poller.wait(-1) }, (_, at) => [poller.fdAt(at), poller.readinessAt(at)]);
    return { ready, timeout };
  };
  return { poller, changes, wait };
}

describe("kqueue", () => {
  test("an event is laid out as struct kevent", () => {
    const bytes = encodeEvent({ ident: 7, filter: EVFILT_WRITE, flags: EV_ADD, filterFlags: 0x8400_0000, data: 1 });
    expect(bytes.toHex()).toBe(
      ["0700000000000000", "feff", "0100", "00000084", "0100000000000000", "0".repeat(16)].join(""),
    );
  });

  test("only the filters that differ are changed", () => {
    const { poller, changes } = scripted();
    poller.change(7, 0, READABLE);
    poller.change(7, READABLE, BOTH);
    poller.change(7, BOTH, WRITABLE);
    expect(changes).toMatchObject([
      { ident: 7, filter: EVFILT_READ, flags: EV_ADD, filterFlags: 0 },
      { ident: 7, filter: EVFILT_WRITE, flags: EV_ADD },
      { ident: 7, filter: EVFILT_READ, flags: EV_DELETE },
    ]);
  });

  test("a terminal that was revoked stays ready until it is unwatched, which does not fail", () => {
    const { poller, wait } = scripted(({ flags }) => (flags === EV_DELETE ? ENOENT : 0));
    poller.change(7, 0, READABLE);
    expect(wait({ ident: 7, filter: EVFILT_READ, flags: EV_ONESHOT }).ready).toEqual([[7, READABLE]]);
    expect(wait({ ident: 8, filter: EVFILT_WRITE, flags: 0 })).toEqual({
      ready: [
        [8, WRITABLE],
        [7, BOTH],
      ],
      timeout: 0,
    });
    poller.change(7, READABLE, 0);
    expect(wait()).toEqual({ ready: [], timeout: -1 });
  });

  test("a terminal that was revoked while it was not watched is ready at once", () => {
    const { poller, wait } = scripted(() => ENOENT);
    poller.change(7, 0, WRITABLE);
    expect(wait()).toEqual({ ready: [[7, BOTH]], timeout: 0 });
  });

  test("/dev/tty is watched with a low-water mark of one byte", () => {
    const { poller, changes } = scripted(({ filterFlags, data }) =>
      filterFlags & NOTE_LOWAT && data === 1 ? 0 : EINVAL,
    );
    poller.change(7, 0, READABLE);
    expect(changes.at(-1)).toEqual({ ident: 7, filter: EVFILT_READ, flags: EV_ADD, filterFlags: NOTE_LOWAT, data: 1 });
  });

  test("a signal ends a wait, and any other failure is thrown", () => {
    const failing = (code: number) => new Kqueue({ submit: () => -code, collect: () => -code });
    expect(failing(EINTR).wait(-1)).toBe(0);
    expect(() => failing(EBADF).wait(-1)).toThrow("Bad file descriptor");
    expect(() => failing(EINVAL).change(7, 0, READABLE)).toThrow("Invalid argument");
  });
});

describe("a process's arguments", () => {
  const block = (count: number, strings: string) =>
    Buffer.from(`${String.fromCharCode(count)}\0\0\0${strings}`, "latin1");

  test.each([
    ["a path that needs padding", "/bin/zsh\0\0\0\0\0\0\0\0-zsh\0-i\0KEY=secret\0", ["-zsh", "-i"]],
    ["a path that needs none", "/bin/sh\0sh\0\0KEY=secret\0", ["sh", ""]],
    ["an empty first argument", "/bin/sh\0\0x\0KEY=secret\0", ["", "x"]],
    ["a title that has overwritten the terminators", "/bin/sh\0one long title", ["one long title"]],
  ])("are read after %s", (_, strings, expected) => {
    expect(parseArguments(block(2, strings))).toEqual(expected);
  });

  test("keep bytes that are not UTF-8", () => {
    expect([...encodeOs(parseArguments(block(1, "/bin/sh\0a\xff\0"))![0]!)]).toEqual([0x61, 0xff]);
  });

  test("are unknown if the kernel refuses, as it does for another user's", () => {
    expect(parseArguments(Buffer.alloc(0))).toBeUndefined();
  });
});

test("a process's name, state and ignored signals are read from struct kinfo_proc", () => {
  const info = Buffer.alloc(PROCESS_INFO_BYTES);
  info[36] = 2;
  info.writeUInt32LE(SIGTTOU_BIT, 232);
  info.write("sudo", 243);
  expect(parseProcessInfo(info)).toEqual({ name: "sudo", isZombie: false, ignoredSignals: SIGTTOU_BIT });
  info[36] = 5;
  expect(parseProcessInfo(info)?.isZombie).toBe(true);
  expect(parseProcessInfo(Buffer.alloc(0))).toBeUndefined();
});

test("the runtime's queue is the first among the descriptors", () => {
  expect(firstKqueue(Int32Array.of(0, 1, 5, 2, 300, 5, 301, 5))).toBe(300);
  expect(firstKqueue(Int32Array.of(5, 1))).toBeUndefined();
});
