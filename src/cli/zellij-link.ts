import { existsSync, lstatSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { currentFolder } from "../os/paths.ts";
import { installedExecutable } from "../os/self.ts";
import { failed, messageOf, UserError } from "../protocol/errors.ts";

/** An executable in the cache belongs to one version, but the launcher of its package outlasts upgrades. */
function lastingPath(): string {
  const executable = installedExecutable();
  const launcher = resolve(executable, "../../package/bin/girih");
  return realpathSync(existsSync(launcher) ? launcher : executable);
}

/** Makes a link named `zellij` in a folder, unless something else has that name. Returns its path. */
export function linkZellij(folder: string): string {
  const link = resolve(currentFolder(), folder, "zellij");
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
