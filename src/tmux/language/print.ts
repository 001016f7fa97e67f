// Writes commands back as text, in the form of `list-keys` and `show-hooks`.

import { quoteExactly, quoteWord } from "./quote.ts";
import type { Argument, CommandList, ParsedCommand } from "./syntax.ts";

interface Style {
  separator: string;
  /** tmux's own form does not always read back as the same commands. */
  isExact?: boolean;
}

function printArgument(argument: Argument, { isExact }: Style): string {
  if (typeof argument === "string") return isExact ? quoteExactly(argument) : quoteWord(argument);
  return `{ ${printList(argument, { separator: ";", isExact })} }`;
}

/** All that follows the command's name. */
export function printArguments({ flags, operands }: ParsedCommand, style: Style = { separator: ";" }): string {
  let switches = "";
  const words: string[] = [];
  for (const letter of Object.keys(flags).sort()) {
    for (const value of flags[letter] ?? []) {
      if (value === true) switches += letter;
      else words.push(`-${letter}`, printArgument(value, style));
    }
  }
  if (switches) words.unshift(`-${switches}`);
  if (style.isExact && typeof operands[0] === "string" && /^-./s.test(operands[0])) words.push("--");
  return words.concat(operands.map((operand) => printArgument(operand, style))).join(" ");
}

export function printCommand(command: ParsedCommand, style?: Style): string {
  const rest = printArguments(command, style);
  return rest === "" ? command.name : `${command.name} ${rest}`;
}

function printList(commands: CommandList, style: Style): string {
  const before = (index: number): string =>
    index === 0 ? "" : ` ${style.separator.repeat(commands[index - 1]!.group === commands[index]!.group ? 1 : 2)} `;
  return commands.map((command, index) => before(index) + printCommand(command, style)).join("");
}

/** `list-keys` gives `\;` as the separator. It is doubled between commands of different lines. */
export function printCommands(commands: CommandList, separator: string = ";"): string {
  return printList(commands, { separator });
}

/** For text that is stored, to be parsed again. It is tmux's form wherever that reads back as it was. */
export function writeCommands(commands: CommandList): string {
  return printList(commands, { separator: ";", isExact: true });
}

/** A word as it is, or a block's commands without their braces. */
export function textOf(argument: Argument): string {
  return typeof argument === "string" ? argument : printCommands(argument);
}
