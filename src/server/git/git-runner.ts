// Runs the user's git for a session, in a process of its own.

import { failed } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { NOT_FOUND, runProgram } from "../../os/process/run.ts";
import type { Session } from "../../session/state.ts";
import { sessionVariables } from "../panes/environment.ts";

/** A checkout runs the user's hooks and filters, which may download. */
const LIMIT_MS = 10 * 60_000;
/** A session that was started from a git hook has these, and they would choose the repository in place of the folder. */
const OF_A_REPOSITORY = /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

export async function runGit(
  loop: Loop,
  session: Session,
  folder: string,
  args: readonly string[],
  searchPath: string | undefined,
): Promise<string> {
  const variables = Object.entries({ ...sessionVariables(session), ...session.config.env });
  const env = Object.fromEntries(variables.filter(([name]) => !OF_A_REPOSITORY.test(name)));
  let output = "";
  const fault = await runProgram(loop, {
    // With -C a missing folder is an error. The launcher would start in the nearest one.
    argv: ["git", "-C", folder, ...args],
    cwd: "/",
    env: { ...env, PATH: searchPath ?? env.PATH, GIT_TERMINAL_PROMPT: "0" },
    input: "",
    limitMs: LIMIT_MS,
    printed(text): void {
      output = text;
    },
  });
  if (fault === undefined) return output;
  throw failed(fault === NOT_FOUND ? "git was not found on PATH." : `In ${folder}, git ${fault.replace(/\.?$/, ".")}`);
}
