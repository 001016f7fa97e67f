import type { Arg, Args } from "../actions/core/arg.ts";
import type { Action } from "../actions/core/define.ts";

/** Arguments that only say how the command line reads or prints: those of every action, and those of particular ones. */
const COMMAND_LINE_ONLY: readonly string[] = ["json", "stdin"];
const PRINTING: Readonly<Record<string, readonly string[]>> = {
  "list-panes": ["tab", "command", "state", "geometry"],
  "list-tabs": ["state", "dimensions", "panes", "layout", "all"],
  subscribe: ["format"],
};

/** The arguments of an action that mean something to a program, which gets the result as data. */
export function programArgs({ name, args }: Action, without: readonly string[] = []): Args {
  const omitted = new Set<string | undefined>([...COMMAND_LINE_ONLY, ...(PRINTING[name] ?? []), ...without]);
  const kept = Object.entries(args).filter(([key]) => !omitted.has(key));
  return Object.fromEntries(
    kept.map(([key, each]) => [key, omitted.has(each.unless) ? { ...each, unless: undefined } : each]),
  );
}

/** Whether it must be given, with no other to stand in for it. */
export function isRequired({ required, unless }: Arg): boolean {
  return required === true && unless === undefined;
}

/** An argument's help, with the unit of a time, which its type does not show. */
export function programHelp({ help, placeholder }: Arg): string {
  if (placeholder !== "DUR") return help;
  return `${help}. A number is in seconds, not milliseconds; text has its unit, as in "500ms" or "2m"`;
}
