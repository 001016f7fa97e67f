// Makes the folder for sessions' second sockets, which outlasts a logout, and removes that of the last boot.

import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { statsOf } from "../os/files/stats.ts";
import { linkTarget, pointLink } from "../os/files/symlinks.ts";
import { bootFolder, isPrivate, lastingFolder, shortHash } from "./paths.ts";

const MACHINE_ID = "/etc/machine-id";

/** Each machine keeps a link to its own folder, so that its next boot removes that one and never another machine's. */
function replaceLastBoot(folder: string): void {
  const machine = existsSync(MACHINE_ID) ? readFileSync(MACHINE_ID, "latin1") : "";
  const note = `${dirname(folder)}/host-${shortHash(machine + process.getBuiltinModule("node:os").hostname())}`;
  const last = linkTarget(note);
  if (last && /^\w+$/.test(last) && last !== basename(folder))
    rmSync(`${dirname(folder)}/${last}`, { recursive: true, force: true });
  pointLink(note, basename(folder));
}

/** Undefined if it cannot be had, which must not keep a session from starting. */
export function createLastingFolder(): string | undefined {
  const folder = lastingFolder();
  try {
    const isFirstOfBoot = !statsOf(bootFolder());
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (isFirstOfBoot) replaceLastBoot(bootFolder());
  } catch {
    // What matters is whether the folder is there now.
  }
  return isPrivate(statsOf(folder)) ? folder : undefined;
}
