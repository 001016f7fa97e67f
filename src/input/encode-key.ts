import { encodeKittyKey } from "./encode-kitty.ts";
import { encodeLegacyKey } from "./encode-legacy.ts";
import { type Key, UNKNOWN_KEY } from "./key.ts";
import type { InputModes } from "./modes.ts";

/** The bytes that a program with these modes reads for a key. Empty if it is to get nothing. */
export function encodeKey(key: Key, modes: InputModes): Uint8Array {
  if (key.bytes && (key.name === UNKNOWN_KEY || modes.kittyKeyboard === 0)) return key.bytes;
  const kitty = modes.kittyKeyboard === 0 ? undefined : encodeKittyKey(key, modes.kittyKeyboard);
  const text = kitty ?? encodeLegacyKey(key, modes);
  // Nearly every key is one ASCII byte, which needs no call into the UTF-8 encoder.
  return text.length === 1 && text < "\x80" ? Uint8Array.of(text.charCodeAt(0)) : Buffer.from(text);
}
