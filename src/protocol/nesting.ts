/**
 * What a session and the one that runs in its pane say to each other, as `DCS 26661 n <base64> ST`. The payload is a
 * protocol buffer with Zellij's field numbers, so either side can be a Zellij.
 */

import { UserError } from "../base/errors.ts";
import { decode, encode } from "./protobuf.ts";
import { bool, bytes, converted, list, message, only, optional, type Shape, uint } from "./shape.ts";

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
/**
 * A longer list keeps its last entries. Sessions can nest deeper than this, but only the nearest outer ones are named.
 */
export const MAX_LIST_LENGTH = 16;
export const MAX_TEXT_BYTES = 256;

function cutToBytes(whole: string): Uint8Array {
  const kept = new Uint8Array(MAX_TEXT_BYTES);
  return kept.subarray(0, new TextEncoder().encodeInto(whole, kept).written);
}

const shortText = converted(bytes, (read) => Buffer.from(read).toString("utf8", 0, MAX_TEXT_BYTES), cutToBytes);
const keepLast = (all: readonly string[]): readonly string[] => all.slice(-MAX_LIST_LENGTH);
const texts = converted(list(shortText), keepLast, keepLast);
const direction = converted<number | undefined, Direction | undefined>(
  optional(uint),
  (number = 0) => DIRECTIONS[number - 1],
  (name) => name && DIRECTIONS.indexOf(name) + 1,
);
const flag = converted(
  optional(bool),
  (isOn) => isOn === true,
  (isOn) => isOn || undefined,
);
/** The protocol has one capability, which every peer has. So this field is written and never read. */
const capabilities = converted(
  list(uint),
  () => undefined,
  () => [1],
);

/** Each message's number and fields. */
const MESSAGES: Record<NestingMessage["type"], readonly [number, Shape<object>]> = {
  announce: [1, message({ name: [1, shortText], capabilities: [2, capabilities] })],
  "focus-host": [2, message({ direction: [1, direction] })],
  zoom: [3, message({ on: [1, flag] })],
  pong: [4, message({})],
  bye: [5, message({})],
  welcome: [8, message({ ancestry: [1, texts], capabilities: [2, capabilities], descendKeys: [3, texts] })],
  "focus-gained": [9, message({ direction: [1, direction] })],
  "focus-lost": [10, message({})],
  zoomed: [11, message({ on: [1, flag] })],
  ancestry: [12, message({ ancestry: [1, texts] })],
  ping: [13, message({})],
  shortcuts: [14, message({ ascendKeys: [1, texts], descendKeys: [2, texts] })],
};

const anyMessage = message(
  Object.fromEntries(
    Object.entries(MESSAGES).map(([type, [number, shape]]) => [type, [number, optional(shape)] as const]),
  ),
);

/** Returns the whole escape sequence. */
export function encodeNesting(sent: NestingMessage): string {
  return `\x1bP26661n${Buffer.from(encode(only(...MESSAGES[sent.type]), sent)).toString("base64")}\x1b\\`;
}

/** Undefined for a payload that is too long, malformed, or of a kind that this version does not know. */
export function decodeNesting(payload: string): NestingMessage | undefined {
  if (payload.length > MAX_PAYLOAD_LENGTH || !/^[A-Za-z0-9+/]*={0,2}$/.test(payload)) return undefined;
  try {
    const [found] = Object.entries(decode(anyMessage, Buffer.from(payload, "base64")));
    return found && ({ type: found[0], ...found[1] } as NestingMessage);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
