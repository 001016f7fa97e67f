import { existsSync } from "node:fs";
import { messageOf } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import { REPORTED_STATES, type ReportedState } from "../../protocol/info.ts";
import type { ConfigPlace } from "../../protocol/messages.ts";
import { findConfig } from "../find.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { readKdlText } from "../kdl/file.ts";
import { integerOf, type KdlNode, type KdlValue, type Position, stringOf } from "../kdl/nodes.ts";
import { parseKdl } from "../kdl/parse.ts";
import { Warnings } from "../kdl/warnings.ts";

const MAX_RULES = 200;
const MAX_LINES = 200;
const DEFAULT_LINES = 10;
/** The cost of each character matched grows with the size of the compiled expression. */
const MAX_REGEX_INSTRUCTIONS = 500;
const PATTERNS = ["command", "screen", "title"] as const;
const PROPERTIES: readonly string[] = ["state", ...PATTERNS, "lines"];

type Pattern = Pick<RegExp, "test">;

/** It matches if all the patterns that it has do. */
export interface StateRule {
  state: ReportedState;
  command?: Pattern;
  screen?: Pattern;
  title?: Pattern;
  /** How many lines at the bottom `screen` is tried on. */
  lines: number;
  /** Where the user wrote it. */
  at?: Position;
}

export interface RulesFile {
  path: string;
  text: string;
}

export function stateRulesPath(configFolder: string): string {
  return `${configFolder}/state-rules.kdl`;
}

export function readRulesFile(place: ConfigPlace): RulesFile | undefined {
  const path = findConfig(place).folders.map(stateRulesPath).find(existsSync);
  return path === undefined ? undefined : { path, text: readKdlText(path) };
}

function readPattern(given: KdlValue): Pattern {
  const source = stringOf(given);
  if (source === undefined) throw kdlError(given.at, "This takes a regular expression, in quotes.");
  // RE2 takes time in proportion to the text. JavaScript's own engine can take minutes, and cannot be interrupted.
  // Loading it takes 0.5 ms, which a session with no rules is spared.
  const { RE2JS }: typeof import("re2js") = require("re2js");
  let expression: InstanceType<typeof RE2JS>;
  try {
    expression = RE2JS.compile(source, RE2JS.MULTILINE);
  } catch (error) {
    const reason = messageOf(error).replace("error parsing regexp: ", "").slice(0, 200);
    const hint = "Rules use RE2's syntax, which has no lookaround or backreferences.";
    throw kdlError(given.at, `This is not a regular expression: ${reason}.`, hint);
  }
  if (expression.programSize() <= MAX_REGEX_INSTRUCTIONS) return expression;
  throw kdlError(given.at, "This regular expression is too large.", "Split it into several rules.");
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

export function parseStateRules(file: RulesFile | undefined): { rules: StateRule[]; warnings: string[] } {
  const warnings = new Warnings();
  const rules: StateRule[] = [];
  for (const node of file ? parseKdl(file.text, file.path).nodes : []) {
    if (node.name !== "rule") warnings.unknown(node.at, node.name, "a rule", ["rule"]);
    else if (rules.length === MAX_RULES) throw kdlError(node.at, `There can be at most ${MAX_RULES} rules.`);
    else rules.push(readRule(node, warnings));
  }
  return { rules, warnings: warnings.texts() };
}
