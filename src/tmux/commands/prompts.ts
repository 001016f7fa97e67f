import { failed } from "../../base/errors.ts";
import { findClient } from "../clients/find.ts";
import { type Call, defineCommand } from "../command.ts";
import { overlayOf } from "../draw/overlay.ts";
import { openPrompt, type Question } from "../draw/prompt.ts";
import {
  clearHistory,
  historyLines,
  loadHistory,
  PROMPT_TYPES,
  type PromptType,
  promptType,
} from "../draw/prompt-history.ts";
import { commandsOf, expandCommand, expandSafely, fillWithText, runAnswer, runTemplate } from "../draw/template.ts";
import { expandTime } from "../formats/expand.ts";
import type { Argument, CommandList } from "../language/syntax.ts";
import { isValid, locate } from "../lookup.ts";
import type { Origin, TmuxClient } from "../model.ts";

/** A control client is shown nothing, and answers by `send-keys -K`. */
function canAnswer({ viewer, isControl }: TmuxClient): boolean {
  return viewer !== undefined || isControl;
}

/** The client to ask, unless it cannot answer or is being asked something already. */
function clientToAsk({ server, origin, flags }: Call): TmuxClient | undefined {
  const client = findClient(server, origin, flags.get("t"));
  return canAnswer(client) && !overlayOf(client, "prompt") ? client : undefined;
}

/** For commands that run after the one that asked has ended. */
function originFor({ target }: Call, client: TmuxClient): Origin {
  return { client, current: target };
}

/** An answer is for the pane that was current at the question. It must not rename or kill one that has taken its place. */
function originOfAnswer({ server, origin, target }: Call): Origin {
  const { pane } = target;
  if (!pane) return origin;
  const current = isValid(server, target) ? target : server.panes.has(pane.id) && locate(pane);
  if (!current) throw failed(`can't find pane: %${pane.id}`);
  return { ...origin, current };
}

function nameIn(template: Argument): string {
  return typeof template === "string" ? template.split(/[ ,]/, 1)[0]! : (template[0]?.name ?? "");
}

function questionsOf(call: Call, client: TmuxClient): Omit<Question, "answered">[] {
  const { server, flags } = call;
  const type = promptType(flags.get("T") ?? "command");
  if (!type) throw failed(`unknown type: ${flags.get("T")}`);
  const split = (text: string): string[] => (flags.has("l") ? [text] : text.split(","));
  const [template] = call.arguments;
  const given = flags.get("p") ?? (template === undefined ? undefined : `(${nameIn(template)})`);
  const labels = given === undefined ? [":"] : split(given).map((label) => (flags.has("l") ? label : `${label} `));
  const inputs = split(flags.get("I") ?? "");
  const accepts = flags.has("1") ? "character" : flags.has("N") ? "number" : flags.has("k") ? "key" : undefined;
  const shown = (text: string = ""): string => expandTime(server, text, { ...call.scope, client });
  return labels.map((label, index) => ({ label: shown(label), input: shown(inputs[index]), type, accepts }));
}

export const commandPrompt = defineCommand({
  name: "command-prompt",
  summary: "Ask on a client's status line, and run a command with the answers in it.",
  flags: "1bFkliI:Np:t:T:",
  operands: [0, 1],
  usage: "[-1bFkliN] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]",
  takesBlock: () => true,
  waits: true,
  run(call) {
    const { server, flags } = call;
    const client = clientToAsk(call);
    if (!client) return;
    const questions = questionsOf(call, client);
    const [given = "%1"] = call.arguments;
    const template = flags.has("F") ? expandCommand(server, given, call.scope) : given;
    // An answer that is the command itself has to be parsed.
    const hasPaneText =
      !nameIn(template).startsWith("%") && expandSafely(server, flags.get("I") ?? "", call.scope) === undefined;
    const parsed = hasPaneText ? server.commands.parse(template) : undefined;
    const filled = (answers: readonly string[], origin: Origin): CommandList =>
      parsed ? fillWithText(server, parsed, answers) : commandsOf(server, template, answers, origin);
    const alone = originFor(call, client);
    const runAlone = (answers: readonly string[]): void => runAnswer(server, () => filled(answers, alone), alone);
    if (flags.has("i") && !questions[0]!.accepts)
      return openPrompt(server, client, { ...questions[0]!, changed: (text) => runAlone([text]), answered: () => {} });
    // Each question opens as the last is answered, so that keys typed ahead reach it.
    const ask = (answers: readonly string[], done: (answers?: readonly string[]) => void): void => {
      const question = questions[answers.length];
      if (!question) done(answers);
      else
        openPrompt(server, client, {
          ...question,
          answered: (text) => (text === undefined ? done() : ask([...answers, text], done)),
        });
    };
    if (flags.has("b")) return ask([], (answers) => answers && runAlone(answers));
    return new Promise<readonly string[] | undefined>((resolve) => ask([], resolve)).then((answers) => {
      if (answers) call.insert(filled(answers, call.origin), originOfAnswer(call));
    });
  },
});

export const confirmBefore = defineCommand({
  name: "confirm-before",
  alias: "confirm",
  summary: "Run a command if a client says yes.",
  flags: "bc:p:t:y",
  operands: [1, 1],
  usage: "[-by] [-c confirm-key] [-p prompt] [-t target-client] command",
  takesBlock: () => true,
  waits: true,
  run(call) {
    const { server, flags } = call;
    const client = findClient(server, call.origin, flags.get("t"));
    const commands = server.commands.parse(call.arguments[0]!, call.origin, call.command);
    const key = flags.get("c") ?? "y";
    if (!/^[ -~]$/.test(key)) throw failed("invalid confirm key");
    if (!canAnswer(client)) throw failed("the client has no terminal to ask on");
    const given = flags.get("p") ?? `Confirm '${nameIn(commands)}'? (${key}/n)`;
    const label = `${expandTime(server, given, { ...call.scope, client })} `;
    const ask = (done: (isYes: boolean) => void): void =>
      openPrompt(server, client, {
        label,
        accepts: "character",
        answered: (text) => done(text === key || (text === "\r" && flags.has("y"))),
      });
    if (flags.has("b")) return ask((isYes) => isYes && runTemplate(server, commands, [], originFor(call, client)));
    return new Promise<boolean>(ask).then((isYes) => {
      if (isYes) call.insert(commands, originOfAnswer(call));
      else if (call.client && !call.client.session) call.client.status = 1;
    });
  },
});

function typesOf({ flags }: Call): readonly PromptType[] {
  const given = flags.get("T");
  if (given === undefined) return PROMPT_TYPES;
  const type = promptType(given);
  if (!type) throw failed(`invalid type: ${given}`);
  return [type];
}

export const showPromptHistory = defineCommand({
  name: "show-prompt-history",
  alias: "showphist",
  summary: "Print what has been typed at prompts.",
  flags: "T:",
  operands: [0, 0],
  usage: "[-T prompt-type]",
  async run(call) {
    const types = typesOf(call);
    await loadHistory(call.server);
    for (const type of types) {
      const lines = historyLines(call.server, type).map((line, index) => `${index + 1}: ${line}`);
      for (const line of [`History for ${type}:`, "", ...lines, ""]) call.print(line);
    }
  },
});

export const clearPromptHistory = defineCommand({
  name: "clear-prompt-history",
  alias: "clearphist",
  summary: "Forget what has been typed at prompts.",
  flags: "T:",
  operands: [0, 0],
  usage: "[-T prompt-type]",
  run: (call) => clearHistory(call.server, typesOf(call)),
});
