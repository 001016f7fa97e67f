// Groups tokens into commands. Conditions are decided and variables assigned on the way, since later words read them.

import { failed } from "../../base/errors.ts";
import { type Lexer, syntaxError, type TokenKind } from "./lexer.ts";

/** Of braces and conditions together. */
export const MAX_NESTING = 100;

const WORDS_PER_STEP = 1000;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const BRANCH_ENDS: readonly TokenKind[] = ["%elif", "%else", "%endif"];

/** A command as it was written: its name is not yet looked up, nor are its flags told from its operands. */
export interface WrittenCommand {
  words: (string | WrittenCommand[])[];
  /** The line on which it ends. */
  line: number;
}

export interface Directives {
  isTrue(format: string): boolean;
  assign(name: string, value: string, isHidden: boolean): void;
}

/** Pauses after each line and command, and within a long command, so that a long file can be read in slices. */
type Steps = Generator<void, void, void>;

export class Grammar {
  /** False inside a branch that is not taken, where only the syntax is checked. */
  private isActive = true;
  /**
   * tmux assigns in every branch that holds by itself: an `%elif` that is true, or an `%else` after a condition that is
   * false, even if an earlier branch was taken. Themes rely on it.
   */
  private isAssigning = true;
  private depth = 0;

  constructor(
    private readonly lexer: Lexer,
    private readonly directives: Directives,
  ) {}

  *read(into: WrittenCommand[]): Steps {
    this.lexer.advance();
    yield* this.lines(into, ["end"]);
  }

  private sees(kind: TokenKind): boolean {
    return this.lexer.kind === kind;
  }

  private accept(kind: TokenKind): boolean {
    if (!this.sees(kind)) return false;
    this.lexer.advance();
    return true;
  }

  private expect(kind: TokenKind): void {
    if (!this.accept(kind)) throw syntaxError();
  }

  private enter(): void {
    if (++this.depth > MAX_NESTING) throw failed(`more than ${MAX_NESTING} nested braces or conditions`);
  }

  private *lines(into: WrittenCommand[], ends: readonly TokenKind[]): Steps {
    while (!ends.includes(this.lexer.kind)) {
      if (this.accept("%hidden")) {
        if (!this.assignment(true)) throw syntaxError();
      } else if (!this.sees("\n")) yield* this.sequence(into, true);
      if (ends !== BRANCH_ENDS && ends.includes(this.lexer.kind)) return;
      this.expect("\n");
      yield;
    }
  }

  private *sequence(into: WrittenCommand[], startsLine: boolean): Steps {
    let mayBeBlock = startsLine;
    do {
      if (!this.sees("%if")) yield* this.command(into);
      else if (yield* this.condition(into, mayBeBlock)) return;
      mayBeBlock = false;
      yield;
      if (!this.sees(";")) return;
      while (this.accept(";"));
    } while (this.sees("word") || this.sees("%if"));
  }

  /** Returns whether it was a block of lines, and not a condition within one line. */
  private *condition(into: WrittenCommand[], mayBeBlock: boolean): Generator<void, boolean, void> {
    this.enter();
    const [wasActive, wasAssigning] = [this.isActive, this.isAssigning];
    let isOpen = wasActive;
    let isBlock: boolean | undefined;
    for (let isLast = false; !this.sees("%endif"); ) {
      if (isLast || !(isBlock === undefined || BRANCH_ENDS.includes(this.lexer.kind))) throw syntaxError();
      isLast = this.sees("%else");
      this.lexer.advance();
      if (!isLast && !this.sees("word")) throw syntaxError();
      this.isAssigning = wasAssigning && (isLast ? !this.isAssigning : this.directives.isTrue(this.lexer.word));
      this.isActive = isOpen && this.isAssigning;
      if (this.isActive) isOpen = false;
      if (!isLast) this.lexer.advance();
      isBlock ??= mayBeBlock && this.sees("\n");
      if (isBlock) this.expect("\n");
      if (BRANCH_ENDS.includes(this.lexer.kind)) throw syntaxError();
      yield* isBlock ? this.lines(into, BRANCH_ENDS) : this.sequence(into, false);
    }
    [this.isActive, this.isAssigning] = [wasActive, wasAssigning];
    this.depth--;
    this.lexer.advance();
    return isBlock === true;
  }

  private assignment(isHidden: boolean): boolean {
    const match = this.sees("word") && ASSIGNMENT.exec(this.lexer.word);
    if (!match) return false;
    if (this.isAssigning) this.directives.assign(match[1]!, match[2]!, isHidden);
    this.lexer.advance();
    return true;
  }

  private *command(into: WrittenCommand[]): Steps {
    if (this.assignment(false) && !this.sees("word")) return;
    if (!this.sees("word") || ASSIGNMENT.test(this.lexer.word)) throw syntaxError();
    const words: WrittenCommand["words"] = [];
    for (; this.sees("word") || this.sees("{"); this.lexer.advance()) {
      if (words.length % WORDS_PER_STEP === WORDS_PER_STEP - 1) yield;
      if (this.sees("word")) {
        words.push(this.lexer.word);
        continue;
      }
      const block: WrittenCommand[] = [];
      this.enter();
      this.lexer.advance();
      yield* this.lines(block, ["}"]);
      this.depth--;
      words.push(block);
    }
    if (this.isActive) into.push({ words, line: this.lexer.line });
  }
}
