import { existsSync, lstatSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { failed, messageOf, UserError } from "../base/errors.ts";
import { findProgram } from "../os/files/files.ts";
import { installedExecutable } from "../os/process/self.ts";
import { isShimFolder } from "../os/process/shell-hook.ts";
import { currentFolder } from "../storage/paths.ts";

/** An executable in the cache belongs to one version, but the launcher of its package outlasts upgrades. */
function lastingPath(): string {
  const executable = installedExecutable();
  const launcher = resolve(executable, "../../package/bin/girih");
  return realpathSync(existsSync(launcher) ? launcher : executable);
}

/** In a pane, says so if `zellij` would run another program than girih. */
export function hiddenShimWarnings(): string[] {
  const { GIRIH, PATH = "" } = process.env;
  const found = GIRIH === undefined ? undefined : findProgram("zellij", PATH, currentFolder());
  if (found === undefined || isShimFolder(found)) return [];
  const executable = installedExecutable();
  const ours = [executable, lastingPath(), resolve(executable, "../../bin/girih")];
  if (ours.includes(realpathSync(found))) return [];
  const shims = PATH.split(":").find(isShimFolder);
  const remedy = shims
    ? `Put ${shims} first on PATH`
    : "Have your shell's start-up files keep the PATH that they are given";
  return [`warning: in this shell, zellij is ${found}, which does not see girih's sessions. ${remedy}.`];
}

/** Makes a link to girih in a folder, unless something else has that name. Returns its path. */
export function linkAs(name: "zellij" | "tmux", folder: string): string {
  const link = resolve(currentFolder(), folder, name);
  const target = lastingPath();
  if (existsSync(link) && realpathSync(link) === target) return link;
  try {
    mkdirSync(resolve(link, ".."), { recursive: true });
    if (!lstatSync(link, { throwIfNoEntry: false })) {
      symlinkSync(target, link);
      return link;
    }
  } catch (error) {
    throw failed(`Cannot make ${link}: ${messageOf(error)}`);
  }
  throw new UserError({
    code: "conflict",
    message: `${link} exists already, and has been left as it is.`,
    hint: "Remove it, or choose a folder that comes earlier on PATH.",
  });
}
