// Finds an agent in a pane's arguments or typed line, and writes that command again without its prompt.

import { basename } from "node:path";
import type { AgentDeclaration, Resumable } from "../../config/agents/declaration.ts";
import type { Resume } from "../../config/agents/resume.ts";
import { isProgramOf } from "../agents/recognise.ts";
import { changesShell, quoteWords } from "../panes/shell-text.ts";
import { type AgentArguments, readArguments } from "./arguments.ts";
import { stepsOf, type Word } from "./shell-steps.ts";

/** Programs that run the command in their arguments, and what they take before it. */
const LAUNCHER = /^(?:env|exec|command|nice|nohup|timeout|caffeinate|node|bun|bunx|npx|pnpx|pnpm|dlx|uvx|-.*|\d+\w?)$/s;
const ASSIGNMENT = /^\w+=/;
const SHELL = /^(?:ba|da|z|k|a|fi)?sh$/;
const STARTS_SHELL = /^(?:exec )?(?:"?\$\{?SHELL\S*|(?:\S*\/)?(?:ba|da|z|k|fi)?sh)(?: -\w+)*$/;
const MOVES = new Set(["cd", "pushd"]);

/** Stands for the `resume` of an agent that has none, so that its command can be found too. */
export const NO_RESUME: Resume = { args: [] };

export function asResumable(agent: AgentDeclaration): Resumable {
  return { ...agent, resume: agent.resume ?? NO_RESUME };
}

export interface AgentCommand<Command> extends AgentArguments {
  agent: Resumable;
  /** The word that names the agent, and those after it. */
  name: string;
  words: readonly string[];
  /** The command that it was run by, if that is not known to pass its arguments on. */
  unknownLauncher: string | undefined;
  /** It can be run from the agent's own directory, since none of its steps depends on where it started. */
  isMovable: boolean;
  /** The command with `added` and the settings in place of its arguments. With `isMoved`, it has no `cd`. */
  rewrite(added: readonly string[], isMoved: boolean): Command;
}

export interface Search {
  agents: readonly Resumable[];
  /** The pane is known to have run the agent, so any command may be its launcher, as a sandbox is. */
  wasRunning?: boolean;
  /** The command's own name stands for the agent. */
  isAlias?: boolean;
}

type Found = Omit<AgentCommand<unknown>, "isMovable" | "rewrite"> & { at: number };

/** A word may also give the agent's package and its version, as `npx` takes them. */
function namesAgent(agent: AgentDeclaration, word: string): boolean {
  const unversioned = word.replace(/(?<=.)@[^/]*$/, "");
  return isProgramOf(agent, unversioned) || !!agent.packages?.includes(unversioned);
}

function findAgent({ agents, wasRunning, isAlias }: Search, words: readonly string[]): Found | undefined {
  let unknownLauncher: string | undefined;
  for (const [at, word] of words.entries()) {
    if (ASSIGNMENT.test(word)) continue;
    const agent = isAlias ? agents[0] : agents.find((each) => namesAgent(each, word));
    const rest = words.slice(at + 1);
    if (agent) return { ...readArguments(agent.resume, rest), agent, at, name: word, words: rest, unknownLauncher };
    // Words before the agent's name are run again as they are, so none may be a prompt.
    if (at > 0 && /\s/.test(word)) return undefined;
    if (LAUNCHER.test(basename(word))) continue;
    if (MOVES.has(word) || !wasRunning) return undefined;
    unknownLauncher ??= word;
  }
  return undefined;
}

function withSettings(words: readonly string[], { at, kept }: Found, added: readonly string[]): string[] {
  return [...words.slice(0, at + 1), ...added, ...kept.map((place) => words[at + 1 + place]!)];
}

function sourceOf(step: readonly Word[]): string {
  return step.map(({ source }) => source).join(" ");
}

function isMove(step: readonly Word[]): boolean {
  return MOVES.has(step[0]!.value);
}

function preparesShell(step: readonly Word[]): boolean {
  return isMove(step) || changesShell(sourceOf(step));
}

function startsShell(step: readonly Word[]): boolean {
  return STARTS_SHELL.test(sourceOf(step));
}

/** Of the other steps, only those that prepare the agent's shell are kept, and a shell that takes over after it. */
export function agentInLine(search: Search, line: string): AgentCommand<string> | undefined {
  const steps = stepsOf(line);
  const inStep = (how: Search, step: readonly Word[]): Found | undefined =>
    findAgent(
      how,
      step.map(({ value }) => value),
    );
  let all = steps.map((step) => inStep({ agents: search.agents }, step));
  // An alias or an unknown launcher is a guess, which is made only if no other step can have started the agent.
  const [only, rival] = steps.filter((step) => !preparesShell(step) && !startsShell(step));
  if (!all.some(Boolean) && !rival) all = steps.map((step) => (step === only ? inStep(search, step) : undefined));
  const place = all.findLastIndex((each) => each?.mode === "conversation");
  const found = all[place] ?? all.find((each) => each?.mode === "once");
  if (!found) return undefined;
  const before = steps.slice(0, place).filter(preparesShell);
  const lastShell = steps.slice(place + 1).find(startsShell);
  return {
    ...found,
    isMovable: before.every(isMove),
    rewrite(added, isMoved): string {
      const own = withSettings(
        steps[place]!.map(({ source }) => source),
        found,
        added.map((word) => quoteWords([word])),
      );
      const run = [...(isMoved ? [] : before.map(sourceOf)), own.join(" ")].join(" && ");
      return lastShell ? `${run}; ${sourceOf(lastShell)}` : run;
    },
  };
}

/** It looks into the script of `sh -c` too. */
export function agentInArguments(search: Search, argv: readonly string[]): AgentCommand<string[]> | undefined {
  const script = SHELL.test(basename(argv[0] ?? "")) ? argv.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) + 1 : 0;
  if (script > 0) {
    const inner = agentInLine(search, argv[script] ?? "");
    // With further arguments, `$1` or `$@` in the script may be a prompt or a flag.
    if (!inner || argv.length > script + 1) return undefined;
    return { ...inner, rewrite: (added, isMoved) => argv.with(script, inner.rewrite(added, isMoved)) };
  }
  const found = findAgent(search, argv);
  return found && { ...found, isMovable: true, rewrite: (added) => withSettings(argv, found, added) };
}
