import { kdlError } from "./errors.ts";
import { type Position, textAt } from "./nodes.ts";

const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", "\\": "\\", '"': '"' };
const LAST_CODE_POINT = 0x10ffff;

function fromCodePoint(digits: string): string | undefined {
  const code = Number.parseInt(digits, 16);
  const isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return code > LAST_CODE_POINT || isSurrogate ? undefined : String.fromCodePoint(code);
}

/** The value of the quoted or raw string that is written at a position. */
export function readString(at: Position): string {
  const written = textAt(at);
  if (written.startsWith("r")) {
    const quote = written.indexOf('"');
    return written.slice(quote + 1, -quote);
  }
  const body = written.slice(1, -1);
  if (!body.includes("\\")) return body;
  return body.replace(/\\(?:u\{([\da-fA-F]{1,6})\}|(.))/gs, (whole, digits, letter, index) => {
    const character = digits ? fromCodePoint(digits) : letter === "/" ? "/" : ESCAPED[letter];
    if (character !== undefined) return character;
    const place = { ...at, offset: at.offset + 1 + index };
    if (/^\\[s\s]/.test(whole)) {
      throw kdlError(place, "This escape is KDL 2 syntax, and this file is read as KDL 1.", "Write a plain space.");
    }
    throw kdlError(place, `${whole} is not an escape.`, "Write a backslash as \\\\, and a character as \\u{1b}.");
  });
}

/** The KDL string that reads back as `text`. It holds no control character and stays on one line. */
export function quoteKdl(text: string): string {
  const special = /["\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/g;
  const body = text.toWellFormed().replace(special, (character) => {
    const letter = Object.keys(ESCAPED).find((each) => ESCAPED[each] === character);
    return letter ? `\\${letter}` : `\\u{${character.charCodeAt(0).toString(16)}}`;
  });
  return `"${body}"`;
}
