// Limits the text in a tool's result, which goes into a model's context. Each cut is marked where it was made.

import type { Json } from "../protocol/action-call.ts";

/** Below what the common agents keep of a tool's result. */
export const USUAL_MAX_BYTES = 30_000;
export const LEAST_MAX_BYTES = 1000;
export const GREATEST_MAX_BYTES = 1_000_000;
/** Room for the line that says what was cut. */
const NOTE_BYTES = 200;
/** A line of a text that is too large keeps at most this share of the limit, so that it cannot push out all others. */
const LINE_SHARE = 1 / 4;

function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** Keeps both ends, and whole characters. */
function shortenLine(line: string, maxBytes: number): string {
  if (Buffer.byteLength(line) <= maxBytes) return line;
  const bytes = Buffer.from(line);
  const kept = Math.floor((maxBytes - NOTE_BYTES) / 2);
  let [from, to] = [kept, bytes.length - kept];
  while (isContinuation(bytes[from])) from--;
  while (isContinuation(bytes[to])) to++;
  const note = `[girih: cut ${to - from} bytes of this line to fit max_bytes]`;
  return `${bytes.toString("utf8", 0, from)}${note}${bytes.toString("utf8", to)}`;
}

/** Keeps the last lines, as those are the newest. */
export function capText(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const lines = text.split("\n");
  const lineBytes = lines.length === 1 ? maxBytes - NOTE_BYTES - 1 : maxBytes * LINE_SHARE;
  const kept: string[] = [];
  for (let room = maxBytes - NOTE_BYTES; lines.length > 0; lines.pop()) {
    const line = shortenLine(lines.at(-1)!, lineBytes);
    room -= Buffer.byteLength(line) + 1;
    if (room < 0) break;
    kept.push(line);
  }
  const cutBytes = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
  if (lines.length > 0) kept.push(`[girih: cut the first ${lines.length} lines (${cutBytes} bytes) to fit max_bytes]`);
  return kept.reverse().join("\n");
}

/** Caps each text in a result. */
export function capResult(result: Json | undefined, maxBytes: number): { value: Json | undefined; isCut: boolean } {
  let isCut = false;
  const cap = (value: Json | undefined): Json | undefined => {
    if (typeof value === "string") {
      const capped = capText(value, maxBytes);
      isCut ||= capped !== value;
      return capped;
    }
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(cap) as Json;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, cap(each)]));
  };
  const value = cap(result);
  return { value, isCut };
}
