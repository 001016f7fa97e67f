// One run of a format. expand.ts is the way in.

import { strftime } from "../../os/local-time.ts";
import { readLines } from "../../vt/text.ts";
import { lookUpVariable } from "../environment.ts";
import { compareBytes, sessionNamed } from "../lookup.ts";
import { optionText } from "../options/read.ts";
import { calculate, integerIn } from "./arithmetic.ts";
import { Budget, checkLength, MAX_DEPTH } from "./budget.ts";
import {
  type Applied,
  argumentsOf,
  characterOf,
  hexadecimalOf,
  matches,
  modifyValue,
  quotesForShell,
  reshape,
  reshapes,
} from "./modifiers.ts";
import { hasMarkers, PaneTexts, withoutMarkers } from "./pane-text.ts";
import { turnsOf } from "./subject.ts";
import { type Format, formatOf, type Operation, type Part, type Replacement } from "./syntax.ts";
import { terminalOf } from "./variables/screen.ts";
import { VARIABLES } from "./variables/table.ts";
import { type Subject, textOf } from "./variables/variable.ts";

const MAX_REPEATS = 10_000;
const NO_MODIFIERS: readonly Applied[] = [];

export interface ExpansionPorts {
  /** The latest output of a `#()`. Without this, they expand to nothing. */
  jobOutput?: ((source: string, command: string, subject: Subject) => string) | undefined;
  /** Takes a line for each step, for `display-message -v`. */
  trace?: ((line: string) => void) | undefined;
}

export function isTrue(text: string): boolean {
  return text !== "" && text !== "0";
}

function flag(isSet: boolean): string {
  return isSet ? "1" : "0";
}

export class Expansion {
  private readonly budget = new Budget();
  private readonly paneTexts = new PaneTexts();
  private depth = 0;
  /** Set while each format goes through strftime before it is expanded. */
  private time: number | undefined;
  /** What is being made will be expanded again or run, so text from panes is set aside. */
  private isGuarded = false;
  private paneTextsRead = 0;

  constructor(
    private subject: Subject,
    private ports: ExpansionPorts,
  ) {}

  text(source: string, hasTime: boolean): string {
    this.time = hasTime ? Math.floor(Date.now() / 1000) : undefined;
    if (!hasMarkers(source)) return this.format(formatOf(source));
    return this.paneTexts.restore(this.withPlaceholders(source));
  }

  shellCommand(source: string): string {
    return this.paneTexts.intoShell(this.withPlaceholders(source));
  }

  optionValue(source: string): string {
    return this.paneTexts.restoreMarked(this.withPlaceholders(source));
  }

  /** Undefined ends the format that it is in. */
  part(part: Exclude<Part, string>): string | undefined {
    if (part.kind === "job") return this.job(part.command);
    const isVariable = part.kind === "variable";
    const text = isVariable ? (this.variable(part.name, NO_MODIFIERS) ?? "") : this.replacement(part);
    if (this.ports.trace) this.log(`replaced '${isVariable ? part.name : part.source}' with '${text ?? ""}'`);
    return text;
  }

  private withPlaceholders(source: string): string {
    return this.guarded(true, () => this.format(formatOf(this.paneTexts.setAsideMarked(source))));
  }

  private log(message: string): void {
    this.ports.trace?.(`# ${" ".repeat(Math.max(0, this.depth - 1))}${message}`);
  }

  private format(given: Format): string {
    if (given.text === "" || this.depth >= MAX_DEPTH) return "";
    const { budget, time } = this;
    const { trace } = this.ports;
    this.depth++;
    if (trace) this.log(`expanding format: ${given.text}`);
    const { parts } = time !== undefined && given.text.includes("%") ? formatOf(strftime(given.text, time)) : given;
    budget.spend(parts.length);
    budget.spendOnText(given.text.length);
    let result = "";
    for (const part of parts) {
      const text = typeof part === "string" ? part : this.part(part);
      if (text === undefined) break;
      result += text;
      checkLength(result.length);
    }
    budget.spendOnText(result.length);
    if (trace) this.log(`result is: ${result}`);
    this.depth--;
    return result;
  }

