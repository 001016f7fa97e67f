import { respell } from "../../base/spelling.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import { withoutShims } from "../../os/process/shell-hook.ts";
import type { Context } from "./define.ts";

/**
 * A pane's own variables. A command that a script runs is looked for on the script's PATH, and keeps the script's
 * name for the directory. A shell sets up its own.
 */
export function withCallersVariables(
  { caller, session }: Context,
  { program, env }: Pick<PaneSpec, "program" | "env">,
  cwd: string | undefined,
): PaneSpec["env"] {
  if (!caller || (program.kind !== "command" && program.kind !== "edit")) return env;
  const PATH = caller.path === undefined ? undefined : withoutShims(caller.path);
  const hasOwnPath = PATH !== undefined && PATH !== withoutShims(session.defaults.variables.PATH ?? "");
  const PWD = cwd && respell(cwd, { real: caller.cwd, spelled: caller.pwd });
  return hasOwnPath || PWD ? { ...(hasOwnPath && { PATH }), ...(PWD && { PWD }), ...env } : env;
}
