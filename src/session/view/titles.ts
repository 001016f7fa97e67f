import { basename } from "node:path";
import type { Program } from "../../config/layouts/layout.ts";
import type { Pane, Session, Tab } from "../state.ts";

export function commandLine(program: Program): string | undefined {
  return program.kind === "command" ? program.argv.join(" ") : undefined;
}

/** What a pane was opened for, unless that is a shell or a plugin. */
export function startedAs(program: Program): string | undefined {
  return program.kind === "edit" ? `Editing: ${basename(program.file)}` : commandLine(program);
}

/** The title that the user or the program has chosen, if either has. */
export function ownTitle(session: Session, pane: Pane): string | undefined {
  return pane.attributes.name || session.paneRuntime.screenOf(pane)?.terminal.title || startedAs(pane.program);
}

export function paneTitle(session: Session, pane: Pane): string {
  return ownTitle(session, pane) || (pane.program.kind === "plugin" ? pane.program.url : `Pane #${pane.number}`);
}

export function defaultTabName(tab: Tab): string {
  return `Tab #${tab.id + 1}`;
}

export function tabName(tab: Tab): string {
  return tab.name || defaultTabName(tab);
}

/** Stands in for a name that is being typed and is still empty. */
export const NAME_PROMPT = "Enter name...";
