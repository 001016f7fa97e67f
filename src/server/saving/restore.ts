import { loadAgents, parseAgents } from "../../config/agents/agents.ts";
import type { AgentDeclaration } from "../../config/agents/declaration.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { isEnterable } from "../../os/files/files.ts";
import type { ConfigPlace } from "../../protocol/messages.ts";
import { variablesNeeded } from "../../session/panes/shell-text.ts";
import { readSave } from "../../storage/saves.ts";
import { decodeSession, type SavedPane, type SavedSession } from "./format.ts";
import { reopenAgent } from "./reopen-agent.ts";
import type { Startup } from "./startup.ts";

/** How a saved session is brought back. */
export interface Resurrection {
  runsCommands: boolean;
  /** The variables that its shells will start with. */
  variables: Readonly<Record<string, string | undefined>>;
  place: ConfigPlace;
  /** The option `resume_agents`, given the config that the session was started with. */
  resumesAgents(started: Startup["config"] | undefined): boolean;
}

function cannotEnter(folder: string): string {
  return `Cannot enter ${cleanLabel(folder)}, so this shell starts elsewhere.`;
}

function withNotes({ contents }: SavedPane, notes: readonly string[]): string | undefined {
  return [contents ?? [], notes].flat().join("\n") || undefined;
}

/**
 * Returns the changes to a saved pane for resurrection. A command that was typed in a shell is restored to a shell's
 * prompt.
 */
export function paneToReopen(
  pane: SavedPane,
  { runsCommands, variables }: Pick<Resurrection, "runsCommands" | "variables">,
): Partial<SavedPane> {
  const { found, unconfirmed } = pane;
  const program: PaneSpec["program"] = found ? { kind: "shell" } : pane.program;
  const cwd = found?.cwd ?? pane.cwd;
  const notes: string[] = [];
  const reopened: Partial<SavedPane> = { program, cwd, found: undefined, suspended: !runsCommands || unconfirmed };
  if (program.kind === "shell" && cwd !== undefined && !isEnterable(cwd)) notes.push(cannotEnter(cwd));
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
  return { ...reopened, contents: withNotes(pane, notes) };
}

/** An error in agents.kdl must not keep a session from coming back. The session reports it. */
function readAgents(place: ConfigPlace): readonly AgentDeclaration[] {
  try {
    return loadAgents(place);
  } catch {
    return parseAgents(undefined);
  }
}

/** The saved session of this name as a layout to start with, if there is one. */
export function restoreSession(name: string, how: Resurrection): SavedSession | undefined {
  const save = readSave(name);
  if (!save) return undefined;
  const agents = readAgents(how.place);
  let resumesAgents: boolean | undefined;
  return decodeSession(save, (pane, startup) => {
    resumesAgents ??= how.resumesAgents(startup?.config);
    const reopened = reopenAgent(pane, { ...how, resumesAgents, agents });
    if (!reopened) return { ...paneToReopen(pane, how), conversation: undefined };
    const { notes, ...changes } = reopened;
    const isMissing = changes.program?.kind === "shell" && changes.cwd !== undefined && !isEnterable(changes.cwd);
    if (isMissing) notes.unshift(cannotEnter(changes.cwd!));
    return { ...changes, found: undefined, contents: withNotes(pane, notes) };
  });
}
