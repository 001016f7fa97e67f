// What modifiers do to text. Their arguments have been expanded.

import { basename, dirname } from "node:path";
import type { RE2JS } from "re2js";
import { strftime } from "../../os/local-time.ts";
import { COLOR_VALUE_MASK, DEFAULT_COLOR } from "../../vt/color.ts";
import { usualRgb } from "../../vt/palette.ts";
import { textWidth } from "../../vt/width.ts";
import { INT_MAX } from "../options/declaration.ts";
import { compileGlob, compileRegex } from "../patterns.ts";
import { parseColour, TERMINAL_COLOUR } from "../styles/colour.ts";
import { styledWidth, trimLeft, trimRight } from "../styles/text.ts";
import { integerIn } from "./arithmetic.ts";
import type { Budget } from "./budget.ts";
import { removeEscapes } from "./syntax.ts";

export interface Applied {
  name: string;
  args: readonly string[];
}

const DAY = 86_400;
const SHELL_SPECIALS = /[|&;<>()$`\\"'*?[# =%]/g;
/** tmux's values for the sixteen named colours. */
const BASIC_RGB = [
  0x000000, 0x800000, 0x008000, 0x808000, 0x000080, 0x800080, 0x008080, 0xc0c0c0, 0x808080, 0xff0000, 0x00ff00,
  0xffff00, 0x0000ff, 0xff00ff, 0x00ffff, 0xffffff,
];

export function argumentsOf(modifiers: readonly Applied[], wanted: string): readonly string[] | undefined {
  return modifiers.findLast(({ name }) => name === wanted)?.args;
}

/** The longer ago, the less exact. */
export function shortTime(seconds: number, now: Date = new Date()): string {
  const then = new Date(seconds * 1000);
  const age = now.getTime() / 1000 - seconds;
  const months = (now.getFullYear() - then.getFullYear()) * 12 + now.getMonth() - then.getMonth();
  if (age < DAY) return strftime("%H:%M", seconds);
  if (months === 0 || age < 28 * DAY) return strftime("%a%d", seconds);
  return strftime(months < 12 ? "%d%b" : "%b%y", seconds);
}

function timeText(value: string, [flags = "", format]: readonly string[]): string | undefined {
  const seconds = integerIn(value, 1, Number.MAX_SAFE_INTEGER);
  if (seconds === undefined) return undefined;
  if (flags.includes("p")) return shortTime(seconds);
  return strftime(
    flags.includes("f") && format !== undefined ? removeEscapes(format) : "%a %b %e %H:%M:%S %Y",
    seconds,
  );
}

/** `t`, `b`, `d` and `q`, which act only on the value of a name. */
export function modifyValue(value: string, modifiers: readonly Applied[]): string | undefined {
  const time = argumentsOf(modifiers, "t");
  if (time) return timeText(value, time);
  let text = value;
  if (argumentsOf(modifiers, "b")) text = basename(text) || (text === "" ? "." : "/");
  if (argumentsOf(modifiers, "d")) text = dirname(text).replace(/(?<=[^/])\/+$/, "");
  if (quotesForShell(modifiers)) text = text.replace(SHELL_SPECIALS, "\\$&");
  if (modifiers.some(({ name, args }) => name === "q" && /[eh]/.test(args[0] ?? ""))) text = text.replaceAll("#", "##");
  return text;
}

export function quotesForShell(modifiers: readonly Applied[]): boolean {
  return modifiers.some(({ name, args }) => name === "q" && args.length === 0);
}

function spendOnMatching(budget: Budget, pattern: RE2JS, length: number): void {
  budget.spend(1 + (length * pattern.programSize()) / 16);
}

/** `flags` may have `r` for a regular expression, and `i` to ignore case. */
export function matches(source: string, text: string, flags: string, budget: Budget): boolean {
  const ignoresCase = flags.includes("i");
  const pattern = flags.includes("r") ? compileRegex(source, ignoresCase) : compileGlob(source, ignoresCase);
  if (!pattern) return false;
  spendOnMatching(budget, pattern, text.length + source.length);
  return pattern.test(text);
}

/** Each search starts afresh after the last match, so `^` matches there too, unless the pattern starts with it. */
function substitute(
  text: string,
  [source = "", replacement = "", flags = ""]: readonly string[],
  budget: Budget,
): string {
  const pattern = compileRegex(source, flags.includes("i"));
  if (!pattern || text === "") return text;
  budget.spend(source.length);
  let result = "";
  let copied = 0;
  for (let from = 0; from <= text.length; ) {
    const matcher = pattern.matcher(text.slice(from));
    const isFound = matcher.find();
    spendOnMatching(budget, pattern, 16 + (isFound ? matcher.end() : text.length - from));
    if (!isFound) break;
    const [start, end] = [from + matcher.start(), from + matcher.end()];
    const isAnchored = source.startsWith("^");
    if (end === copied && !isAnchored) {
      // An empty match where the last one ended is passed over.
      from += text.codePointAt(from)! > 0xffff ? 2 : 1;
      continue;
    }
    // A group that is empty or missing gives its digit.
    const group = (name: string): string =>
      (/\d/.test(name) && Number(name) <= matcher.groupCount() && matcher.group(Number(name))) || name;
    const inserted = replacement.replace(/\\(.?)/gsu, (_, name: string) => {
      const piece = group(name);
      budget.spendOnText(piece.length);
      return piece;
    });
    budget.spendOnText(inserted.length);
    result += text.slice(copied, start) + inserted;
    copied = from = end;
    if (isAnchored) break;
  }
  return result + text.slice(copied);
}

function numberIn(args: readonly string[] | undefined): number {
  return integerIn(args?.[0] ?? "", -INT_MAX, INT_MAX) ?? 0;
}

function shorten(text: string, limit: number, mark = ""): string {
  if (limit === 0) return text;
  const kept = limit > 0 ? trimLeft(text, limit) : trimRight(text, -limit);
  const marker = kept === text ? "" : mark;
  return limit > 0 ? kept + marker : marker + kept;
}

function pad(text: string, width: number, budget: Budget): string {
  const missing = Math.max(0, Math.abs(width) - textWidth(text));
  budget.spendOnText(missing);
  return width > 0 ? text + " ".repeat(missing) : " ".repeat(missing) + text;
}

export function reshapes({ name }: { name: string }): boolean {
  return name === "s" || name === "=" || name === "p" || name === "n" || name === "w";
}

/** `s`, `=`, `p`, `n` and `w`, always in that order. */
export function reshape(value: string, modifiers: readonly Applied[], budget: Budget): string {
  const last = (wanted: string, leastArgs = 1): readonly string[] | undefined =>
    modifiers.findLast(({ name, args }) => name === wanted && args.length >= leastArgs)?.args;
  let text = value;
  for (const { name, args } of modifiers) if (name === "s" && args.length >= 2) text = substitute(text, args, budget);
  // Measuring goes through a text a character at a time.
  if (last("=") || last("p") || argumentsOf(modifiers, "w")) budget.spend(text.length / 2);
  text = shorten(text, numberIn(last("=")), last("=", 2)?.[1]);
  if (last("p")) text = pad(text, numberIn(last("p")), budget);
  if (argumentsOf(modifiers, "n")) text = `${Buffer.byteLength(text)}`;
  return argumentsOf(modifiers, "w") ? `${styledWidth(text)}` : text;
}

export function characterOf(code: string): string {
  const value = integerIn(code, 32, 126);
  return value === undefined ? "" : String.fromCharCode(value);
}

export function hexadecimalOf(name: string): string {
  const colour = parseColour(name);
  if (colour === undefined || colour === DEFAULT_COLOR || colour === TERMINAL_COLOUR) return "";
  const basic = usualRgb(colour) === colour ? undefined : BASIC_RGB[colour & COLOR_VALUE_MASK];
  return (basic ?? usualRgb(colour) & COLOR_VALUE_MASK).toString(16).padStart(6, "0");
}
