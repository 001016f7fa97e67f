// The C library's strftime, which knows every directive and the names of time zones.

import { decodeOs, encodeOs } from "../base/os-string.ts";
import { bind } from "./ffi/libc.ts";

const libc = bind({
  localtime_r: { args: ["ptr", "ptr"], returns: "ptr" },
  strftime: { args: ["ptr", "usize", "ptr", "ptr"], returns: "usize" },
});

/** Larger than `struct tm` on any system. */
const brokenDown = new Uint8Array(128);
const output = new Uint8Array(8192);

/** Empty if the result would be over 8 KiB, or the year is out of range. */
export function strftime(format: string, seconds: number): string {
  if (!libc.localtime_r(BigInt64Array.of(BigInt(seconds)), brokenDown)) return "";
  const length = Number(libc.strftime(output, output.length, encodeOs(`${format}\0`), brokenDown));
  return decodeOs(output.subarray(0, length));
}
