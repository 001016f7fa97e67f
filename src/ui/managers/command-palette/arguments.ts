import { type Arg, argLabel, checkArgs, flagName, isMissing } from "../../../actions/core/arg.ts";
import type { Action } from "../../../actions/core/define.ts";
import { parseWords } from "../../../actions/core/words.ts";
import { ACTIONS } from "../../../actions/registry.ts";
import { TMUX_NAMES } from "../../../actions/tmux-names.ts";
import { invalid } from "../../../base/errors.ts";
import type { ActionCall, Json } from "../../../protocol/action-call.ts";

/** Actions that change nothing in the session, but print nothing either. */
const SILENT = new Set(["copy", "copy-last-command-output", "save-session"]);

export type Values = Record<string, Json | undefined>;

/** Splits a line at spaces, as a shell would with quotes and backslashes. Only `~` is expanded, to `home`. */
export function splitWords(line: string, home: string = "~"): string[] {
  const part = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^\s'"\\]+)/g;
  if (line.replace(part, "").trim() !== "") throw invalid("A quote is not closed.");
  const words = line.match(new RegExp(`(?:${part.source})+`, "g")) ?? [];
  return words.map((word) => {
    const text = word.replace(
      part,
      (_, single, double, escaped, plain) => single ?? escaped ?? plain ?? double.replace(/\\(["\\])/g, "$1"),
    );
    return /^~(?:\/|$)/.test(word) ? home + text.slice(1) : text;
  });
}

/** A required pane argument is not asked for: it is the pane that the palette was opened over. */
function isImplied(name: string, { required, arity }: Arg): boolean {
  return name === "paneId" && arity === "one" && required === true;
}

/** The next argument to ask for. */
export function nextMissing({ args }: Action, values: Values): [name: string, declared: Arg] | undefined {
  return Object.entries(args).find(([name, declared]) => isMissing(args, values, name) && !isImplied(name, declared));
}

/** Throws if the answer is not one that the argument takes. */
export function readAnswer(name: string, declared: Arg, answer: string): Json | undefined {
  const value = declared.arity === "one" ? answer : splitWords(answer);
  return checkArgs({ [name]: { ...declared, needs: [], excludes: [], unless: undefined } }, { [name]: value })[name];
}

/** Reads arguments as the command line has them. The required ones may still be missing. */
export function readLine({ args }: Action, line: string, home?: string): Values {
  const optional = Object.entries(args).map(([name, declared]) => [name, { ...declared, required: false }]);
  return { ...parseWords(Object.fromEntries(optional), splitWords(line, home)).values };
}

/** A line such as `rename-tab build`: the name of an action that takes arguments, a space, and whatever follows. */
export function splitCommand(line: string): { action: Action; rest: string } | undefined {
  const [, name = "", rest = ""] = /^\s*(\S+)\s+(.*)$/.exec(line) ?? [];
  const action = ACTIONS.get(name);
  return action && !action.internal && Object.keys(action.args).length > 0 ? { action, rest } : undefined;
}

/** A line that starts with the name of one of tmux's commands, and the same line with the action's name. */
export function translateTmux(line: string): { name: string; action: Action; line: string } | undefined {
  const [, name = "", rest = ""] = /^\s*(\S+)(.*)$/.exec(line) ?? [];
  const [command, ownName = ""] = TMUX_NAMES.get(name)?.split(" ") ?? [];
  const action = command === "action" ? ACTIONS.get(ownName) : undefined;
  return action && { name, action, line: ownName + rest };
}

export function usageOf(name: string, declared: Arg): string {
  const label = argLabel(name, declared);
  return label.startsWith("--") ? `${label} ${declared.placeholder}`.trim() : label;
}

function toWords({ args }: Action, values: Values): string[] {
  const [flags, places]: [string[], string[]] = [[], []];
  for (const [name, { arity, positional }] of Object.entries(args)) {
    for (const value of [values[name] ?? []].flat()) {
      if (positional || arity === "trailing") places.push(String(value));
      else flags.push(arity === "flag" ? `--${flagName(name)}` : `--${flagName(name)}=${value}`);
    }
  }
  return places.length > 0 ? [...flags, "--", ...places] : flags;
}

/** An action that only answers is run as a command in a floating pane, where its answer can be read. */
export function callFor(action: Action, given: Values, paneId: string | undefined): ActionCall {
  const declared = action.args.paneId;
  const wantsPane = declared?.arity === "one" && (declared.required || (action.readOnly && action.target === "pane"));
  const args = wantsPane && (given.paneId ?? given.panePurpose) === undefined ? { ...given, paneId } : given;
  if (!action.readOnly || SILENT.has(action.name)) return { name: action.name, args };
  const command = ["girih", "action", action.name, ...toWords(action, args)];
  return { name: "new-pane", args: { floating: true, name: action.name, command } };
}
