// Parses a format into parts, once. Nothing is an error: like tmux, it ends a format at what it cannot read.

/** A format inside another. It is parsed when it is first needed, so deep nesting costs no stack here. */
export class Format {
  private parsed: Part[] | undefined;

  constructor(readonly text: string) {}

  get parts(): readonly Part[] {
    this.parsed ??= parseParts(this.text);
    return this.parsed;
  }
}

export interface Modifier {
  name: string;
  args: Format[];
}

export type Loop = "S" | "W" | "P" | "L";

/** What a `#{...}` yields before its modifiers change that. */
export type Operation =
  | { kind: "variable"; name: string }
  | { kind: "literal"; text: string }
  | { kind: "nested" | "a" | "c" | "N" | "C" | "!" | "!!"; operand: Format }
  | { kind: "&&" | "||" | "?"; operands: Format[] }
  | { kind: "R" | "e"; left: Format; right: Format }
  | { kind: "compare"; operator: string; left: Format; right: Format }
  | { kind: "loop"; over: Loop; each: Format; current: Format };

export interface Replacement {
  kind: "replacement";
  /** What is between the braces. */
  source: string;
  modifiers: Modifier[];
  operation: Operation;
}

export type Part = string | { kind: "variable"; name: string } | { kind: "job"; command: Format } | Replacement;

const ALIASES: Readonly<Record<string, string>> = {
  D: "pane_id",
  F: "window_flags",
  H: "host",
  I: "window_index",
  P: "pane_index",
  S: "session_name",
  T: "pane_title",
  W: "window_name",
  h: "host_short",
};

const ESCAPABLE = ",#{}:";
const BARE_MODIFIER = /(?:[labcdnwETSWPL!<>]|\|\||&&|!!|[!=<>]=)(?=[;:])/y;
const TAKES_ARGUMENTS = "mCLNPSst=pReqW";
/** Any punctuation but the minus sign of a number. */
const DELIMITER = /[!-,./:-@[-`{-~]/;
const COMPARISONS = ["==", "!=", "<", ">", "<=", ">=", "m"];

/** The place of the first of `ends` that is neither escaped nor inside `#{...}`, or -1. */
function findOutside(text: string, from: number, ends: string): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at]!;
    const next = text[at + 1];
    if (character === "#" && next !== undefined && ESCAPABLE.includes(next)) {
      if (next === "{") depth++;
      at++;
      continue;
    }
    if (character === "}") depth--;
    if (depth === 0 && ends.includes(character)) return at;
  }
  return -1;
}

function closingParenthesis(text: string, from: number): number {
  for (let at = from, depth = 0; at < text.length; at++) {
    if (text[at] === "(") depth++;
    else if (text[at] === ")" && --depth === 0) return at;
  }
  return -1;
}

function splitAtCommas(text: string, most: number = Number.POSITIVE_INFINITY): Format[] {
  const pieces: Format[] = [];
  let from = 0;
  for (let comma = findOutside(text, 0, ","); comma >= 0 && pieces.length + 1 < most; ) {
    pieces.push(new Format(text.slice(from, comma)));
    from = comma + 1;
    comma = findOutside(text, from, ",");
  }
  return [...pieces, new Format(text.slice(from))];
}

/** Takes the `#` off each escape that is not inside `#{...}`. */
export function removeEscapes(text: string): string {
  let depth = 0;
  return text.replace(/#[,#{}:]|\}/g, (token, at: number) => {
    if (token === "#{") depth++;
    else if (token.endsWith("}") && depth > 0) depth--;
    else if (depth === 0 && token !== "}") return text[at + 1]!;
    return token;
  });
}

function endsModifier(character: string | undefined): boolean {
  return character === ";" || character === ":";
}

/** Reads a modifier's arguments into `args`, and returns the place after them, or -1. */
function readArguments(text: string, from: number, args: Format[]): number {
  const delimiter = text[from];
  if (delimiter === undefined) return -1;
  if (endsModifier(delimiter)) return from;
  if (!DELIMITER.test(delimiter)) {
    const end = findOutside(text, from, ";:");
    args.push(new Format(text.slice(from, end)));
    return end;
  }
  let at = from;
  while (at >= 0 && !endsModifier(text[at])) {
    if (endsModifier(text[at + 1])) return at + 1;
    const end = findOutside(text, at + 1, `${delimiter};:`);
    args.push(new Format(text.slice(at + 1, end)));
    at = end;
  }
  return at;
}

