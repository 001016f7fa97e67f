// Expands tmux's formats. Each function throws if a format goes over the limits of budget.ts.

import { UserError } from "../../base/errors.ts";
import type { Scope, TmuxServer } from "../model.ts";
import { Expansion } from "./expansion.ts";
import { jobOutput } from "./jobs.ts";
import { hasMarkers } from "./pane-text.ts";
import { subjectOf } from "./subject.ts";
import { VARIABLES } from "./variables/table.ts";
import { textOf } from "./variables/variable.ts";

export { isTrue } from "./expansion.ts";

export interface ExpandOptions {
  /** Takes a line for each step. */
  trace?: ((line: string) => void) | undefined;
  /** `#()` expands to nothing. */
  runsNoJobs?: boolean;
}

function start(server: TmuxServer, scope: Scope, { trace, runsNoJobs }: ExpandOptions = {}): Expansion {
  return new Expansion(subjectOf(server, scope), { trace, jobOutput: runsNoJobs ? undefined : jobOutput });
}

export function expand(server: TmuxServer, text: string, scope: Scope, options?: ExpandOptions): string {
  return text.includes("#") || hasMarkers(text) ? start(server, scope, options).text(text, false) : text;
}

/** Also expands strftime's `%H` and the like. */
export function expandTime(server: TmuxServer, text: string, scope: Scope, options?: ExpandOptions): string {
  return start(server, scope, options).text(text, true);
}

/** For what is drawn, where nobody could be told of an error: that takes the place of the text. */
export function expandToDraw(server: TmuxServer, text: string, scope: Scope, hasTime = true): string {
  try {
    return start(server, scope).text(text, hasTime);
  } catch (error) {
    if (error instanceof UserError) return `<${error.message}>`;
    throw error;
  }
}

/** For a command line that `/bin/sh` is to run. Text from a pane reaches it as data, however the format quotes it. */
export function expandForShell(server: TmuxServer, text: string, scope: Scope): string {
  return start(server, scope).shellCommand(text);
}

/** For `set -F`. Text from a pane is marked in the result. */
export function expandToStore(server: TmuxServer, text: string, scope: Scope): string {
  return start(server, scope).optionValue(text);
}

/** Each variable that has a value in a scope: the declared ones by name, and then the scope's own. */
export function listVariables(server: TmuxServer, scope: Scope): Map<string, string> {
  const subject = subjectOf(server, scope);
  const declared = [...VARIABLES.keys()].sort().flatMap((name) => {
    const value = textOf(VARIABLES.get(name)!.read(subject));
    return value === undefined ? [] : [[name, value] as const];
  });
  return new Map([...declared, ...Object.entries(scope.variables ?? {})]);
}
