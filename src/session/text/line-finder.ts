import { failed, invalid, messageOf } from "../../base/errors.ts";
import type { Matcher, MatchingPort } from "../ports.ts";

const MAX_PATTERN_LENGTH = 4096;
const MAX_BATCH_CHARACTERS = 256 * 1024;
/** A regex must never hold a pane up, so one that falls this far behind the output fails. */
const MAX_WAITING_CHARACTERS = 32 * 1024 * 1024;

export interface FinderListener {
  found(line: string): void;
  /** All the lines that were added have been tried, after some had been left waiting. */
  caughtUp(): void;
  failed(error: unknown): void;
}

/** Looks for the first line that matches, among those that it is given. */
export interface LineFinder {
  readonly isBusy: boolean;
  /** It has enough lines waiting, so those that can wait elsewhere should. */
  readonly isFull: boolean;
  add(lines: readonly string[]): void;
  stop(): void;
}

function checkPattern(flag: string, pattern: string): void {
  if (pattern === "" || pattern.length > MAX_PATTERN_LENGTH)
    throw invalid(`${flag} takes from 1 to ${MAX_PATTERN_LENGTH} characters.`);
  if (/[\r\n]/.test(pattern)) throw invalid(`${flag} is matched against one line, so it cannot hold a line break.`);
}

export function findText(text: string, listener: FinderListener): LineFinder {
  checkPattern("--text", text);
  // Lines come without their last blanks, yet a prompt such as "Password: " must be found.
  const atEnd = text.trimEnd() || text;
  return {
    isBusy: false,
    isFull: false,
    add(lines): void {
      const line = lines.find((each) => each.includes(text) || each.endsWith(atEnd));
      if (line !== undefined) listener.found(line);
    },
    stop(): void {},
  };
}

/** Unicode mode, unless the pattern is valid only without it, as `\-` is. */
function compile(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    try {
      return new RegExp(source);
    } catch (error) {
      throw invalid(`${messageOf(error)}.`);
    }
  }
}

export class RegexFinder implements LineFinder {
  isBusy = false;
  private readonly matcher: Matcher;
  /** Each holds some lines, parted by newlines. */
  private batches: string[] = [];
  private waitingCharacters = 0;

  constructor(
    matching: Pick<MatchingPort, "startMatcher">,
    source: string,
    private readonly listener: FinderListener,
  ) {
    checkPattern("--regex", source);
    this.matcher = matching.startMatcher(compile(source));
  }

  get isFull(): boolean {
    return this.waitingCharacters >= MAX_BATCH_CHARACTERS;
  }

  add(lines: readonly string[]): void {
    if (lines.length === 0) return;
    const text = lines.join("\n");
    const last = this.batches.at(-1);
    const fits = last !== undefined && last.length < MAX_BATCH_CHARACTERS;
    if (fits) this.batches[this.batches.length - 1] = `${last}\n${text}`;
    else this.batches.push(text);
    this.waitingCharacters += text.length + Number(fits);
    if (this.waitingCharacters > MAX_WAITING_CHARACTERS)
      this.listener.failed(failed("The regex cannot keep up with the pane's output.", "Simplify it, or use --text."));
    else if (!this.isBusy) this.work().catch((error) => this.listener.failed(error));
  }

  stop(): void {
    this.batches = [];
    this.matcher.stop();
  }

  private async work(): Promise<void> {
    this.isBusy = true;
    for (let text = this.batches.shift(); text !== undefined; text = this.batches.shift()) {
      this.waitingCharacters -= text.length;
      const line = await this.matcher.firstMatch(text);
      if (line !== null) return this.listener.found(line);
    }
    this.isBusy = false;
    this.listener.caughtUp();
  }
}
