import { dlopen, type FFIFunction, type Library, type Pointer, ptr, read, toArrayBuffer } from "bun:ffi";
import { messageOf } from "../../base/errors.ts";
import { decodeOs, encodeOs } from "../../base/os-string.ts";

const IS_MACOS = process.platform === "darwin";
const MUSL = `libc.musl-${process.arch === "arm64" ? "aarch64" : "x86_64"}.so.1`;
const LIBRARIES = IS_MACOS ? ["libSystem.B.dylib"] : ["libc.so.6", MUSL];

/** Looks functions up in the C library. Each module binds only what it calls, as binding costs start-up time. */
export function bind<const Functions extends Record<string, FFIFunction>>(
  functions: Functions,
): Library<Functions>["symbols"] {
  const failures: string[] = [];
  for (const library of LIBRARIES) {
    try {
      return dlopen(library, functions).symbols;
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  // Of the two libraries, the one that is there names the function that it lacks.
  const reason = failures.find((message) => message.startsWith("Symbol")) ?? failures[0];
  throw new Error(`This system's C library cannot run girih: ${reason}`);
}

const ERRNO_FUNCTION = IS_MACOS ? "__error" : "__errno_location";
const errnoAddress = bind({ [ERRNO_FUNCTION]: { args: [], returns: "ptr" } })[ERRNO_FUNCTION]!() as Pointer;
let strerror: ((code: number) => unknown) | undefined;

function describe(code: number): string {
  strerror ??= bind({ strerror: { args: ["i32"], returns: "cstring" } }).strerror;
  return String(strerror(code));
}

export const addressOf: (view: NodeJS.TypedArray) => Pointer = ptr;

/** Memory that the caller has mapped, and that is never freed. */
export function bufferAt(address: number, bytes: number): ArrayBuffer {
  return toArrayBuffer(address as Pointer, 0, bytes);
}

/** The error of the call that has just failed. */
export function errno(): number {
  return read.i32(errnoAddress);
}

export const Errno = {
  EPERM: 1,
  ENOENT: 2,
  EINTR: 4,
  EIO: 5,
  EBADF: 9,
  ENOTTY: 25,
  EPIPE: 32,
  ECONNABORTED: IS_MACOS ? 53 : 103,
  ECONNRESET: IS_MACOS ? 54 : 104,
  ECONNREFUSED: IS_MACOS ? 61 : 111,
  ENAMETOOLONG: IS_MACOS ? 63 : 36,
  ENOTCONN: IS_MACOS ? 57 : 107,
  EAGAIN: IS_MACOS ? 35 : 11,
} as const;

export class SystemError extends Error {
  constructor(readonly errno: number) {
    super(describe(errno));
  }
}

/** Passes on the result of a call that returns -1 when it fails. */
export function check(result: number): number {
  if (result < 0) throw new SystemError(errno());
  return result;
}

export function cString(text: string): Uint8Array {
  return encodeOs(`${text}\0`);
}

export function readCString(address: Pointer): string {
  const bytes: number[] = [];
  for (let byte = read.u8(address); byte !== 0; byte = read.u8(address, bytes.length)) bytes.push(byte);
  return decodeOs(Uint8Array.from(bytes));
}

/** A null-terminated `char *[]` and its strings in one buffer, so that the collector keeps them together. */
export function stringTable(strings: readonly string[]): Uint8Array {
  const encoded = strings.map(encodeOs);
  let at = (strings.length + 1) * 8;
  const table = new Uint8Array(new ArrayBuffer(encoded.reduce((sum, bytes) => sum + bytes.length + 1, at)));
  const pointers = new BigUint64Array(table.buffer, 0, strings.length);
  const base = ptr(table);
  encoded.forEach((bytes, index) => {
    pointers[index] = BigInt(base + at);
    table.set(bytes, at);
    at += bytes.length + 1;
  });
  return table;
}
