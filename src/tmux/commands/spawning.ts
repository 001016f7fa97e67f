// What the commands that start a program have in common.

import { resolve } from "../../base/path.ts";
import type { Call } from "../command.ts";
import { expand } from "../formats/expand.ts";
import { folderFor } from "../jobs.ts";
import type { Scope, Target } from "../model.ts";
import type { Spawn } from "../tree/spawn.ts";

type AnyCall = Pick<Call, "server" | "origin" | "client" | "flags" | "operands" | "print">;

/** Tools pass directories' names here unescaped, and a job would give its output too late to be of use, so none is run. */
export function expandFor({ server, origin, client }: AnyCall, text: string, target: Scope): string {
  const scope = { client, mouse: origin.mouse, variables: origin.variables, ...target };
  return expand(server, text, scope, { runsNoJobs: true });
}

/** Reads `-c`, `-e` and the operands. */
export function spawnOf(call: AnyCall, target: Target, folderFlag: string = "c"): Spawn {
  const given = call.flags.get(folderFlag);
  const cwd = resolve(
    folderFor(call.server, call.client, target.session),
    given === undefined ? "" : expandFor(call, given, target),
  );
  return { session: target.session, command: call.operands, cwd, variables: call.flags.all("e") };
}

/** For `-P` and `-F`. */
export function printCreated(
  call: AnyCall,
  target: Target,
  usual: string = "#{session_name}:#{window_index}.#{pane_index}",
): void {
  if (call.flags.has("P")) call.print(expandFor(call, call.flags.get("F") ?? usual, target));
}
