// From text or an argument vector to commands whose names and flags have been checked.

import { failed, UserError } from "../../base/errors.ts";
import { readArguments } from "./arguments.ts";
import { type Directives, Grammar, type WrittenCommand } from "./grammar.ts";
import { Lexer, type Substitutions } from "./lexer.ts";
import { printCommands } from "./print.ts";
import type { Argument, CommandList, ParsedCommand, Signature } from "./syntax.ts";

export const MAX_TEXT_LENGTH = 4 * 1024 * 1024;
/** In one text, with those of its blocks and aliases. */
export const MAX_COMMANDS = 200_000;

export interface ParseContext extends Substitutions, Directives {
  /** Throws for a name that is unknown or ambiguous. */
  find(name: string): Signature;
  /** The value of the name in `command-alias`. */
  aliasOf(name: string): string | undefined;
}

export interface ParseOptions {
  /** Where the text is from. Errors begin with it. */
  file?: string | undefined;
  /** For a string inside a file: the line that its own first line is. */
  line?: number | undefined;
  /** An error then skips only the rest of its line, as in a file. Otherwise it skips all that follows. */
  groupsByLine?: boolean;
  /** Is given each line's commands, as `source-file -v` shows them. */
  show?: ((text: string) => void) | undefined;
}

/** Pauses often, so that a long file can be parsed in slices. */
export type Parsing = Generator<void, CommandList, void>;

class Parser {
  private line = 1;
  private count = 0;
  /** Aliases are not looked up in an alias, so they cannot loop. */
  private isInAlias = false;
  private aliasedLength = 0;

  constructor(
    private readonly context: ParseContext,
    private readonly options: ParseOptions,
  ) {}

  get place(): string {
    const { file, line = 1 } = this.options;
    return file === undefined ? "" : `${file}:${line + this.line - 1}: `;
  }

  *read(text: string): Generator<void, WrittenCommand[], void> {
    if (text.length > MAX_TEXT_LENGTH) throw failed(`commands are longer than ${MAX_TEXT_LENGTH} characters`);
    const lexer = new Lexer(text, this.context);
    const written: WrittenCommand[] = [];
    try {
      yield* new Grammar(lexer, this.context).read(written);
    } catch (error) {
      if (!this.isInAlias) this.line = lexer.line;
      throw error;
    }
    return written;
  }

  /** `more` are further arguments for the last command. */
  *build(written: readonly WrittenCommand[], more: readonly Argument[] = []): Parsing {
    const commands: ParsedCommand[] = [];
    let lineStart = 0;
    for (const [index, { words, line }] of written.entries()) {
      if (!this.isInAlias) this.line = line;
      const built: Argument[] = [];
      for (const word of words) built.push(typeof word === "string" ? word : yield* this.build(word));
      const next = written[index + 1];
      const group = this.options.groupsByLine ? line : 1;
      for (const command of yield* this.resolve(next ? built : built.concat(more), group)) commands.push(command);
      yield;
      if (next && (next.line === line || !this.options.groupsByLine)) continue;
      this.options.show?.(this.place + printCommands(commands.slice(lineStart)));
      lineStart = commands.length;
    }
    return commands;
  }

  *resolve([name, ...words]: readonly Argument[], group: number): Parsing {
    if (typeof name !== "string") return [];
    if (++this.count > MAX_COMMANDS) throw failed(`more than ${MAX_COMMANDS} commands`);
    const alias = this.isInAlias ? undefined : this.context.aliasOf(name);
    if (alias !== undefined) {
      this.aliasedLength += alias.length;
      if (this.aliasedLength > MAX_TEXT_LENGTH) throw failed("aliases expand to too much text");
      this.isInAlias = true;
      const commands = yield* this.build(yield* this.read(alias), words);
      this.isInAlias = false;
      return commands.map((command) => ({ ...command, group }));
    }
    const signature = this.context.find(name);
    const { flags, operands } = readArguments(signature, words);
    const { file, line = 1 } = this.options;
    const command: ParsedCommand = { name: signature.name, flags, operands, group };
    return [file === undefined ? command : { ...command, file, line: line + this.line - 1 }];
  }
}

export function* parseInSteps(text: string, context: ParseContext, options: ParseOptions = {}): Parsing {
  const parser = new Parser(context, options);
  try {
    return yield* parser.build(yield* parser.read(text));
  } catch (error) {
    throw error instanceof UserError ? failed(parser.place + error.message) : error;
  }
}

function finish(parsing: Parsing): CommandList {
  for (;;) {
    const { done, value } = parsing.next();
    if (done) return value;
  }
}

export function parseText(text: string, context: ParseContext, options?: ParseOptions): CommandList {
  return finish(parseInSteps(text, context, options));
}

/** Words that a shell has split already. One that ends in `;` ends its command, unless it ends in `\;`. */
export function parseWords(words: readonly Argument[], context: ParseContext): CommandList {
  const written: Argument[][] = [[]];
  for (const word of words) {
    const last = written.at(-1)!;
    if (typeof word !== "string" || !word.endsWith(";")) last.push(word);
    else if (word.endsWith("\\;")) last.push(`${word.slice(0, -2)};`);
    else {
      if (word !== ";") last.push(word.slice(0, -1));
      written.push([]);
    }
  }
  const parser = new Parser(context, {});
  return written.flatMap((each) => finish(parser.resolve(each, 1)));
}
