// The command of a prompt or a chooser, in which `%%` and `%1` to `%9` stand for the answers.

import { failed, UserError } from "../../base/errors.ts";
import { expand, expandForShell } from "../formats/expand.ts";
import { markPaneText } from "../formats/pane-text.ts";
import { textOf } from "../language/print.ts";
import type { Argument, CommandList, ParsedCommand } from "../language/syntax.ts";
import type { Origin, Scope, TmuxServer } from "../model.ts";
import { reportError } from "../report.ts";

/** What a shell, a format or the parser of commands could act on. */
const SYNTAX = /[^\w\p{L}\p{N}./@+=:, -]/gu;
const FORMAT_OPERANDS: ReadonlySet<string> = new Set(["rename-session", "rename-window", "run-shell", "if-shell"]);
const FORMAT_FLAGS: Readonly<Record<string, string>> = {
  "attach-session": "c",
  "new-session": "cns",
  "new-window": "cn",
  "select-pane": "T",
  "split-window": "c",
};

/** One more `%` escapes the answer for double quotes. An answer is never searched for marks itself. */
export function fillTemplate(template: string, answers: readonly string[]): string {
  let unnamed = 0;
  return template.replace(/%([1-9%])(%?)/g, (whole, mark: string, quotes: string) => {
    const answer = answers[mark === "%" ? unnamed++ : Number(mark) - 1];
    if (answer === undefined) return whole;
    return quotes ? answer.replace(/["\\$;~]/g, "\\$&") : answer;
  });
}

function mapArguments(
  command: ParsedCommand,
  change: (value: Argument, place: string | number) => Argument,
): ParsedCommand {
  const flags = Object.entries(command.flags).map(([letter, values]) => [
    letter,
    values?.map((value) => (value === true ? value : change(value, letter))),
  ]);
  return { ...command, flags: Object.fromEntries(flags), operands: command.operands.map(change) };
}

function mapWords(
  commands: CommandList,
  change: (word: string, command: ParsedCommand, place: string | number) => string,
): CommandList {
  return commands.map((command) =>
    mapArguments(command, (value, place) =>
      typeof value === "string" ? change(value, command, place) : mapWords(value, change),
    ),
  );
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
  const expandWord = (word: string, owner: ParsedCommand, place: string | number): string =>
    place === "t" || takesPlainText(owner)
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

/** Whether a command parses an operand and runs it, with nothing expanded first. */
function runsOperand({ name, flags }: ParsedCommand, index: number): boolean {
  return name === "confirm-before" || (name === "if-shell" && index > 0) || (name === "run-shell" && !!flags.C);
}

/** Whether a word is expanded as a format, or stored for one. Its place is a flag's letter or an operand's index. */
function readsMarkers({ name, flags, operands }: ParsedCommand, place: string | number): boolean {
  if (typeof place === "string") return FORMAT_FLAGS[name]?.includes(place) ?? false;
  if (name === "set-option" || name === "set-window-option") return place === 1 && /^@/.test(textOf(operands[0]!));
  return place === 0 && (FORMAT_OPERANDS.has(name) || (name === "display-message" && !flags.l));
}

/**
 * For answers that began as text from a pane. Each stays within its word, in nested commands too. Throws if a shell or a
 * parser might read that word later, and the answer has something for it to act on.
 */
export function fillWithText(server: TmuxServer, template: Argument, answers: readonly string[]): CommandList {
  const fill = (word: string, texts: readonly string[]): string =>
    fillTemplate(word.replace(/(%[1-9%])%/g, "$1"), texts);
  const marked = answers.map((answer) => markPaneText(answer));
  const harmless = answers.map((answer) => answer.replace(SYNTAX, ""));
  const fillOrRefuse = (word: string, { name }: ParsedCommand): string => {
    const filled = fill(word, answers);
    if (filled === fill(word, harmless)) return filled;
    throw failed(`text from a pane has characters that ${name} could run`);
  };
  return server.commands.parse(template).map((command) =>
    mapArguments(command, (value, place) => {
      if (typeof place === "number" && runsOperand(command, place) && textOf(value).includes("%"))
        return fillWithText(server, value, answers);
      if (typeof value !== "string") return mapWords(value, fillOrRefuse);
      if (readsMarkers(command, place)) return fill(value, marked);
      return place === "t" || takesPlainText(command) ? fill(value, answers) : fillOrRefuse(value, command);
    }),
  );
}

/** For an answer that no command waits for. An error, even in making the commands, goes to the origin's client. */
export function runAnswer(server: TmuxServer, make: () => CommandList, origin: Origin): void {
  try {
    void server.commands.run(make(), origin);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    reportError(server, origin.client, error.message);
  }
}

export function runTemplate(server: TmuxServer, template: Argument, answers: readonly string[], origin: Origin): void {
  runAnswer(server, () => commandsOf(server, template, answers, origin), origin);
}
