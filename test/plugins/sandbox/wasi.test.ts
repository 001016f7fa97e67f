import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { createSharedWords } from "../../../src/plugins/sandbox/shared-words.ts";
import { MAX_DESCRIPTORS, MAX_FILES_IN_SESSION } from "../../../src/plugins/sandbox/wasi/descriptors.ts";
import { ERRORS } from "../../../src/plugins/sandbox/wasi/file-error.ts";
import { Wasi } from "../../../src/plugins/sandbox/wasi/wasi.ts";
import { createMounts } from "../mounts.ts";

const [HOST, DATA] = [3, 4];
const [RESULT, VECTOR, PATH, BUFFER, END] = [0, 16, 1024, 8192, 65536];
const [READ, WRITE] = [2n, 64n];
const [CREATE, DIRECTORY, EXCLUSIVE, TRUNCATE] = [1, 2, 4, 8];

/** Makes WASI's calls as a module would. */
function guest(shared = createSharedWords()) {
  const disk = createMounts();
  const memory = new WebAssembly.Memory({ initial: 1 });
  const bytes = Buffer.from(memory.buffer);
  const [printed, slept]: [string[], number[]] = [[], []];
  const wasi = new Wasi({
    ...disk,
    shared,
    env: { HOME: "/home/é" },
    streams: {
      read: (max) => Buffer.from("input").subarray(0, max),
      write: (fd, text) => void printed.push(`${fd}:${Buffer.from(text)}`),
    },
    sleep: (milliseconds) => void slept.push(milliseconds),
  });
  const imports = wasi.imports(() => memory);
  const call = (name: string, ...args: (number | bigint)[]) => {
    const number = imports[name]!(...args);
    return Object.entries(ERRORS).find(([, [known]]) => known === number)?.[0] ?? "done";
  };
  const result = () => bytes.readUInt32LE(RESULT);
  const path = (text: string) => [PATH, bytes.write(text, PATH)];
  const vector = (address: number, length: number) => {
    new Uint32Array(memory.buffer, VECTOR, 2).set([address, length]);
    return [VECTOR, 1];
  };
  const tryOpen = (fd: number, name: string, how = 0, rights = READ, flags = 0) =>
    call("path_open", fd, 1, ...path(name), how, rights, 0n, flags, RESULT);
  return {
    ...{ disk, wasi, imports, bytes, printed, slept, call, result, path, vector, tryOpen },
    open(...args: Parameters<typeof tryOpen>) {
      expect(tryOpen(...args)).toBe("done");
      return result();
    },
    write: (fd: number, text: string) => call("fd_write", fd, ...vector(BUFFER, bytes.write(text, BUFFER)), RESULT),
    read(fd: number) {
      const error = call("fd_read", fd, ...vector(BUFFER, 100), RESULT);
      return error === "done" ? bytes.toString("utf8", BUFFER, BUFFER + result()) : error;
    },
    [Symbol.dispose]() {
      wasi.close();
      disk[Symbol.dispose]();
    },
  };
}

test("all 46 calls can be imported, and those for sockets are not implemented", () => {
  using module = guest();
  expect(Object.keys(module.imports)).toHaveLength(46);
  expect(module.call("sock_accept", 3, 0, 0)).toBe("ENOSYS");
});

test("the mounts are found in Zellij's order", () => {
  using module = guest();
  const names = [];
  for (let fd = HOST; module.call("fd_prestat_get", fd, RESULT) === "done"; fd++) {
    const length = module.bytes.readUInt32LE(RESULT + 4);
    module.call("fd_prestat_dir_name", fd, BUFFER, length);
    names.push(module.bytes.toString("utf8", BUFFER, BUFFER + length));
  }
  expect(names).toEqual(["/host", "/data", "/cache", "/tmp"]);
});

test("the streams and the environment are the host's", () => {
  using module = guest();
  module.write(1, "out");
  module.write(2, "log");
  expect([module.read(0), ...module.printed]).toEqual(["input", "1:out", "2:log"]);
  module.wasi.change({ env: { A: "é", B: "" } });
  module.call("environ_sizes_get", RESULT, 4);
  expect([module.result(), module.bytes.readUInt32LE(4)]).toEqual([2, 8]);
  module.call("environ_get", VECTOR, BUFFER);
  expect(module.bytes.toString("utf8", BUFFER, BUFFER + 8)).toBe("A=é\0B=\0");
  expect(module.bytes.readUInt32LE(VECTOR + 4)).toBe(BUFFER + 5);
});

