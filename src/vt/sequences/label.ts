// Helpers for the text of OSC strings.

import { MAX_LABEL_BYTES } from "../limits.ts";

const CONTROL_CHARACTERS = /\p{Cc}/gu;

export function withoutControls(text: string): string {
  return text.replace(CONTROL_CHARACTERS, "");
}

export function isShortEnough(text: string): boolean {
  return Buffer.byteLength(text) <= MAX_LABEL_BYTES;
}

/** A program's text, fit to be kept and shown: with no control characters, and cut between characters. */
export function labelFrom(written: string): string {
  const text = withoutControls(written);
  if (isShortEnough(text)) return text;
  const bytes = new Uint8Array(MAX_LABEL_BYTES);
  return new TextDecoder().decode(bytes.subarray(0, new TextEncoder().encodeInto(text, bytes).written));
}

/** The text before the first semicolon and after it. Nothing if there is none. */
export function splitOnce(text: string): [string, string] | undefined {
  const at = text.indexOf(";");
  return at < 0 ? undefined : [text.slice(0, at), text.slice(at + 1)];
}
