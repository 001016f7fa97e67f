// Styled text is what a format expands to: characters, `#[...]` styles, and `##` for one `#`.

import { printable } from "../../base/printable.ts";
import { codePointWidth } from "../../vt/width.ts";

export type Piece =
  /** `source` is how the character is written. A mark that joins the character before it has no width. */
  | { kind: "character"; text: string; width: number; source: string }
  | { kind: "style"; text: string; source: string }
  /** A style with no `]`, which ends the text. */
  | { kind: "unclosed" };

/** Where a style ends. A `]` inside `#{...}` or after `#` is not its end. */
function closingBracket(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    if (text[at] === "#" && at + 1 < text.length && ",#{}:".includes(text[at + 1]!)) {
      if (text[++at] === "{") depth++;
    } else if (text[at] === "}") depth--;
    else if (text[at] === "]" && depth === 0) return at;
  }
  return -1;
}

/** Control characters are left out. Once `ignoresStyles` says so, `#[` is text. */
export function* piecesOf(text: string, ignoresStyles: () => boolean = () => false): Generator<Piece> {
  for (let at = 0; at < text.length; ) {
    if (text.startsWith("##", at)) {
      yield { kind: "character", text: "#", width: 1, source: "##" };
      at += 2;
    } else if (text.startsWith("#[", at) && !ignoresStyles()) {
      const end = closingBracket(text, at + 2);
      if (end < 0) return yield { kind: "unclosed" };
      yield { kind: "style", text: text.slice(at + 2, end), source: text.slice(at, end + 1) };
      at = end + 1;
    } else {
      const code = text.codePointAt(at)!;
      const source = String.fromCodePoint(code);
      const shown = code >= 0x20 && code < 0x7f ? source : printable(source);
      if (shown) yield { kind: "character", text: shown, width: codePointWidth(code), source };
      at += source.length;
    }
  }
}

/** How many cells a styled text takes. One with an unclosed style is not drawn, and takes none. */
export function styledWidth(text: string): number {
  let width = 0;
  for (const piece of piecesOf(text)) {
    if (piece.kind === "unclosed") return 0;
    if (piece.kind === "character") width += piece.width;
  }
  return width;
}

/** Keeps the first `limit` cells, as `#{=N:...}` does. */
export function trimLeft(text: string, limit: number): string {
  let [kept, width, afterHashes] = ["", 0, false];
  for (const piece of piecesOf(text)) {
    if (piece.kind === "unclosed" || (width >= limit && !(afterHashes && piece.kind === "style"))) break;
    if (piece.kind === "character") width += piece.width;
    // A last `#` after others is doubled like them.
    if (width <= limit) kept += afterHashes && piece.source === "#" ? "##" : piece.source;
    afterHashes = piece.source === "##";
  }
  return kept;
}

/** Keeps the last `limit` cells and every style, as `#{=-N:...}` does. */
export function trimRight(text: string, limit: number): string {
  const skipped = styledWidth(text) - limit;
  if (skipped <= 0) return text;
  let [kept, width, afterHashes] = ["", 0, false];
  for (const piece of piecesOf(text)) {
    if (piece.kind === "unclosed") break;
    if (piece.kind === "style" || width >= skipped) kept += afterHashes && piece.source === "#" ? "##" : piece.source;
    if (piece.kind === "character") width += piece.width;
    afterHashes = piece.source === "##";
  }
  return kept;
}

/** Styled text that shows `text` as it is. */
export function escapeStyles(text: string): string {
  return text.replaceAll("#", "##");
}