test("a file is created, sought, appended to and cut short", () => {
  using module = guest();
  const fd = module.open(DATA, "file", CREATE | EXCLUSIVE, READ | WRITE);
  module.write(fd, "hello world");
  module.call("fd_seek", fd, -5n, 2, RESULT);
  expect([module.read(fd), module.read(fd)]).toEqual(["world", ""]);
  expect(module.call("fd_seek", fd, -50n, 1, RESULT)).toBe("EINVAL");
  module.call("fd_filestat_set_size", fd, 5n);
  module.write(module.open(DATA, "file", 0, WRITE, 1), "!");
  const real = `${module.disk.mounts.data}/file`;
  expect(readFileSync(real, "utf8")).toBe("hello!");
  module.call("path_filestat_set_times", DATA, 1, ...module.path("file"), 0n, 5_000_000_000n, 4);
  module.call("fd_filestat_get", fd, BUFFER);
  expect([16, 32, 48].map((at) => module.bytes.readBigUInt64LE(BUFFER + at))).toEqual([4n, 6n, 5_000_000_000n]);
  expect(module.tryOpen(DATA, "file", CREATE | EXCLUSIVE, WRITE)).toBe("EEXIST");
  expect(module.write(module.open(DATA, "file"), "x")).toBe("EBADF");
  module.open(DATA, "file", TRUNCATE, WRITE);
  expect(statSync(real).size).toBe(0);
});

test("a folder is read to its end through a small buffer, while its files are removed", () => {
  using module = guest();
  const names = Array.from({ length: 20 }, (_, index) => `file-${index + 10}`);
  for (const name of names) module.disk.write(`host/many/${name}`);
  const fd = module.open(HOST, "many", DIRECTORY);
  const seen = [];
  for (let cookie = 0n; module.call("fd_readdir", fd, BUFFER, 40, cookie, RESULT) === "done" && module.result(); ) {
    cookie = module.bytes.readBigUInt64LE(BUFFER);
    seen.push(module.bytes.toString("utf8", BUFFER + 24, BUFFER + 24 + module.bytes.readUInt32LE(BUFFER + 16)));
    module.call("path_unlink_file", fd, ...module.path(seen.at(-1)!));
  }
  expect(seen).toEqual(names);
  expect(module.call("path_remove_directory", HOST, ...module.path("many"))).toBe("done");
});

test("paths do not leave the mount, from it or from a folder in it, and no link can be made", () => {
  using module = guest();
  module.disk.write("host/a/file");
  const fd = module.open(HOST, "a", DIRECTORY);
  for (const path of ["../../outside/secret", "/data", module.disk.at("outside/secret")]) {
    expect([module.tryOpen(HOST, path), module.tryOpen(fd, path)]).toEqual(["EPERM", "EPERM"]);
  }
  expect(module.call("path_symlink", ...module.path("file"), HOST, PATH, 2)).toBe("EPERM");
  expect(module.call("path_link", fd, 0, ...module.path("file"), HOST, PATH, 2)).toBe("EPERM");
});

test("a moved `/host` holds from the next call", () => {
  using module = guest();
  module.disk.write("next/file", "moved");
  module.wasi.change({ mounts: { ...module.disk.mounts, host: module.disk.at("next") } });
  expect(module.read(module.open(HOST, "file"))).toBe("moved");
});

test("bad addresses and lengths are errors, and nothing is done", () => {
  using module = guest();
  expect(module.call("fd_write", 1, ...module.vector(END - 1, 2), RESULT)).toBe("EFAULT");
  expect(module.call("fd_write", 1, ...module.vector(BUFFER, 1), END - 3)).toBe("EFAULT");
  expect(module.call("fd_write", 1, VECTOR, -1, RESULT)).toBe("EINVAL");
  expect(module.call("random_get", -8, 4)).toBe("EFAULT");
  expect(module.call("path_open", DATA, 1, ...module.path("new"), CREATE, WRITE, 0n, 0, -1)).toBe("EFAULT");
  module.bytes[PATH] = 0xff;
  expect(module.call("path_create_directory", DATA, PATH, 1)).toBe("EILSEQ");
  expect([module.printed, readdirSync(module.disk.mounts.data)]).toEqual([[], []]);
});