  private guarded(isGuarded: boolean, make: () => string): string {
    const before = this.isGuarded;
    this.isGuarded = isGuarded;
    const text = make();
    this.isGuarded = before;
    return text;
  }

  /** For an operand that is only looked at, and is no part of the result. */
  private inspect(format: Format): string {
    const { paneTextsRead } = this;
    const text = this.paneTexts.restore(this.guarded(false, () => this.format(format)));
    this.paneTextsRead = paneTextsRead;
    return text;
  }

  private variable(name: string, modifiers: readonly Applied[]): string | undefined {
    const { subject } = this;
    const { variables } = subject;
    const declared = VARIABLES.get(name);
    let text = variables && Object.hasOwn(variables, name) ? variables[name] : undefined;
    text ??= declared ? textOf(declared.read(subject)) : optionText(subject.server, name, subject);
    if (text === undefined && !declared && !argumentsOf(modifiers, "t"))
      text = lookUpVariable(subject.server, name, subject.session);
    if (this.ports.trace)
      this.log(text === undefined ? `format '${name}' not found` : `format '${name}' found: ${text}`);
    if (text === undefined) return undefined;
    const marked = !declared && hasMarkers(text) ? text : undefined;
    if (marked) text = withoutMarkers(marked);
    if (modifiers.length > 0) {
      this.budget.spendOnText(text.length);
      text = modifyValue(text, modifiers);
    }
    if (!(marked || declared?.isPaneText) || text === undefined) return text;
    this.paneTextsRead++;
    if (!this.isGuarded) return text;
    // The rest of an option's value is the user's, unless a modifier has mixed the two.
    if (marked && text === withoutMarkers(marked)) return this.paneTexts.setAsideMarked(marked);
    return this.paneTexts.setAside(text, quotesForShell(modifiers));
  }

  private job(command: Format): string {
    const { ports, time, paneTextsRead } = this;
    if (!ports.jobOutput) return "";
    // Neither a job's command nor its output can start another.
    this.ports = { trace: ports.trace };
    this.time = undefined;
    const line = this.paneTexts.intoShell(this.guarded(true, () => this.format(command)));
    this.paneTextsRead = paneTextsRead;
    const output = this.format(formatOf(ports.jobOutput(command.text, line, this.subject)));
    this.ports = ports;
    this.time = time;
    // It may well repeat a pane's text.
    this.paneTextsRead++;
    return this.isGuarded ? this.paneTexts.setAside(output) : output;
  }

  private replacement(part: Replacement): string | undefined {
    if (part.modifiers.length === 0) return this.operate(part.operation, NO_MODIFIERS);
    const { isGuarded, paneTextsRead } = this;
    const isReshaped = part.modifiers.some(reshapes);
    const again = part.modifiers.find(({ name }) => name === "E") ?? part.modifiers.find(({ name }) => name === "T");
    this.isGuarded = false;
    const modifiers = part.modifiers.map(({ name, args }) => ({ name, args: args.map((each) => this.format(each)) }));
    this.isGuarded = again !== undefined || (isGuarded && !isReshaped);
    let text = this.operate(part.operation, modifiers);
    this.isGuarded = isGuarded && !isReshaped;
    if (text !== undefined && again) text = this.expandAgain(text, again.name === "T");
    this.isGuarded = isGuarded;
    if (text === undefined || !isReshaped) return text;
    // Text is reshaped as it really is, and so has to be set aside as a whole afterwards.
    const real = this.paneTexts.restore(text);
    const reshaped = reshape(real, modifiers, this.budget);
    const hasPaneText = real !== text || this.paneTextsRead > paneTextsRead;
    return isGuarded && hasPaneText ? this.paneTexts.setAside(reshaped, quotesForShell(modifiers)) : reshaped;
  }

  private expandAgain(source: string, hasTime: boolean): string {
    const { time } = this;
    if (hasTime) this.time ??= Math.floor(Date.now() / 1000);
    this.budget.spend(source.length / 16);
    const text = this.format(formatOf(source));
    this.time = time;
    return this.isGuarded ? text : this.paneTexts.restore(text);
  }

