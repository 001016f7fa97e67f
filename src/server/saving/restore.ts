import type { PaneSpec } from "../../config/layout.ts";
import { cleanLabel } from "../../config/pane-attributes.ts";
import { isEnterable } from "../../os/files.ts";
import { readSave } from "../../os/saves.ts";
import { decodeSession, type SavedSession } from "./format.ts";

function withExcuse({ program, cwd, contents }: PaneSpec): string | undefined {
  if (program.kind !== "shell" || cwd === undefined || isEnterable(cwd)) return contents;
  return `${contents ? `${contents}\n` : ""}Cannot enter ${cleanLabel(cwd)}, so this shell starts elsewhere.`;
}

/** The saved session of this name as a layout to start with, if there is one. */
export function restoreSession(name: string, runCommands: boolean): SavedSession | undefined {
  const save = readSave(name);
  return save && decodeSession(save.body, (pane) => ({ suspended: !runCommands, contents: withExcuse(pane) }));
}
