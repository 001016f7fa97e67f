// What tabs and panes are called on screen. Scripts and Zellij's plugins are told the names of titles.ts.

import { basename } from "node:path";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Labels } from "../../protocol/directory.ts";
import { textWidth, truncateToWidth } from "../../vt/width.ts";
import { namesIn, runningCommand } from "../activity/foreground.ts";
import { isPlugin, isSelectable, tiledPanes, usedLast } from "../lookup.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Pane, Session, Tab } from "../state.ts";
import { ownTitle, paneTitle, startedAs, tabName } from "./titles.ts";

const MAX_TAB_COLUMNS = 24;
/** The title that stock shells set at each prompt. It stays while a program runs, and is news only on another machine. */
const PROMPT_TITLE = /^[\w.-]+@[\w.-]+: ?[~/]/;
/** fish's is the command line, if there is one, and then the directory. */
const FISH_TITLE = /(?:^| )(?:~|~?\/.*)$/;
const REMOTE_SHELL = /^(?:ssh|mosh(?:-client)?|et|docker|podman|kubectl)$/;
/** What follows these is code, and no script's name. */
const INLINE_CODE = /^(?:-[a-z]*[ceE]|-p|--eval|--print)$/;

function folderName(session: Session, path: string): string {
  return path === session.defaults.variables.HOME ? "~" : cleanLabel(basename(path) || path);
}

function programLabel(argv: readonly string[]): string {
  const names = namesIn(argv);
  return cleanLabel(argv.some((word) => INLINE_CODE.test(word)) ? names[0]! : names.at(-1)!);
}

function isShellTitle({ config, defaults }: Session, { program }: Pane, title: string): boolean {
  const isFish =
    program.kind === "shell" && basename(config.options.default_shell ?? defaults.variables.SHELL ?? "") === "fish";
  return PROMPT_TITLE.test(title) || (isFish && FISH_TITLE.test(title));
}

/** Notes what a pane runs, or else where its shell is. Returns whether that has changed. */
export function updateAutomaticName(session: Session, pane: Pane, process: ProcessInfo): boolean {
  if (!session.config.options.automatic_names) return false;
  const argv = runningCommand(session, pane, process);
  const cwd = process.worker.cwd ?? process.cwd;
  const name = pane.activity?.agent ?? (argv ? programLabel(argv) : cwd && folderName(session, cwd));
  if (!name || name === pane.automaticName) return false;
  pane.automaticName = name;
  return true;
}

/** The user's name for it, or its program's title, or its command, or what it runs, or its directory. */
export function paneLabel(session: Session, pane: Pane): string {
  if (!session.config.options.automatic_names || isPlugin(pane)) return paneTitle(session, pane);
  const automatic = pane.automaticName ?? folderName(session, pane.cwd);
  const title = ownTitle(session, pane) ?? "";
  const isStale = !pane.attributes.name && isShellTitle(session, pane, title) && !REMOTE_SHELL.test(automatic);
  return (isStale ? startedAs(pane.program) : title) || automatic;
}

/** The user's name for it, or that of the tiled pane that was used last. */
export function tabLabel(session: Session, tab: Tab): string {
  if (tab.name || !session.config.options.automatic_names) return tabName(tab);
  const panes = tiledPanes(session, tab).filter(isSelectable);
  const pane = usedLast(panes.filter((each) => !isPlugin(each))) ?? usedLast(panes);
  if (!pane || (isPlugin(pane) && !ownTitle(session, pane))) return tabName(tab);
  const label = paneLabel(session, pane);
  return textWidth(label) <= MAX_TAB_COLUMNS ? label : `${truncateToWidth(label, MAX_TAB_COLUMNS - 1)}…`;
}

export function labelsOf(session: Session): Labels | undefined {
  if (!session.config.options.automatic_names) return undefined;
  const terminals = Object.values(session.panes).filter((pane) => !isPlugin(pane));
  return {
    tabs: Object.fromEntries(session.tabs.map((tab) => [tab.id, tabLabel(session, tab)])),
    panes: Object.fromEntries(terminals.map((pane) => [pane.id, paneLabel(session, pane)])),
  };
}
