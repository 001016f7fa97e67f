import { nearestHint } from "../../base/nearest.ts";
import { REPORTED_STATES, type ReportedState } from "../../protocol/info.ts";
import type { ConfigFile } from "../config-file.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { integerOf, type KdlNode, type Position, stringOf } from "../kdl/nodes.ts";
import { parseKdl } from "../kdl/parse.ts";
import { type Pattern, readPattern } from "../kdl/pattern.ts";
import { Warnings } from "../kdl/warnings.ts";

export const STATE_RULES_FILE = "state-rules.kdl";
const MAX_RULES = 200;
const MAX_LINES = 200;
const DEFAULT_LINES = 10;
const PATTERNS = ["command", "screen", "title"] as const;
const PROPERTIES: readonly string[] = ["state", ...PATTERNS, "lines"];

/** It matches if all the patterns that it has do. */
export interface StateRule {
  state: ReportedState;
  command?: Pattern;
  screen?: Pattern;
  title?: Pattern;
  /** How many lines at the bottom `screen` is tried on. */
  lines: number;
  /** Where the user wrote it. */
  at: Position;
}

function readState({ props, at }: KdlNode): ReportedState {
  const given = props.get("state");
  const word = stringOf(given) ?? "";
  const state = REPORTED_STATES.find((each) => each === word);
  if (state) return state;
  const message = `A rule needs a state, one of ${REPORTED_STATES.map(quoted).join(", ")}.`;
  throw kdlError(given?.at ?? at, message, nearestHint(word, REPORTED_STATES));
}

function readLines({ props }: KdlNode, warnings: Warnings): number {
  const given = props.get("lines");
  if (!given) return DEFAULT_LINES;
  const lines = integerOf(given) ?? 0;
  if (lines < 1 || lines > MAX_LINES) throw kdlError(given.at, `"lines" takes a number from 1 to ${MAX_LINES}.`);
  if (!props.has("screen")) warnings.add(given.nameAt, '"lines" does nothing without "screen".');
  return lines;
}

function readRule(node: KdlNode, warnings: Warnings): StateRule {
  const stray = node.args[0] ?? node.children?.[0];
  if (stray) throw kdlError(stray.at, 'A rule has only properties, as in: rule state="blocked" screen="Continue".');
  const rule: StateRule = { state: readState(node), lines: readLines(node, warnings), at: node.at };
  for (const [name, { nameAt }] of node.props) {
    // Were it only ignored, a misspelt condition would leave a rule that matches far more than was meant.
    if (!PROPERTIES.includes(name))
      throw kdlError(nameAt, `${quoted(name)} is not a property of a rule.`, nearestHint(name, PROPERTIES));
  }
  for (const name of PATTERNS) {
    const given = node.props.get(name);
    if (given) rule[name] = readPattern(given);
  }
  if (PATTERNS.some((name) => rule[name])) return rule;
  throw kdlError(node.at, "A rule needs a command, screen or title to match.");
}

export function parseStateRules(file: ConfigFile | undefined): { rules: StateRule[]; warnings: string[] } {
  const warnings = new Warnings();
  const rules: StateRule[] = [];
  for (const node of file ? parseKdl(file.text, file.path).nodes : []) {
    if (node.name !== "rule") warnings.unknown(node.at, node.name, "a rule", ["rule"]);
    else if (rules.length === MAX_RULES) throw kdlError(node.at, `There can be at most ${MAX_RULES} rules.`);
    else rules.push(readRule(node, warnings));
  }
  return { rules, warnings: warnings.texts() };
}
