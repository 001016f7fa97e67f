// Commands as plain data, once they have been parsed.

/** A word, or the commands of a `{ ... }` block. */
export type Argument = string | CommandList;

/** By letter, a value for each time that the flag was given. A flag that takes no value has `true`. */
export type FlagValues = Readonly<Record<string, readonly (Argument | true)[] | undefined>>;

/** Where a command was written, if that was in a file. */
export interface Place {
  file?: string;
  line?: number;
}

export interface ParsedCommand extends Place {
  /** Its full name. */
  name: string;
  flags: FlagValues;
  operands: readonly Argument[];
  /** Commands of one line have the same group. An error skips the rest of its group. */
  group: number;
}

export type CommandList = readonly ParsedCommand[];

/** A command's flags, as its code reads them. A block is given as its text. */
export interface Flags {
  has(letter: string): boolean;
  count(letter: string): number;
  /** The last value. */
  get(letter: string): string | undefined;
  all(letter: string): string[];
}

/** What the parser has to know of a command. */
export interface Signature {
  name: string;
  alias?: string;
  /** As for getopt. Two colons make the value optional. */
  flags: string;
  /** The least and the most. */
  operands: readonly [number, number];
  usage: string;
  /** Whether the operand at this index may be a `{ ... }` block. */
  takesBlock?(index: number, flags: Flags, operands: readonly Argument[]): boolean;
}
