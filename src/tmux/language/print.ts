// Writes commands back as text, in the form of `list-keys` and `show-hooks`.

import { quoteWord } from "./quote.ts";
import type { Argument, CommandList, ParsedCommand } from "./syntax.ts";

function printArgument(argument: Argument): string {
  return typeof argument === "string" ? quoteWord(argument) : `{ ${printCommands(argument)} }`;
}

/** All that follows the command's name. */
export function printArguments({ flags, operands }: ParsedCommand): string {
  let switches = "";
  const words: string[] = [];
  for (const letter of Object.keys(flags).sort()) {
    for (const value of flags[letter] ?? []) {
      if (value === true) switches += letter;
      else words.push(`-${letter}`, printArgument(value));
    }
  }
  return [...(switches ? [`-${switches}`] : []), ...words, ...operands.map(printArgument)].join(" ");
}

export function printCommand(command: ParsedCommand): string {
  const rest = printArguments(command);
  return rest === "" ? command.name : `${command.name} ${rest}`;
}

/** `list-keys` gives `\;` as the separator. It is doubled between commands of different lines. */
export function printCommands(commands: CommandList, separator: string = ";"): string {
  return commands
    .map((command, index) => {
      if (index === 0) return printCommand(command);
      return ` ${separator.repeat(commands[index - 1]!.group === command.group ? 1 : 2)} ${printCommand(command)}`;
    })
    .join("");
}

/** A word as it is, or a block's commands without their braces. */
export function textOf(argument: Argument): string {
  return typeof argument === "string" ? argument : printCommands(argument);
}
