// The command of a prompt or a chooser, in which `%%` and `%1` to `%9` stand for the answers.

import { UserError } from "../../base/errors.ts";
import { expand, expandForShell } from "../formats/expand.ts";
import { textOf } from "../language/print.ts";
import type { Argument, CommandList, ParsedCommand } from "../language/syntax.ts";
import type { Origin, Scope, TmuxServer } from "../model.ts";
import { reportError } from "../report.ts";

/** One more `%` escapes the answer for double quotes. An answer is never searched for marks itself. */
export function fillTemplate(template: string, answers: readonly string[]): string {
  let unnamed = 0;
  return template.replace(/%([1-9%])(%?)/g, (whole, mark: string, quotes: string) => {
    const answer = answers[mark === "%" ? unnamed++ : Number(mark) - 1];
    if (answer === undefined) return whole;
    return quotes ? answer.replace(/["\\$;~]/g, "\\$&") : answer;
  });
}

function mapWords(
  commands: CommandList,
  change: (word: string, command: ParsedCommand, flag?: string) => string,
): CommandList {
  return commands.map((command) => {
    const map = (value: Argument, flag?: string): Argument =>
      typeof value === "string" ? change(value, command, flag) : mapWords(value, change);
    const flags = Object.entries(command.flags).map(([letter, values]) => [
      letter,
      values?.map((value) => (value === true ? value : map(value, letter))),
    ]);
    return { ...command, flags: Object.fromEntries(flags), operands: command.operands.map((value) => map(value)) };
  });
}

/** Whether a command neither expands its words nor gives them to a shell. */
function takesPlainText({ name, flags, operands }: ParsedCommand): boolean {
  return (
    name === "set-buffer" ||
    (name === "send-keys" && !flags.F && !(flags.X && textOf(operands[0] ?? "").includes("pipe")))
  );
}

/** What a format gives, unless that has text from a pane which a parser or a shell would act on. */
export function expandSafely(server: TmuxServer, text: string, scope: Scope): string | undefined {
  const expanded = expand(server, text, scope);
  return expanded === expandForShell(server, text, scope) ? expanded : undefined;
}

/**
 * Expands a command as a format. Text from a pane must not become commands, so where there is any, the command is parsed
 * first. A word that has some is then left for the command to expand, unless it is a target or plain text.
 */
export function expandCommand(server: TmuxServer, command: Argument, scope: Scope): Argument {
  const expandWord = (word: string, owner: ParsedCommand, flag?: string): string =>
    flag === "t" || takesPlainText(owner)
      ? expand(server, word.replaceAll("#{q:", "#{"), scope)
      : (expandSafely(server, word, scope) ?? word);
  return expandSafely(server, textOf(command), scope) ?? mapWords(server.commands.parse(command), expandWord);
}

/** A block has been parsed already, so an answer stays within its word. Throws if text does not parse. */
export function commandsOf(
  server: TmuxServer,
  template: Argument,
  answers: readonly string[],
  origin: Origin,
): CommandList {
  if (typeof template === "string") return server.commands.parse(fillTemplate(template, answers), origin);
  return mapWords(template, (word) => fillTemplate(word, answers));
}

/** For answers that began as text from a pane. Each stays within its word, and a name is not expanded. */
export function fillWithText(template: CommandList, answers: readonly string[]): CommandList {
  const literal = answers.map((answer) => answer.replaceAll("#", "##"));
  return mapWords(template, (word, { name }) =>
    fillTemplate(word.replace(/(%[1-9%])%/g, "$1"), name.startsWith("rename-") ? literal : answers),
  );
}

/** For an answer that no command waits for. An error goes to the origin's client. */
export function runTemplate(server: TmuxServer, template: Argument, answers: readonly string[], origin: Origin): void {
  try {
    void server.commands.run(commandsOf(server, template, answers, origin), origin);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    reportError(server, origin.client, error.message);
  }
}
