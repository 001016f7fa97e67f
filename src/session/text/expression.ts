import type { RE2JS } from "re2js";
import { invalid, messageOf } from "../../base/errors.ts";
import { composed, type Span } from "./search-text.ts";

/** With the limit on a line's length, this bounds the time that one match takes. */
const MAX_INSTRUCTIONS = 500;
/** An expression that is still finding matches in one line after this long keeps those that it has. */
const MAX_LINE_MS = 20;

/** A plugin's or a user's regular expression. It runs on RE2, whose time is in proportion to the text. */
export class Expression {
  /** It matches nothing until it is compiled, nor if that fails. */
  private compiled: RE2JS | undefined;
  isPending = true;

  constructor(readonly source: string) {}

  /** Throws a `UserError` if the expression is wrong or too large. */
  compile(engine: typeof RE2JS): void {
    this.isPending = false;
    try {
      const compiled = engine.compile(composed(this.source));
      if (compiled.programSize() > MAX_INSTRUCTIONS) throw new Error("it is too large");
      this.compiled = compiled;
    } catch (error) {
      throw invalid(`Cannot highlight ${JSON.stringify(this.source)}: ${messageOf(error)}.`);
    }
  }

  /** Each match's first group, if that took part, and else all of it. */
  spansIn(text: string, most: number): Span[] {
    const spans: Span[] = [];
    // Most lines have no match, and `test` finds that out sooner.
    const matcher = this.compiled?.test(text) ? this.compiled.matcher(text) : undefined;
    const deadline = performance.now() + MAX_LINE_MS;
    while (spans.length < most && matcher?.find()) {
      const group = matcher.groupCount() > 0 && matcher.start(1) >= 0 ? 1 : 0;
      if (matcher.end(group) > matcher.start(group)) spans.push([matcher.start(group), matcher.end(group)]);
      if (performance.now() > deadline) break;
    }
    return spans;
  }
}
