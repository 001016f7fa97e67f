import type { RE2JS } from "re2js";
import { kindOf, SIGN } from "./character-kinds.ts";
import { composed, type Span } from "./search-text.ts";

/** The cost of each character searched grows with the size of the compiled expression. */
const MAX_REGEX_INSTRUCTIONS = 500;
/** How long a regular expression may take over one line. */
const REGEX_MS = 200;
const FEW_LOOKS = 4;

export interface PatternOptions {
  ignoreCase: boolean;
  wholeWord: boolean;
  /**
   * The engine to read the text as a regular expression with. RE2 takes time in proportion to the text, whereas
   * JavaScript's own can take minutes over one line and cannot be interrupted.
   */
  regex: typeof RE2JS | undefined;
}

/** Its message goes in the pane's title. */
export class PatternError extends Error {}

/** Finds the first match in a text from an offset on. */
type Finder = (text: string, from: number) => Span | undefined;

function literalFinder(needle: string, ignoreCase: boolean): Finder {
  const expression = new RegExp(needle.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), ignoreCase ? "giu" : "gu");
  return (text, from) => {
    expression.lastIndex = from;
    const match = expression.exec(text);
    return match ? [match.index, expression.lastIndex] : undefined;
  };
}

function regexFinder(engine: typeof RE2JS, source: string, ignoreCase: boolean): Finder {
  let expression: RE2JS;
  try {
    expression = engine.compile(source, ignoreCase ? engine.CASE_INSENSITIVE : 0);
  } catch {
    throw new PatternError("invalid regex");
  }
  if (expression.programSize() > MAX_REGEX_INSTRUCTIONS) throw new PatternError("regex too large");
  return (text, from) => {
    if (from === 0 && !expression.test(text)) return undefined;
    const matcher = expression.matcher(text);
    return matcher.find(from) ? [matcher.start(), matcher.end()] : undefined;
  };
}

/** Whether a word goes on from a match's edge into the character beside it. */
function goesOn(edge: string | undefined, beside: string | undefined): boolean {
  const [own, other] = [edge, beside].map((character) => kindOf(character?.codePointAt(0) ?? 0)) as [number, number];
  return other > SIGN && (own === other || own <= SIGN);
}

function isWholeWord(text: string, [start, end]: Span): boolean {
  const before = (at: number): string | undefined => [...text.slice(Math.max(0, at - 2), at)].at(-1);
  const after = (at: number): string => text.slice(at, at + 2);
  return !goesOn(after(start), before(start)) && !goesOn(before(end), after(end));
}

/** What is searched for. */
export class Pattern {
  private readonly find: Finder;
  private readonly text: string;

  constructor(
    text: string,
    private readonly options: PatternOptions,
  ) {
    const { regex, ignoreCase } = options;
    this.text = composed(text);
    this.find = regex ? regexFinder(regex, this.text, ignoreCase) : literalFinder(this.text, ignoreCase);
  }

  /** Whether it can match only where another does, as when a letter has been typed after that one. */
  narrows({ text, options }: Pattern): boolean {
    const isLiteral = !this.options.regex && !options.regex && !options.wholeWord;
    return isLiteral && (options.ignoreCase || !this.options.ignoreCase) && this.text.startsWith(text);
  }

  /** The number of matches in some lines that are parted by newlines. */
  countIn(lines: string): number {
    if (!this.options.regex) return this.spansIn(lines).length;
    return lines.split("\n").reduce((sum, line) => sum + this.spansIn(line).length, 0);
  }

  /** The matches in a line, in order. None is empty and none overlaps another. */
  spansIn(text: string): Span[] {
    const { regex, wholeWord } = this.options;
    const spans: Span[] = [];
    const deadline = regex ? performance.now() + REGEX_MS : 0;
    for (let from = 0, looks = 0; from < text.length; ) {
      // A busy machine can stall one search for that long, so the limit applies only to a line that needs many.
      if (regex && ++looks > FEW_LOOKS && performance.now() > deadline) throw new PatternError("regex too slow");
      const span = this.find(text, from);
      if (!span) break;
      const [start, end] = span;
      const counts = end > start && (!wholeWord || isWholeWord(text, span));
      if (counts) spans.push(span);
      from = counts ? end : start + String.fromCodePoint(text.codePointAt(start) ?? 0).length;
    }
    return spans;
  }
}
