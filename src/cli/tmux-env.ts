// `girih tmux-env`: runs one program of a pane as if that pane were tmux's.

import { failed, invalid } from "../base/errors.ts";
import { findProgram } from "../os/files/files.ts";
import { callersDefaults } from "../os/process/caller-defaults.ts";
import { replaceProcess } from "../os/process/exec.ts";
import { withoutShims } from "../os/process/shell-hook.ts";
import { writeShims } from "../os/process/shims.ts";
import type { TmuxEnvironment } from "../session/ports.ts";
import { currentFolder } from "../storage/paths.ts";
import { findTarget } from "./find-session.ts";
import { printError } from "./output.ts";

const [STDIN, NOT_FOUND] = [0, 127];

export async function runAsInTmux(argv: readonly string[] = []): Promise<never> {
  const [name] = argv;
  if (name === undefined) throw invalid("tmux-env needs a command.", "For example: girih tmux-env -- claude");
  if (!process.env.ZELLIJ_SESSION_NAME)
    throw failed(
      "tmux-env works in a pane of girih.",
      "Elsewhere, `girih setup --link-tmux DIR` gives programs a tmux.",
    );
  const target = await findTarget(undefined);
  const answer: unknown = await target((link, caller) => link.request({ name: "tmux-environment" }, caller));
  const { variables, shims } = answer as TmuxEnvironment;
  if (!writeShims(shims)) throw failed(`Cannot write ${shims.folder}/tmux.`);
  const own = callersDefaults().variables;
  const PATH = `${shims.folder}:${withoutShims(own.PATH ?? "")}`;
  const program = findProgram(name, PATH, currentFolder());
  if (program !== undefined) replaceProcess(program, argv, { ...own, ...variables, PATH }, STDIN, []);
  printError(`Command not found: ${name}`);
  process.exit(NOT_FOUND);
}