test("any arguments give a result and never an exception", () => {
  using module = guest();
  const wide: Record<string, number[]> = {
    ...{ fd_seek: [1], fd_pread: [3], fd_pwrite: [3], fd_readdir: [3], fd_allocate: [1, 2], fd_advise: [1, 2] },
    ...{ fd_filestat_set_size: [1], fd_filestat_set_times: [1, 2], path_filestat_set_times: [4, 5] },
    ...{ path_open: [5, 6], clock_time_get: [1] },
  };
  const names = Object.keys(module.imports).filter((name) => !/proc_exit|close|renumber/.test(name));
  module.open(DATA, "file", CREATE, READ | WRITE);
  const value = fc.constantFrom(0, 1, 2, 3, 4, 5, 7, 7, VECTOR, PATH, END - 4, END, -1);
  const property = fc.property(fc.constantFrom(...names), fc.array(value, { minLength: 9 }), (name, values) => {
    const args = values.map((number, place) => (wide[name]?.includes(place) ? BigInt(number) : number));
    expect(module.imports[name]!(...args)).toBeNumber();
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test("open files are limited, and closing one makes room", () => {
  using module = guest();
  module.disk.write("host/file");
  for (let count = 7; count < MAX_DESCRIPTORS; count++) module.open(HOST, "file");
  expect(module.tryOpen(HOST, "file")).toBe("EMFILE");
  module.call("fd_close", 9);
  expect(module.read(9)).toBe("EBADF");
  expect(module.open(HOST, "file")).toBe(9);
});

test("sleeping goes through the host, and exiting ends the module", () => {
  using module = guest();
  module.bytes.writeBigUInt64LE(77n, PATH);
  module.bytes.writeBigUInt64LE(250_000_000n, PATH + 24);
  module.call("poll_oneoff", PATH, BUFFER, 1, RESULT);
  expect([module.slept, module.result(), module.bytes.readBigUInt64LE(BUFFER)]).toEqual([[250], 1, 77n]);
  expect(() => module.call("proc_exit", 3)).toThrow("exited with status 3");
});

test("all modules together may have only so many files open, and one that ends makes room", () => {
  const shared = createSharedWords();
  using others = new DisposableStack();
  for (let open = 0; open < MAX_FILES_IN_SESSION; open += 64) {
    const other = others.use(guest(shared));
    for (let count = 0; count < 64; count++) other.open(DATA, "file", CREATE);
  }
  using module = guest(shared);
  expect(module.tryOpen(DATA, "file", CREATE)).toBe("ENFILE");
  others.dispose();
  expect(module.tryOpen(DATA, "file", CREATE)).toBe("done");
});

test("an open folder stays the same when it is moved, and its times can be set", () => {
  using module = guest();
  module.disk.write("host/old/inner/file", "kept");
  module.disk.write("host/older/file", "other");
  const folders = ["old/inner", "older"].map((name) => module.open(HOST, name, DIRECTORY));
  module.call("path_rename", HOST, ...module.path("old"), DATA, BUFFER, module.bytes.write("new", BUFFER));
  expect(folders.map((fd) => module.read(module.open(fd, "file")))).toEqual(["kept", "other"]);
  module.call("fd_filestat_set_times", folders[0]!, 0n, 5_000_000_000n, 4);
  expect(statSync(`${module.disk.mounts.data}/new/inner`).mtimeMs).toBe(5000);
});

test("the wall clock has digits below a millisecond, and steady time did not start a moment ago", () => {
  using module = guest();
  const now = (clock: number) =>
    module.call("clock_time_get", clock, 1n, RESULT) && module.bytes.readBigUInt64LE(RESULT);
  const before = BigInt(Date.now()) * 1_000_000n;
  const times = Array.from({ length: 1000 }, () => now(0));
  expect(times.every((time) => time >= before)).toBe(true);
  expect(times.some((time) => time % 1_000_000n !== 0n)).toBe(true);
  expect(now(1)).toBeGreaterThan(365n * 24n * 3600n * 1_000_000_000n);
});

test("waiting for a descriptor that is not open gives an error in its event", () => {
  using module = guest();
  const errorFor = (fd: number) => {
    module.bytes.writeUInt8(1, PATH + 8);
    module.bytes.writeUInt32LE(fd, PATH + 16);
    module.call("poll_oneoff", PATH, BUFFER, 1, RESULT);
    return module.bytes.readUInt16LE(BUFFER + 8);
  };
  expect([errorFor(0), errorFor(99)]).toEqual([0, ERRORS.EBADF[0]]);
});
