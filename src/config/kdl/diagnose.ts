import type { UserError } from "../../base/errors.ts";
import { kdlError, quoted } from "./errors.ts";
import type { Masked } from "./mask.ts";
import type { KdlSource, Position } from "./nodes.ts";

const CURLY_QUOTE = /[“”„‘’]/;
const YAML_LINE = /^(?:---[ \t]*$|[ \t]*(?:- )?[\w-]+:(?:[ \t]|$))/m;
const KDL_2 = /#(?:true|false|null|-?inf|nan)\b|#+"|"""/;
const BARE_WORD = /[^\s"{}();=\\/]/;

export function yamlError(at: Position): UserError {
  return kdlError(
    at,
    "This is YAML, which Zellij read until version 0.32; the format is now KDL.",
    "`girih setup --dump-config` and `girih setup --dump-layout default` print files to start from.",
  );
}

function curlyQuoteError(at: Position): UserError {
  return kdlError(at, "This is a curly quote, which KDL does not take for a quote.", 'Write a straight one: ".');
}

/** A string that lacks its closing quote runs on to the next, so the fault shows lines after its cause. */
function runawayString(at: Position): UserError {
  const curly = at.source.text.slice(at.offset).split("\n", 1)[0]!.search(CURLY_QUOTE);
  if (curly >= 0) return curlyQuoteError({ ...at, offset: at.offset + curly });
  return kdlError(at, "This string has no closing quote.");
}

/** Names the likely cause of a syntax error that the library found at `offset`. */
export function diagnose(source: KdlSource, masked: Masked, offset: number): UserError {
  const at = (place: number): Position => ({ source, offset: place, end: place + 1 });
  const { text, endless, openBrace } = masked;
  const before = text.slice(0, offset);
  const lineStart = before.lastIndexOf("\n") + 1;
  const line = text.slice(lineStart).split("\n", 1)[0]!;

  const yaml = text.search(YAML_LINE);
  if (yaml >= 0 && !/\{[ \t]*$/m.test(text)) return yamlError(at(yaml));
  if (CURLY_QUOTE.test(line)) return curlyQuoteError(at(lineStart + line.search(CURLY_QUOTE)));
  if (/^\s*#(?:\s|$)/.test(line))
    return kdlError(at(lineStart + line.indexOf("#")), "A comment starts with //, not #.");
  if (KDL_2.test(line)) {
    const message = "This is KDL 2 syntax, and this file is read as KDL 1.";
    return kdlError(at(lineStart + line.search(KDL_2)), message, 'Write true, false, null, "text" or r#"text"#.');
  }
  for (const { 0: string, index } of line.matchAll(/" *"/g)) {
    const [start, end] = [lineStart + index, lineStart + index + string.length];
    const touchesNext = BARE_WORD.test(text[end] ?? " ") || text[end] === '"';
    if (touchesNext && source.text.slice(start, end).includes("\n")) return runawayString(at(start));
  }
  if (text.slice(offset).trim() === "") {
    if (endless && source.text[endless.offset] === "/") return kdlError(endless, "This comment has no closing */.");
    if (endless) return runawayString(endless);
    if (openBrace) return kdlError(openBrace, "This block has no closing }.");
  }
  return unexpected(text, at(offset));
}

function unexpected(text: string, at: Position): UserError {
  const { offset } = at;
  const isBare = (index: number): boolean => BARE_WORD.test(text[index] ?? " ");
  let [start, end] = [offset, offset];
  while (isBare(start - 1)) start--;
  while (isBare(end)) end++;
  const word = text.slice(start, end);
  const previous =
    text
      .slice(0, start)
      .replace(/(?<![ \t])[ \t]+$/, "")
      .at(-1) ?? "\n";
  const startsNode = "\n;{".includes(previous);
  if (/^\p{L}[^[\]<>,]*$/u.test(word) && !startsNode && previous !== "}" && !/^(?:true|false|null)$/.test(word)) {
    const message = `${quoted(word)} needs quotes: a bare word as a value is KDL 2 syntax, and this file is read as KDL 1.`;
    return kdlError({ ...at, offset: start }, message);
  }
  if (word !== "") return kdlError({ ...at, offset: start }, `${quoted(word)} is not expected here.`);
  const character = text[offset];
  if (character === "}" && !startsNode) return kdlError(at, 'A node must end with ";" or a new line before "}".');
  if (character === "{" && startsNode) return kdlError(at, 'A "{" must be on the same line as its node.');
  if (character === undefined || character === "\n") return kdlError(at, "The line ends too soon.");
  return kdlError(at, `${quoted(character)} is not expected here.`);
}
