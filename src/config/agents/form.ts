// How an agent's declaration is spelled in `agents.kdl`. Each part of `AgentDeclaration` has a line in `PARTS`.

import { REPORTED_STATES } from "../../protocol/info.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { choice, type Form, type Forms, flag, integer, pattern, record, repeated, text, words } from "../kdl/forms.ts";
import type { KdlNode } from "../kdl/nodes.ts";
import { screenAnswerForm, turnsForm } from "./answers.ts";
import type { AgentDeclaration, AgentRule, Conditions } from "./declaration.ts";
import { installForm } from "./install/declaration.ts";
import { resumeForm } from "./resume.ts";

const MAX_RULES = 100;
const MAX_ALTERNATIVES = 20;
const MAX_LINES = 200;
const MAX_FIRST_IDLE_MS = 10_000;

const CONDITIONS: Forms<Conditions> = {
  title: pattern,
  screen: pattern,
  above: pattern,
  below: pattern,
  lines: integer(1, MAX_LINES),
  cursorLine: pattern,
  beforeCursor: pattern,
  undimmed: pattern,
  cursorVisible: flag,
  progress: choice(REPORTED_STATES),
};

function checkConditions(given: Partial<AgentRule>, { name, at }: KdlNode): void {
  if (given.firstIdleMs !== undefined && given.state !== "idle")
    throw kdlError(at, '"first_idle_ms" does nothing in a rule whose state is not "idle".');
  if (given.lines && !(given.screen || given.above || given.below))
    throw kdlError(at, '"lines" does nothing without "screen", "above" or "below".');
  if (Object.keys(given).every((key) => ["state", "name", "message", "firstIdleMs"].includes(key)))
    throw kdlError(at, `${quoted(name)} needs a condition, such as screen="Continue".`);
}

const conditions = repeated(record<Conditions>(CONDITIONS, { check: checkConditions }), MAX_ALTERNATIVES);

const rule = record<AgentRule>(
  {
    state: choice([...REPORTED_STATES, "unknown"]),
    name: text,
    ...CONDITIONS,
    also: conditions,
    either: conditions,
    unless: conditions,
    message: pattern,
    firstIdleMs: integer(0, MAX_FIRST_IDLE_MS),
  },
  { required: ["state"], check: checkConditions },
);

/** What the block of an `agent` node holds. */
export interface AgentParts extends Omit<AgentDeclaration, "kind"> {
  /** Nothing is taken from the bundled agent of the same kind. */
  replace?: boolean;
}

const PARTS: Forms<AgentParts> = {
  replace: flag,
  label: text,
  commands: words,
  packages: words,
  lineInput: flag,
  resume: resumeForm,
  rules: repeated(rule, MAX_RULES),
  draft: conditions,
  turns: turnsForm,
  screenAnswer: screenAnswerForm,
  install: installForm,
};

/** A command with arguments would match no process, and start none. */
function checkCommands({ commands = [] }: AgentParts, { at }: KdlNode): void {
  const line = commands.find((command) => /^[^/]*\s|\s-/.test(command));
  if (line === undefined) return;
  const hint = 'Name the program or its script alone, or give "packages". `agent start` takes arguments after "--".';
  throw kdlError(at, `"commands" takes names of programs, and ${quoted(line)} has arguments.`, hint);
}

export const agentForm: Form<AgentParts> = record<AgentParts>(PARTS, {
  names: { rules: "rule" },
  check: checkCommands,
});
