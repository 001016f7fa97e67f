const encoder = new TextEncoder();

/** For what every command runs: the first use of `Buffer` would add a thirtieth to it. */
export function toUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}