  private operate(operation: Operation, modifiers: readonly Applied[]): string | undefined {
    switch (operation.kind) {
      case "variable":
        return this.variable(operation.name, modifiers) ?? "";
      case "literal":
        return operation.text;
      case "nested":
        return this.format(operation.operand);
      case "a":
        return characterOf(this.inspect(operation.operand));
      case "c":
        return hexadecimalOf(this.inspect(operation.operand));
      case "!":
      case "!!":
        return flag(isTrue(this.inspect(operation.operand)) === (operation.kind === "!!"));
      case "&&":
        return flag(operation.operands.every((each) => isTrue(this.inspect(each))));
      case "||":
        return flag(operation.operands.some((each) => isTrue(this.inspect(each))));
      case "?":
        return this.choose(operation.operands, modifiers);
      case "compare":
        return flag(
          this.compare(operation.operator, this.inspect(operation.left), this.inspect(operation.right), modifiers),
        );
      case "e":
        this.budget.spend(10);
        return calculate(argumentsOf(modifiers, "e")!, this.inspect(operation.left), this.inspect(operation.right));
      case "R":
        return this.repeat(this.format(operation.left), this.inspect(operation.right));
      case "N":
        return this.isNameInUse(this.inspect(operation.operand), argumentsOf(modifiers, "N")![0] ?? "w");
      case "C":
        return `${this.search(this.inspect(operation.operand), argumentsOf(modifiers, "C")![0] ?? "")}`;
      case "loop":
        return this.loop(operation, argumentsOf(modifiers, operation.over)![0] ?? "");
    }
  }

  private choose(operands: readonly Format[], modifiers: readonly Applied[]): string {
    let at = 0;
    while (at + 1 < operands.length && !this.holds(operands[at]!, modifiers)) at += 2;
    const chosen = operands[at + 1] ?? operands[at];
    return chosen ? this.format(chosen) : "";
  }

  /** A condition is a name, or else a format. Plain text that is no name is false. */
  private holds(condition: Format, modifiers: readonly Applied[]): boolean {
    const { paneTextsRead } = this;
    const named = this.variable(condition.text, modifiers);
    this.paneTextsRead = paneTextsRead;
    const value = named ?? this.inspect(condition);
    const holds = isTrue(value) && (named !== undefined || value !== condition.text);
    if (this.ports.trace) this.log(`condition '${condition.text}' is ${holds}`);
    return holds;
  }

  private compare(operator: string, left: string, right: string, modifiers: readonly Applied[]): boolean {
    if (operator === "m") return matches(left, right, argumentsOf(modifiers, "m")![0] ?? "", this.budget);
    if (operator === "==" || operator === "!=") return (left === right) === (operator === "==");
    const order = compareBytes(left, right);
    return order === 0 ? operator.endsWith("=") : order < 0 === operator.startsWith("<");
  }

  private repeat(text: string, times: string): string {
    const count = integerIn(times, 1, MAX_REPEATS) ?? 0;
    this.budget.spendOnText(text.length * count);
    return text.repeat(count);
  }

  private isNameInUse(name: string, flags: string): string | undefined {
    const { server, session } = this.subject;
    if (flags.includes("w")) return session && flag(session.links.some(({ window }) => window.name === name));
    return flags.includes("s") ? flag(sessionNamed(server, name) !== undefined) : "";
  }

  /** The number of the first row of the screen that matches, or 0. */
  private search(pattern: string, flags: string): number {
    const { pane } = this.subject;
    const terminal = pane && terminalOf(pane);
    const source = flags.includes("r") ? pattern : `*${pattern}*`;
    for (let row = 0; terminal && row < terminal.rows; row++) {
      const [line = ""] = readLines(terminal, terminal.screenTop + row, terminal.screenTop + row + 1);
      if (matches(source, line.trimEnd(), flags, this.budget)) return row + 1;
    }
    return 0;
  }

  private loop({ over, each, current }: Operation & { kind: "loop" }, flags: string): string | undefined {
    const outer = this.subject;
    const turns = turnsOf(outer, over, flags);
    if (!turns) return undefined;
    this.budget.spend(turns.length * 10);
    let result = "";
    for (const { subject, isCurrent } of turns) {
      this.subject = subject;
      result += this.format(isCurrent ? current : each);
      checkLength(result.length);
    }
    this.subject = outer;
    return result;
  }
}
