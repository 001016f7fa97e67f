const SPACE = 0x20;
const ZERO = 0x30;
const BACKSLASH = 0x5c;

/** Controls and backslashes become `\ooo`, as in `%output`. All else stays as it is, whether or not it is UTF-8. */
export function escapeOctal(bytes: Uint8Array): Buffer {
  let length = bytes.length;
  for (let at = 0; at < bytes.length; at++) if (bytes[at]! < SPACE || bytes[at] === BACKSLASH) length += 3;
  const escaped = Buffer.allocUnsafe(length);
  for (let from = 0, to = 0; from < bytes.length; from++) {
    const byte = bytes[from]!;
    if (byte >= SPACE && byte !== BACKSLASH) {
      escaped[to++] = byte;
      continue;
    }
    escaped[to++] = BACKSLASH;
    escaped[to++] = ZERO + (byte >> 6);
    escaped[to++] = ZERO + ((byte >> 3) & 7);
    escaped[to++] = ZERO + (byte & 7);
  }
  return escaped;
}
