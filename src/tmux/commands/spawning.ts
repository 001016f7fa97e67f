// What the commands that start a program have in common.

import { resolve } from "../../base/path.ts";
import { withoutShims } from "../../os/process/shell-hook.ts";
import type { Call } from "../command.ts";
import { variablesFor } from "../environment.ts";
import { expand } from "../formats/expand.ts";
import { folderFor } from "../jobs.ts";
import type { Scope, Target, TmuxSession } from "../model.ts";
import type { Spawn } from "../tree/spawn.ts";

type AnyCall = Pick<Call, "server" | "origin" | "client" | "flags" | "operands" | "print">;

/** Tools pass directories' names here unescaped, and a job would give its output too late to be of use, so none is run. */
export function expandFor({ server, origin, client }: AnyCall, text: string, target: Scope): string {
  const scope = { client, mouse: origin.mouse, variables: origin.variables, ...target };
  return expand(server, text, scope, { runsNoJobs: true });
}

/** A pane has the `PATH` of a caller that is not attached, whatever `-e` and the session say. */
export function withCallersPath({ server, client }: AnyCall, session: TmuxSession, given: readonly string[]): string[] {
  const path = client && !client.session ? client.defaults.variables.PATH : undefined;
  if (path === undefined) return [...given];
  const others = given.filter((word) => !word.startsWith("PATH="));
  // A pane's own variables are saved with it, so it gets none that it would inherit.
  const isInherited = withoutShims(path) === withoutShims(variablesFor(server, session).PATH ?? "");
  return isInherited ? others : [...others, `PATH=${withoutShims(path)}`];
}

/** Reads `-e`, the operands, and the flag that names the directory. */
export function programIn(call: AnyCall, target: Target, folderFlag: string): Spawn {
  const given = call.flags.get(folderFlag);
  const cwd = resolve(
    folderFor(call.server, call.client, target.session),
    given === undefined ? "" : expandFor(call, given, target),
  );
  return { session: target.session, command: call.operands, cwd, variables: call.flags.all("e") };
}

/** For a pane, and not a popup. */
export function spawnOf(call: AnyCall, target: Target): Spawn {
  const spawn = programIn(call, target, "c");
  return { ...spawn, variables: withCallersPath(call, spawn.session, spawn.variables) };
}

/** For `-P` and `-F`. */
export function printCreated(
  call: AnyCall,
  target: Target,
  usual: string = "#{session_name}:#{window_index}.#{pane_index}",
): void {
  if (call.flags.has("P")) call.print(expandFor(call, call.flags.get("F") ?? usual, target));
}
