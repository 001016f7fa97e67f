// Finds the commands of a hook, and the target and the formats that they run with. The queue runs them.

import { UserError } from "../../base/errors.ts";
import { printArguments, textOf } from "../language/print.ts";
import type { CommandList, ParsedCommand } from "../language/syntax.ts";
import type { Origin, Target, TmuxServer } from "../model.ts";
import { inheritedValue, type Place } from "../options/read.ts";
import { OPTIONS } from "../options/table.ts";

export interface HookRun {
  /** An error in one list does not stop the next. */
  lists: CommandList[];
  origin: Origin;
}

/** A user option can be a hook too. The session's comes first, then the pane's and the window's. */
function hookTexts(server: TmuxServer, name: string, { session, window, pane }: Partial<Target>): string[] {
  const declaration = OPTIONS.get(name);
  if (declaration ? !declaration.isHook : !name.startsWith("@")) return [];
  const inner = pane ?? window;
  const places: Place[] = [];
  if (!declaration || declaration.scope === "session")
    places.push({ store: session?.options ?? server.options.session, holder: session });
  if (inner) places.push({ store: inner.options, holder: inner });
  const value = places.map((place) => inheritedValue(server, place, name)).find((each) => each !== undefined);
  return typeof value === "object" ? Object.values(value) : value === undefined ? [] : [String(value)];
}

/** `variables` is only called if there is something to run. */
export function hookRun(
  server: TmuxServer,
  name: string,
  target: Partial<Target>,
  from: Origin,
  variables: () => Record<string, string>,
): HookRun | undefined {
  const texts = hookTexts(server, name, target);
  if (texts.length === 0) return undefined;
  const origin = { ...from, current: { ...target }, variables: { hook: name, ...variables() }, isHook: true };
  const lists = texts.flatMap((text) => {
    try {
      return [server.commands.parse(text)];
    } catch (error) {
      // Only a user option can hold text that does not parse, and tmux passes over that.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  return { lists, origin };
}

function argumentVariables(command: ParsedCommand): Record<string, string> {
  const variables: Record<string, string> = { hook_arguments: printArguments(command) };
  for (const [index, operand] of command.operands.entries()) variables[`hook_argument_${index}`] = textOf(operand);
  for (const [letter, values = []] of Object.entries(command.flags)) {
    const texts = values.filter((value) => value !== true).map(textOf);
    variables[`hook_flag_${letter}`] = texts.at(-1) ?? "1";
    for (const [index, text] of texts.entries()) variables[`hook_flag_${letter}_${index}`] = text;
  }
  return variables;
}

/** `after-NAME` or `command-error`. Commands that a hook runs have neither. */
export function commandHook(
  server: TmuxServer,
  name: string,
  command: ParsedCommand,
  target: Partial<Target>,
  origin: Origin,
): HookRun | undefined {
  return origin.isHook ? undefined : hookRun(server, name, target, origin, () => argumentVariables(command));
}

/** For `set-hook -R`. */
export function namedHook(
  server: TmuxServer,
  name: string,
  target: Partial<Target>,
  origin: Origin,
): HookRun | undefined {
  return hookRun(server, name, target, { client: origin.client }, () => ({}));
}