/** Text that does not start with modifiers and a colon is all body. */
function splitModifiers(text: string): { modifiers: Modifier[]; body: string } {
  const modifiers: Modifier[] = [];
  let at = 0;
  while (at >= 0 && text[at] !== ":") {
    if (text[at] === ";") at++;
    BARE_MODIFIER.lastIndex = at;
    const bare = BARE_MODIFIER.exec(text)?.[0];
    const name = bare ?? text[at];
    if (name === undefined || !(bare || TAKES_ARGUMENTS.includes(name))) break;
    const args: Format[] = [];
    at = readArguments(text, at + name.length, args);
    modifiers.push({ name, args });
  }
  return text[at] === ":" ? { modifiers, body: text.slice(at + 1) } : { modifiers: [], body: text };
}

/** Undefined if an operator lacks its second operand. */
function operationOf(modifiers: readonly Modifier[], body: string): Operation | undefined {
  const has = (wanted: string): boolean => modifiers.some(({ name }) => name === wanted);
  const last = (names: readonly string[]): string | undefined =>
    modifiers.findLast(({ name }) => names.includes(name))?.name;
  const operand = new Format(body);
  const [left, right] = splitAtCommas(body, 2) as [Format, Format?];
  if (has("l")) return { kind: "literal", text: removeEscapes(body) };
  for (const kind of ["a", "c"] as const) if (has(kind)) return { kind, operand };
  const over = (["S", "W", "P", "L"] as const).find(has);
  if (over === "L") return { kind: "loop", over, each: operand, current: operand };
  if (over) return { kind: "loop", over, each: left, current: right ?? left };
  for (const kind of ["N", "C"] as const) if (has(kind)) return { kind, operand };
  if (has("R")) return right && { kind: "R", left, right };
  for (const kind of ["!", "!!"] as const) if (has(kind)) return { kind, operand };
  const connective = last(["&&", "||"]) as "&&" | "||" | undefined;
  if (connective) return { kind: connective, operands: splitAtCommas(body) };
  const operator = last(COMPARISONS);
  if (operator) return right && { kind: "compare", operator, left, right };
  if (body.startsWith("?")) return { kind: "?", operands: splitAtCommas(body.slice(1)) };
  if (modifiers.some(({ name, args }) => name === "e" && args.length >= 1 && args.length <= 3))
    return right ? { kind: "e", left, right } : { kind: "literal", text: "" };
  return body.includes("#{") ? { kind: "nested", operand } : { kind: "variable", name: body };
}

function parseReplacement(source: string): Part | undefined {
  const { modifiers, body } = splitModifiers(source);
  const operation = operationOf(modifiers, body);
  if (operation?.kind === "variable" && modifiers.length === 0) return operation;
  return operation && { kind: "replacement", source, modifiers, operation };
}

const STYLE_START = /#+\[/y;
const HASHES = /#+/y;

function parseParts(text: string): Part[] {
  const parts: Part[] = [];
  const add = (part: Part): void => {
    if (typeof part === "string" && typeof parts.at(-1) === "string") parts.push(`${parts.pop()}${part}`);
    else if (part !== "") parts.push(part);
  };
  // Inside a style, `#F00` is a colour and no alias.
  let styleEnd = -1;
  let hasClosedStyles = true;
  let at = 0;
  for (let hash = text.indexOf("#"); hash >= 0; hash = text.indexOf("#", at)) {
    add(text.slice(at, hash));
    const next = text[hash + 1] ?? "";
    STYLE_START.lastIndex = hash;
    at = hash + 2;
    if (STYLE_START.test(text)) {
      // The hashes are left for whoever draws the style.
      at = STYLE_START.lastIndex;
      add(text.slice(hash, at));
      if (hasClosedStyles && hash > styleEnd) styleEnd = findOutside(text, hash, "]");
      hasClosedStyles = styleEnd >= 0;
    } else if (next === "#") {
      HASHES.lastIndex = hash;
      const pairs = HASHES.exec(text)![0].length >> 1;
      add("#".repeat(pairs));
      at = hash + pairs * 2;
    } else if (next === "{" || next === "(") {
      const end = next === "{" ? findOutside(text, hash, "}") : closingParenthesis(text, hash + 1);
      if (end < 0) return parts;
      const inside = text.slice(at, end);
      const part = next === "{" ? parseReplacement(inside) : { kind: "job" as const, command: new Format(inside) };
      if (!part) return parts;
      add(part);
      at = end + 1;
    } else if (next === "," || next === "}") {
      add(next);
    } else {
      const name = hash > styleEnd ? ALIASES[next] : undefined;
      add(name ? { kind: "variable", name } : `#${next}`);
    }
  }
  add(text.slice(at));
  return parts;
}

const MAX_CACHED_CHARACTERS = 1 << 18;
const cache = new Map<string, Format>();
let cachedCharacters = 0;

/** Formats with the time in them differ every second, so the cache is emptied when it is full. */
export function formatOf(text: string): Format {
  const known = cache.get(text);
  if (known) return known;
  cachedCharacters += text.length + 1;
  if (cachedCharacters > MAX_CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = text.length;
  }
  const format = new Format(text);
  cache.set(text, format);
  return format;
}
