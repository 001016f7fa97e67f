// JSON, with or without comments. jsonc-parser finds the places. Its own `modify` is not used, as it reformats the
// neighbours of a change and parts them from their comments.

import { createScanner, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Format, KeyPath } from "./format.ts";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, from: number, to: number, added = ""): string {
  return text.slice(0, from) + added + text.slice(to);
}

/** Of two members with one name, the last counts, as it does for `JSON.parse`. */
function memberOf({ children = [] }: Node, key: string | number): Node {
  return typeof key === "number" ? children[key]! : children.findLast((each) => each.children![0]!.value === key)!;
}

function nodeAt(text: string, path: KeyPath): Node {
  const step = (node: Node, key: string | number): Node =>
    typeof key === "number" ? memberOf(node, key) : memberOf(node, key).children![1]!;
  return path.reduce(step, parseTree(text, [], OPTIONS)!);
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function lineStart(text: string, offset: number): number {
  return text.lastIndexOf("\n", offset) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))![0];
}

/** Where the blanks that come before `offset` begin. */
function blanksBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function add(given: string, path: KeyPath, value: unknown): string {
  const newline = given.includes("\r\n") ? "\r\n" : "\n";
  const isBlank = parseTree(given, [], OPTIONS) === undefined;
  const text = isBlank ? `${given}${/[^\n]$/.test(given) ? newline : ""}{}${newline}` : given;
  const parent = nodeAt(text, path.slice(0, -1));
  const label = typeof path.at(-1) === "string" ? `${JSON.stringify(path.at(-1))}: ` : "";
  const last = parent.children!.at(-1);
  const comma = last && commaAfter(text, last);
  if (last && lineStart(text, endOf(parent) - 1) <= parent.offset) {
    const inline = ` ${label}${JSON.stringify(value)}`;
    if (comma !== undefined) return splice(text, comma + 1, comma + 1, `${inline},`);
    return splice(text, endOf(last), endOf(last), `,${inline}`);
  }

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const indent = last && lineStart(text, last.offset) > parent.offset ? indentAt(text, last.offset) : outer + unit;
  const member = `\n${label}${JSON.stringify(value, undefined, unit)}`.replaceAll("\n", newline + indent);
  // After any comments, which stay with the members that they follow.
  const at = blanksBefore(text, endOf(parent) - 1);
  if (!last)
    return splice(text, at, at, text.slice(at, endOf(parent)).includes("\n") ? member : member + newline + outer);
  if (comma !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

function remove(text: string, path: KeyPath): string {
  const parent = nodeAt(text, path.slice(0, -1));
  const member = memberOf(parent, path.at(-1)!);
  const previous = parent.children![parent.children!.indexOf(member) - 1];
  const comma = commaAfter(text, member);
  const from = blanksBefore(text, member.offset);
  const rest = (comma === undefined ? text : splice(text, comma, comma + 1)).slice(endOf(member));
  // A line comment must not take in what shared the member's line.
  const gapStart = Math.max(lineStart(text, from - 1), previous ? endOf(previous) : parent.offset);
  const followsComment = text.slice(gapStart, from).includes("//");
  const edited = text.slice(0, followsComment && !/^[ \t]*\r?\n/.test(rest) ? member.offset : from) + rest;
  const spare = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return spare === undefined ? edited : splice(edited, spare, spare + 1);
}

function read(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, OPTIONS);
  const [first] = errors;
  if (!first) return value === undefined ? {} : value;
  const reason = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new Error(`it is not valid JSON: ${reason} on line ${text.slice(0, first.offset).split("\n").length}`);
}

export const json: Format = { read, add, remove };
