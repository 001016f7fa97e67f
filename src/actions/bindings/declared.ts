import { UserError } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import { kdlError, quoted } from "../../config/kdl/errors.ts";
import { type KdlNode, type KdlValue, type Position, valuesOf } from "../../config/kdl/nodes.ts";
import { expandPathIfPossible } from "../../config/kdl/paths.ts";
import { readPluginConfiguration } from "../../config/kdl/plugins.ts";
import type { Warnings } from "../../config/kdl/warnings.ts";
import { type Arg, argLabel, checkArgs } from "../core/arg.ts";
import type { Action, ArgRecord } from "../core/define.ts";
import { settingName } from "./names.ts";

/** An optional command is a child, so that `NewPane "Right"` cannot be taken for one. */
export function isGivenByPlace({ positional, arity, required }: Arg): boolean {
  return Boolean(positional || (arity === "trailing" && required));
}

export function takesList({ arity }: Arg): boolean {
  return arity === "many" || arity === "trailing";
}

/** Why the action would refuse these arguments, in the words of a binding and not of the command line. */
export function refusal(action: Pick<Action, "args">, given: Readonly<Record<string, unknown>>): string | undefined {
  try {
    checkArgs(action.args, given);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const labels = Object.entries(action.args).map(([name, declared]) => [argLabel(name, declared), name] as const);
    const names = new Map(labels);
    return error.message.replace(/--[a-z-]+|^[A-Z_]+\b/g, (label) => settingName(names.get(label) ?? label));
  }
}

/** No shell reads a binding, so `~` and variables are expanded here: in a path, and in the program of a command. */
function expanded({ placeholder }: Arg, value: unknown): unknown {
  const expand = (word: unknown): unknown => (typeof word === "string" ? expandPathIfPossible(word) : word);
  if (placeholder === "COMMAND" && Array.isArray(value))
    return value.map((word, place) => (place === 0 ? expand(word) : word));
  return placeholder === "PATH" ? expand(value) : value;
}

/** Reads a binding of any action from its declaration: positionals as arguments, flags as properties or children. */
export function readDeclared(action: Action, node: KdlNode, warnings: Warnings): ArgRecord {
  const entries = Object.entries(action.args);
  const given: Record<string, unknown> = {};
  const take = (name: string, declared: Arg, value: unknown, at: Position): void => {
    const reason = refusal({ args: { [name]: { ...declared, needs: [], excludes: [] } } }, { [name]: value });
    if (reason)
      throw kdlError(at, reason, typeof value === "string" ? nearestHint(value, declared.choices ?? []) : undefined);
    const before = given[name];
    const isList = declared.arity === "many" && Array.isArray(before) && Array.isArray(value);
    if (name in given && !isList) warnings.add(at, `${settingName(name)} is given twice, and only this one counts.`);
    given[name] = isList ? [...before, ...value] : expanded(declared, value);
  };
  const takeValues = ([name, declared]: [string, Arg], values: readonly KdlValue[], at: Position): void => {
    if (!takesList(declared) && values.length !== 1) throw kdlError(at, `${settingName(name)} takes one value.`);
    take(
      name,
      declared,
      takesList(declared) ? values.map(({ value }) => value) : values[0]!.value,
      values[0]?.at ?? at,
    );
  };
  const setting = (word: string, at: Position): [string, Arg] => {
    const entry = entries.find(([name]) => settingName(name) === word.replaceAll("-", "_"));
    if (entry) return entry;
    const known = entries.map(([name]) => settingName(name));
    throw kdlError(at, `${quoted(word)} is not a setting of ${node.name}.`, nearestHint(word, known));
  };

  const rest = [...node.args];
  for (const entry of entries.filter(([, declared]) => isGivenByPlace(declared))) {
    if (rest.length > 0) takeValues(entry, rest.splice(0, takesList(entry[1]) ? rest.length : 1), node.at);
  }
  if (rest[0]) throw kdlError(rest[0].at, `${node.name} takes no argument here.`);
  for (const [word, property] of node.props) takeValues(setting(word, property.nameAt), [property], property.at);
  for (const child of node.children ?? []) {
    const entry = setting(child.name, child.at);
    if (child.children) take(...entry, readPluginConfiguration(child), child.at);
    else takeValues(entry, valuesOf(child), child.at);
  }
  const reason = refusal(action, given);
  if (reason) throw kdlError(node.at, `In ${node.name}, ${reason}`);
  return checkArgs(action.args, given);
}
