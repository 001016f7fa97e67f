import type { PaneSpec } from "../../config/layouts/layout.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { isEnterable } from "../../os/files/files.ts";
import { variablesNeeded } from "../../session/panes/shell-text.ts";
import { readSave } from "../../storage/saves.ts";
import { decodeSession, type SavedPane, type SavedSession } from "./format.ts";

/** How a saved session is brought back. */
export interface Resurrection {
  runsCommands: boolean;
  /** The variables that its shells will start with. */
  variables: Readonly<Record<string, string | undefined>>;
}

/**
 * Returns the changes to a saved pane for resurrection. A command that was typed in a shell is restored to a shell's
 * prompt.
 */
export function paneToReopen(pane: SavedPane, { runsCommands, variables }: Resurrection): Partial<SavedPane> {
  const { found, unconfirmed } = pane;
  const program: PaneSpec["program"] = found ? { kind: "shell" } : pane.program;
  const cwd = found?.cwd ?? pane.cwd;
  const notes: string[] = [];
  const reopened: Partial<SavedPane> = { program, cwd, found: undefined, suspended: !runsCommands || unconfirmed };
  if (program.kind === "shell" && cwd !== undefined && !isEnterable(cwd))
    notes.push(`Cannot enter ${cleanLabel(cwd)}, so this shell starts elsewhere.`);
  if (found?.text !== undefined) {
    const { text, shell, isSure, isPlain } = found;
    // With its variable gone, `rm -r $DIR/*` would do something else.
    const unset = variablesNeeded(text).find((name) => (pane.env?.[name] ?? variables[name]) === undefined);
    if (runsCommands && unset) notes.push(`This line waits for Enter, because $${unset} may not be set.`);
    else if (runsCommands && !isSure) notes.push("This line waits for Enter, because it may not do the same here.");
    reopened.offer = { text, shell, isSure, isPlain, stage: runsCommands && isSure && !unset ? "run" : "type" };
  } else if (found?.argv) {
    notes.push(`Was running: ${cleanLabel(found.argv.join(" ").trim())}`, "The line that started it is not known.");
  } else if (unconfirmed) {
    notes.push("From an old save, which may lack variables or other parts of the line that was typed.");
  }
  return { ...reopened, contents: [pane.contents ?? [], notes].flat().join("\n") || undefined };
}

/** The saved session of this name as a layout to start with, if there is one. */
export function restoreSession(name: string, resurrection: Resurrection): SavedSession | undefined {
  const save = readSave(name);
  return save && decodeSession(save, (pane) => paneToReopen(pane, resurrection));
}
