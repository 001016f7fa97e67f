/**
 * What a session and the one that runs in its pane say to each other, as `DCS 26661 n <base64> ST`. The payload is a
 * protocol buffer with Zellij's field numbers, so either side can be a Zellij.
 */

/** In the order of their numbers on the wire, from 1. */
const DIRECTIONS = ["left", "right", "up", "down"] as const;
type Direction = (typeof DIRECTIONS)[number];

/** A `direction` is the way in which the focus is travelling. An `ancestry` starts with the outermost session. */
export type NestingMessage =
  | { type: "announce"; name: string }
  | { type: "focus-host"; direction?: Direction }
  | { type: "zoom" | "zoomed"; on: boolean }
  | { type: "ping" | "pong" | "bye" | "focus-lost" }
  | { type: "welcome"; ancestry: string[]; descendKeys: string[] }
  | { type: "focus-gained"; direction?: Direction }
  | { type: "ancestry"; ancestry: string[] }
  | { type: "shortcuts"; ascendKeys: string[]; descendKeys: string[] };

export const PING_EVERY_MS = 2000;
export const MAX_PAYLOAD_LENGTH = 32 * 1024;
/** Of a longer list, the last are kept: sessions nest deeper than this, but only the nearest hosts are named. */
export const MAX_LIST_LENGTH = 16;
export const MAX_TEXT_BYTES = 256;

/** `control` is the one capability that there is. Everyone has it, so it is written and never read. */
type Field = readonly [name: string, kind: "text" | "texts" | "flag" | "direction" | "control"];
const CONTROL: Field = ["", "control"];

/** Each message's number, and its fields in the order of theirs, from 1. */
const LAYOUTS: Record<NestingMessage["type"], readonly [number, ...Field[]]> = {
  announce: [1, ["name", "text"], CONTROL],
  "focus-host": [2, ["direction", "direction"]],
  zoom: [3, ["on", "flag"]],
  pong: [4],
  bye: [5],
  welcome: [8, ["ancestry", "texts"], CONTROL, ["descendKeys", "texts"]],
  "focus-gained": [9, ["direction", "direction"]],
  "focus-lost": [10],
  zoomed: [11, ["on", "flag"]],
  ancestry: [12, ["ancestry", "texts"]],
  ping: [13],
  shortcuts: [14, ["ascendKeys", "texts"], ["descendKeys", "texts"]],
};

const VARINT = 0;
const DELIMITED = 2;
const FIXED_BYTES: Readonly<Record<number, number>> = { 1: 8, 5: 4 };
const MAX_VARINT_BYTES = 10;

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}

function delimited(number: number, bytes: readonly number[]): number[] {
  return [(number << 3) | DELIMITED, ...varint(bytes.length), ...bytes];
}

function writeField(number: number, kind: Field[1], value: unknown): number[] {
  if (kind === "control") return delimited(number, [1]);
  if (kind === "text" || kind === "texts") {
    const texts = ([value].flat() as string[]).slice(-MAX_LIST_LENGTH);
    const bytes = new Uint8Array(MAX_TEXT_BYTES);
    return texts.flatMap((text) =>
      delimited(number, [...bytes.subarray(0, new TextEncoder().encodeInto(text, bytes).written)]),
    );
  }
  const amount = kind === "flag" ? Number(value) : DIRECTIONS.indexOf(value as Direction) + 1;
  return amount === 0 ? [] : [(number << 3) | VARINT, amount];
}

/** The whole sequence. */
export function encodeNesting(message: NestingMessage): string {
  const [number, ...fields] = LAYOUTS[message.type];
  const values: Readonly<Record<string, unknown>> = message;
  const body = fields.flatMap(([name, kind], index) => writeField(index + 1, kind, values[name]));
  return `\x1bP26661n${Buffer.from(delimited(number, body)).toString("base64")}\x1b\\`;
}

type WireValue = number | Buffer;

/** The values of each field, by its number. Undefined if the bytes are no protocol buffer. */
function readFields(bytes: Buffer): Map<number, WireValue[]> | undefined {
  const fields = new Map<number, WireValue[]>();
  let at = 0;
  const readVarint = (): number => {
    for (let value = 0, place = 0; place < MAX_VARINT_BYTES && at < bytes.length; place++) {
      const byte = bytes[at++]!;
      value += (byte & 0x7f) * 0x80 ** place;
      if (byte < 0x80) return value;
    }
    return Number.NaN;
  };
  while (at < bytes.length) {
    const tag = readVarint();
    const wireType = tag % 8;
    const amount = wireType === VARINT || wireType === DELIMITED ? readVarint() : FIXED_BYTES[wireType];
    if (amount === undefined || Number.isNaN(amount)) return undefined;
    const start = at;
    if (wireType !== VARINT) at += amount;
    if (at > bytes.length) return undefined;
    const values = fields.getOrInsertComputed(Math.floor(tag / 8), () => []);
    values.push(wireType === VARINT ? amount : bytes.subarray(start, at));
  }
  return fields;
}

function readField(kind: Field[1], values: readonly WireValue[]): unknown {
  const amount = values.findLast((value) => typeof value === "number") ?? 0;
  if (kind === "flag") return amount !== 0;
  if (kind === "direction") return DIRECTIONS[amount - 1];
  const texts = values
    .filter((value) => typeof value !== "number")
    .slice(-MAX_LIST_LENGTH)
    .map((value) => value.toString("utf8", 0, MAX_TEXT_BYTES));
  return kind === "texts" ? texts : (texts.at(-1) ?? "");
}

/** Undefined for a payload that is too long, malformed, or of a kind that this version does not know. */
export function decodeNesting(payload: string): NestingMessage | undefined {
  if (payload.length > MAX_PAYLOAD_LENGTH || !/^[A-Za-z0-9+/]*={0,2}$/.test(payload)) return undefined;
  const outer = readFields(Buffer.from(payload, "base64"));
  for (const [type, [number, ...fields]] of Object.entries(LAYOUTS)) {
    const body = outer?.get(number)?.at(-1);
    const values = typeof body === "object" ? readFields(body) : undefined;
    if (!values) continue;
    const entries = fields.flatMap(([name, kind], index) =>
      kind === "control" ? [] : [[name, readField(kind, values.get(index + 1) ?? [])]],
    );
    return { type, ...Object.fromEntries(entries) };
  }
  return undefined;
}
