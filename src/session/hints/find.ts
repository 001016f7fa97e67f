// Finds what is worth a hint in a line of text. A line is cut into words and each is tested whole, so the time taken is in
// proportion to its length.

import type { Span } from "../text/search-text.ts";
import type { Hint } from "./shown.ts";

export interface Found {
  span: Span;
  opens?: Hint["opens"];
}

/** A URL also ends at the lines and glyphs that frames and prompts are drawn with, and at CJK punctuation. */
const URL_TEXT =
  /\b[a-z][a-z\d+]{1,15}:\/\/[^\s<>"`\u2018-\u201d\u2026\u2500-\u259f\u3000-\u303f\ue000-\uf8ff\uff01-\uff1f]+/gi;
const QUOTED_PATH = /(["'])((?:~|\.{0,2})\/[^"']{1,255})\1/g;
/** Brackets count in a folder such as `app/[id]`, and round an IPv6 address that has a port. */
const WORD = /(?:[\p{L}\p{N}\p{M}_~.@%+:/-]|(?<=\/)[[(][\w.-]{1,64}[\])]|\[[\da-f:]{2,39}\](?=:\d))+/giu;
const MAX_WORD_LENGTH = 4096;
const SENTENCE_ENDS = ".,:;!?'*";
const WORD_ENDS = ".:@%";
const OPENER_OF: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };

/** An email address, or a place as scp and git name it. */
const USER_AT_HOST = /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+(?::[\w~./-]+)?$/i;
const HOST_AND_PORT = /^(?:localhost|\[[\da-f:]+\]):\d{1,5}$|^[\da-f]{2}(?::[\da-f]{2}){5}$/i;
const FILE_AND_LINE = /^([^:]+):(\d{1,9})(?::\d+)?(?=:|$)/;
const FILE_NAME =
  /^(?:[\p{L}\p{N}_][\p{L}\p{N}\p{M}_+-]*(?:\.[\p{L}\p{N}_+-]+)*\.[a-z][a-z\d]{0,9}|(?:\.[a-z][\w-]+)+|[A-Z][a-z]+file)$/u;
const ABBREVIATION = /^[a-z](?:\.[a-z])+$/i;
/** How Python and tsc give the line after a path. */
const LINE_AFTER = /^(?:", line |\()(\d{1,9})[,)\s]/;
const DIFF_HEADER = /^\s*(?:diff --git|---|\+\+\+) [ab]\//;
/** A UUID, an IPv4 address, an address in memory, or a hash. */
const NUMBER =
  /(?<![\p{L}\p{N}])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d{1,5})?(?!\.\d)|0x[\da-f]{4,32}|(?<!\d\.)(?=[a-f]{0,11}\d|[a-f]{12})[\da-f]{7,128})(?![\p{L}\p{N}])/giu;

function withoutEnd(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text[end - 1]!)) end--;
  return text.slice(0, end);
}

/** A URL may have brackets of its own, and ends at one that it has not opened. */
function trimUrl(text: string): string {
  const open: string[] = [];
  for (const { 0: bracket, index } of text.matchAll(/[()[\]{}]/g)) {
    if (!(bracket in OPENER_OF)) open.push(bracket);
    else if (open.pop() !== OPENER_OF[bracket]) return withoutEnd(text.slice(0, index), SENTENCE_ENDS);
  }
  return withoutEnd(text, SENTENCE_ENDS);
}

function isPath(word: string): boolean {
  if (word.includes("/")) return /\p{L}/u.test(word) && !word.startsWith("//");
  return FILE_NAME.test(word) && !(ABBREVIATION.test(word) && !/\.[ch]$/.test(word));
}

function isIpv6(word: string): boolean {
  const address = /^([\da-f]*:[\da-f:.]+)(?:\/\d{1,3})?$/i.exec(word)?.[1];
  return address !== undefined && /\d/.test(address) && URL.canParse(`http://[${address}]`);
}

function pathAt(text: string, start: number, path: string): Found {
  const end = start + path.length;
  const line = LINE_AFTER.exec(`${text.slice(end, end + 20)} `)?.[1];
  return { span: [start, end], opens: { path, line: line === undefined ? undefined : Number(line) } };
}

function* inWord(text: string, at: number, word: string): Generator<Found> {
  if (word.includes(":") || word.includes("@")) {
    if (USER_AT_HOST.test(word) || HOST_AND_PORT.test(word) || isIpv6(word))
      return yield { span: [at, at + word.length] };
    const [place, path = "", line] = FILE_AND_LINE.exec(word) ?? [];
    if (place && isPath(path)) {
      yield { span: [at, at + place.length], opens: { path, line: Number(line) } };
      return yield* inParts(text, at + place.length, word.slice(place.length));
    }
  }
  yield* inParts(text, at, word);
}

/** Colons part a word, as in `PATH` or a prompt. The numbers come last, since a path may have one in it. */
function* inParts(text: string, at: number, word: string): Generator<Found> {
  let start = at;
  for (const part of word.split(":")) {
    const side = /^[ab]\//.test(part) && DIFF_HEADER.test(text) ? 2 : 0;
    if (isPath(part)) yield pathAt(text, start + side, part.slice(side));
    start += part.length + 1;
  }
  if (word.length < 6) return;
  for (const { 0: number, index } of word.matchAll(NUMBER)) yield { span: [at + index, at + index + number.length] };
}

function* builtIn(text: string): Generator<Found> {
  for (const { 0: match, index } of text.matchAll(URL_TEXT)) {
    const url = trimUrl(match);
    if (!url.endsWith("://")) yield { span: [index, index + url.length], opens: { url } };
  }
  for (const { 2: path = "", index } of text.matchAll(QUOTED_PATH))
    if (path.includes(" ")) yield pathAt(text, index + 1, path);
  for (const { 0: match, index } of text.matchAll(WORD)) {
    if (match.length > 2 && match.length <= MAX_WORD_LENGTH) yield* inWord(text, index, withoutEnd(match, WORD_ENDS));
  }
}

/** The matches in order. None overlaps another, and those of the user's patterns, `own`, come before the rest. */
export function findInLine(text: string, own: readonly Span[] = []): Found[] {
  const taken = new Uint8Array(text.length);
  const mine = own.map((span): Found => {
    const matched = text.slice(...span);
    return { span, opens: /^https?:\/\//.test(matched) ? { url: matched } : { path: matched } };
  });
  const found = [...mine, ...builtIn(text)].filter(({ span: [start, end] }) => {
    if (end <= start || taken.subarray(start, end).includes(1)) return false;
    taken.fill(1, start, end);
    return true;
  });
  return found.sort((first, second) => first.span[0] - second.span[0]);
}
