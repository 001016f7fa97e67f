// Arguments, variables and paths are bytes, and need not be UTF-8. In a string, each byte that is not part of a
// character is the lone surrogate U+DC00 + byte, as in Python. Valid UTF-8 never decodes to one, and JSON keeps it.

const ESCAPE_BASE = 0xdc00;
/** With the `u` flag, the second half of a pair does not match. */
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
/** In text with one character for each byte: a run of well-formed UTF-8 (RFC 3629), or else one stray byte. */
const RUN_OR_STRAY =
  /((?:[^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]){1,4096})|[\x80-\xff]/g;

/** `encodeOs` gives the same bytes back, whatever they are. */
export function decodeOs(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    .toString("latin1")
    .replace(RUN_OR_STRAY, (match: string, run: string | undefined) =>
      run ? Buffer.from(run, "latin1").toString() : String.fromCharCode(ESCAPE_BASE + match.charCodeAt(0)),
    );
}

export function encodeOs(text: string): Uint8Array {
  if (text.isWellFormed()) return Buffer.from(text);
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : Uint8Array.of(part.charCodeAt(0) - ESCAPE_BASE))),
  );
}

/** A path in a form that `node:fs` takes without changing its bytes. */
export function osPath(path: string): string | Buffer {
  return path.isWellFormed() ? path : Buffer.from(encodeOs(path));
}
