import type { FFIFunction, Library, Pointer } from "bun:ffi";
import { toUtf8 } from "./utf8.ts";

interface NativeFfi extends Pick<typeof import("bun:ffi"), "ptr" | "read"> {
  dlopen<Functions extends Record<string, FFIFunction>>(name: string, functions: Functions): Library<Functions> | Error;
}

/** What `bun:ffi` wraps. Loading that module would add a twentieth to every command. */
const { dlopen, ptr, read } = (Bun as unknown as { FFI: NativeFfi }).FFI;

const IS_MACOS = process.platform === "darwin";
const MUSL = `libc.musl-${process.arch === "arm64" ? "aarch64" : "x86_64"}.so.1`;

/** Looks functions up in the C library. Each module binds only what it calls, as binding costs start-up time. */
export function bind<const Functions extends Record<string, FFIFunction>>(
  functions: Functions,
): Library<Functions>["symbols"] {
  const usual = dlopen(IS_MACOS ? "libSystem.B.dylib" : "libc.so.6", functions);
  const library = usual instanceof Error && !IS_MACOS ? dlopen(MUSL, functions) : usual;
  if (library instanceof Error) throw library;
  return library.symbols;
}

const ERRNO_FUNCTION = IS_MACOS ? "__error" : "__errno_location";
const errnoAddress = bind({ [ERRNO_FUNCTION]: { args: [], returns: "ptr" } })[ERRNO_FUNCTION]!() as Pointer;
let strerror: ((code: number) => unknown) | undefined;

function describe(code: number): string {
  strerror ??= bind({ strerror: { args: ["i32"], returns: "cstring" } }).strerror;
  return String(strerror(code));
}

export const addressOf: (view: NodeJS.TypedArray) => Pointer = ptr;

/** The error of the call that has just failed. */
export function errno(): number {
  return read.i32(errnoAddress);
}

export const Errno = {
  ENOENT: 2,
  EINTR: 4,
  EIO: 5,
  EBADF: 9,
  EPIPE: 32,
  ECONNRESET: IS_MACOS ? 54 : 104,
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
  return toUtf8(`${text}\0`);
}

/** A null-terminated `char *[]` and its strings in one buffer, so that the collector keeps them together. */
export function stringTable(strings: readonly string[]): Buffer {
  let at = (strings.length + 1) * 8;
  const table = Buffer.from(new ArrayBuffer(strings.reduce((sum, text) => sum + Buffer.byteLength(text) + 1, at)));
  const base = BigInt(ptr(table));
  strings.forEach((text, index) => {
    table.writeBigUInt64LE(base + BigInt(at), index * 8);
    at += table.write(text, at) + 1;
  });
  return table;
}
