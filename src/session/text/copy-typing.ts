import type { CharacterSearch } from "./copy-motions.ts";
import type { Motion } from "./motions.ts";
import type { Way } from "./scanner.ts";
import type { SearchOptions } from "./search.ts";

const MAX_COUNT = 999_999;

/** The commands of copy mode that the next key completes. */
export const PREFIXES = [
  "inner-object",
  "outer-object",
  "set-mark",
  "go-to-mark",
  "go-to-mark-line",
  "align-view",
  "register",
] as const;
export type Prefix = (typeof PREFIXES)[number];

export interface Command {
  /** 0 if none was typed. */
  count: number;
  /** It follows `y`, and so copies. */
  isYank: boolean;
}

export interface SearchPrompt {
  way: Way;
  command: Command;
  /** The search that cancelling brings back. */
  previous: { text: string; options: SearchOptions };
}

/**
 * What has been typed of a command of copy mode, and what earlier ones left to repeat. It changes with each key, even
 * while a long motion is under way, so a key never loses its meaning.
 */
export class CopyTyping {
  /** The next key completes this, and is no command of its own. */
  awaited: Prefix | Motion | undefined;
  prompt: SearchPrompt | undefined;
  lastFind: CharacterSearch | undefined;
  searchWay: Way = 1;
  /** A count and `g` came last, so another `g` only completes vi's `5gg`. */
  isAfterTop = false;
  private count = 0;
  private yankCount: number | undefined;

  get hasCount(): boolean {
    return this.count > 0;
  }

  get isYank(): boolean {
    return this.yankCount !== undefined;
  }

  get isUnfinished(): boolean {
    return this.hasCount || this.isYank || this.awaited !== undefined;
  }

  addDigit(digit: number): void {
    this.isAfterTop = false;
    this.count = Math.min(this.count * 10 + digit, MAX_COUNT);
  }

  startYank(): void {
    this.yankCount = this.take().count;
  }

  /** Ends the command. The counts before and after `y` multiply. */
  take(): Command {
    const { count, yankCount, isYank } = this;
    [this.count, this.yankCount, this.awaited, this.isAfterTop] = [0, undefined, undefined, false];
    return { count: yankCount ? Math.min(yankCount * Math.max(1, count), MAX_COUNT) : count, isYank };
  }
}
