// The folder at the front of panes' PATH. Its `girih` and `zellij` run this executable, so that tools written for
// Zellij reach girih too, and its start-up files keep it at the front: see shell-hook.ts.

import { accessSync, constants, rmSync } from "node:fs";
import handOver from "../../../scripts/hand-over.sh" with { type: "text" };
import { replacePrivateFile } from "../files/replace-file.ts";
import { pointLink } from "../files/symlinks.ts";
import type { Shims } from "./launch-request.ts";
import { HOOK_FILES } from "./shell-hook.ts";

function writeShim(path: string, executable: string): void {
  const script = handOver.replace(/^ *#.*\n/gm, "");
  replacePrivateFile(path, `#!/bin/sh\n${script}exec '${executable.replaceAll("'", "'\\''")}' "$@"\n`, 0o700);
  try {
    accessSync(path, constants.X_OK);
  } catch {
    // A script cannot run from a file system that is mounted noexec, but a link can lead out of it.
    pointLink(path, executable);
  }
}

/** Returns false if it cannot, as on a full disk. Panes work without shims. */
export function writeShims({ folder, executable, hasZellij, hasTmux }: Shims): boolean {
  try {
    for (const [name, text] of Object.entries(HOOK_FILES)) replacePrivateFile(`${folder}/${name}`, text);
    if (hasZellij) writeShim(`${folder}/zellij`, executable);
    else rmSync(`${folder}/zellij`, { force: true });
    if (hasTmux) writeShim(`${folder}/tmux`, executable);
    writeShim(`${folder}/girih`, executable);
    return true;
  } catch {
    return false;
  }
}
