// Creates panes, fits their terminals, and starts and restarts their programs.

import { failed, type UserError } from "../../base/errors.ts";
import { resolve } from "../../base/path.ts";
import { printable } from "../../base/printable.ts";
import type { Config, PluginReference } from "../../config/config.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import { focusedPane } from "../focus/focus.ts";
import { arrangeWithPopups } from "../geometry/popups.ts";
import { allPanes, allPanesOf, isFloating, isPlugin, isTiled, registerPane, tabOf, unregisterPane } from "../lookup.ts";
import { fittedSize } from "../mobile/fit.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { commandLine } from "../view/titles.ts";
import { folderOf, SHELL } from "./specs.ts";
import { followViewport } from "./swapping.ts";

export const MAX_PANES = 2000;
export const WAITING_LABEL = "Waiting to run:";
const WAITING_KEYS = "<ENTER> run, <ESC> drop to shell, <Ctrl-c> exit";

/** What an alias stands for, with the configuration given here laid over its own. */
export function resolvePlugin(
  config: Config,
  url: string,
  configuration: PluginReference["configuration"],
): PluginReference {
  const alias = Object.hasOwn(config.aliases, url) ? config.aliases[url] : undefined;
  return {
    url: (alias?.url ?? url).replace(/^girih:/, "zellij:"),
    configuration: { ...alias?.configuration, ...configuration },
    ...(alias?.mayExec && { mayExec: true }),
  };
}

/** A pane's program in the form in which programs are compared: with no alias and, given `cwd`, no relative file. */
export function resolveSpec(config: Config, { program }: PaneSpec, cwd?: string): Pick<PaneSpec, "program"> {
  if (program.kind === "edit" && cwd) return { program: { ...program, file: resolve(cwd, program.file) } };
  if (program.kind !== "plugin") return { program };
  return { program: { ...program, ...resolvePlugin(config, program.url, program.configuration) } };
}

function terminalNumbers(session: Session, tab: Tab): number[] {
  return allPanesOf(session, tab).flatMap((pane) => (isPlugin(pane) ? [] : pane.number));
}

/** Registers a pane that has no place and no process yet. */
export function createPane(session: Session, tab: Tab, spec: PaneSpec, cwd: string): Pane {
  if (allPanes(session).length >= MAX_PANES) throw failed(`A session holds at most ${MAX_PANES} panes.`);
  const kind = spec.program.kind === "plugin" ? "plugin" : "terminal";
  const folder = folderOf(spec, cwd);
  const pane: Pane = {
    id: `${kind}_${session.next[kind]++}`,
    uid: crypto.randomUUID(),
    tabId: tab.id,
    ...resolveSpec(session.config, spec, folder),
    cwd: folder,
    env: spec.env,
    offer: spec.offer,
    conversation: spec.conversation,
    unconfirmed: spec.unconfirmed,
    attributes: { ...spec.attributes },
    number: Math.max(0, ...terminalNumbers(session, tab)) + 1,
    selectable: true,
    held: spec.suspended && spec.program.kind === "command" ? "waiting" : undefined,
    focusedAt: 0,
  };
  registerPane(session, pane);
  return pane;
}

/** A pane, and those that are out of sight under it because each was opened in the next one's place. */
export function withHidden(session: Session, pane: Pane): Pane[] {
  const hidden = pane.replaced === undefined ? undefined : session.panes[pane.replaced];
  return hidden ? [pane, ...withHidden(session, hidden)] : [pane];
}

/** Updates a pane's own fields to match the place that it has been given in a tab. */
export function placeInTab(session: Session, arrived: Pane, tab: Tab): void {
  if (!isFloating(tab, arrived)) delete arrived.attributes.pinned;
  if (arrived.popup && (isFloating(tab, arrived) || isTiled(tab, arrived))) delete arrived.popup;
  if (arrived.tabId === tab.id) return;
  if (arrived.popup) arrived.popup.isWaiting = true;
  for (const pane of withHidden(session, arrived)) {
    const taken = terminalNumbers(session, tab);
    if (taken.includes(pane.number)) pane.number = Math.max(...taken) + 1;
    registerPane(session, pane, tab.id);
  }
}

/** Linux marks a process's directory so once it has been removed. Looking at the path itself could hang. */
export function unlessRemoved(folder: string | undefined): string | undefined {
  return folder?.endsWith(" (deleted)") ? undefined : folder;
}

/** A shell has moved on from where it started. Any other program would be started in the same place again. */
export function folderToReopen(session: Session, pane: Pane, process?: ProcessInfo): string {
  const live = pane.program.kind === "shell" ? (process ?? session.processes.inspect(pane))?.cwd : undefined;
  return unlessRemoved(live) ?? pane.cwd;
}

/** Where the user is in the focused pane. */
export function inheritedFolder(session: Session, client: Client): string {
  const pane = focusedPane(session, client);
  return (pane && session.processes.folderOf(pane)) ?? session.cwd;
}

/** The default directory of a new shell. */
export function shellFolder(session: Session, client: Client): string {
  const { default_cwd } = client.config.options;
  return default_cwd === undefined ? inheritedFolder(session, client) : resolve(session.cwd, default_cwd);
}

export function discardPane(session: Session, pane: Pane): void {
  session.paneRuntime.close(pane);
  unregisterPane(session, pane);
}

export function discardPanesOf(session: Session, tab: Tab): void {
  for (const pane of allPanesOf(session, tab)) discardPane(session, pane);
}

/** Gives every pane of a tab the size of its place. One that has no room keeps the size it had. */
export function fitPanes(session: Session, tab: Tab): void {
  session.adapter?.layOut?.(tab);
  followViewport(session, tab);
  for (const { pane, inner } of arrangeWithPopups(session, tab).slots.values()) {
    if (isPlugin(pane)) continue;
    const size = fittedSize(session, pane, inner);
    if (size.columns > 0 && size.rows > 0) session.paneRuntime.fit(pane, size);
    else if (!session.paneRuntime.screenOf(pane)) session.paneRuntime.fit(pane, tab.size);
  }
}

/** Starts the programs of panes that have been placed in a tab, under the text that each is to show at first. */
export function startPanes(
  session: Session,
  tab: Tab,
  panes: readonly Pane[],
  contents?: ReadonlyMap<Pane, string | undefined>,
): void {
  // Plugins go first: whether they are bars decides how large the terminals are.
  for (const pane of panes.filter(isPlugin)) session.paneRuntime.start(pane);
  fitPanes(session, tab);
  for (const pane of panes) {
    if (isPlugin(pane)) continue;
    const text = contents?.get(pane);
    if (text) showContents(session, pane, text);
    if (pane.held === "waiting") say(session, pane, `${WAITING_LABEL} ${commandLine(pane.program)}`, WAITING_KEYS);
    else session.paneRuntime.start(pane);
  }
}

export function isWorthRetrying({ program }: Pane): boolean {
  return program.kind === "command" || (program.kind === "edit" && !program.temporary);
}

/** A program that cannot start says why in its pane, and can be tried again there. */
export function holdFailed(session: Session, pane: Pane, error: UserError, status: number | null): void {
  session.paneRuntime.screenOf(pane)?.terminal.resetModes();
  say(session, pane, error.message, error.hint);
  pane.held = { status };
}

/** Runs a held pane's command again, or a shell in its place. */
export function resumePane(session: Session, pane: Pane, program: Pane["program"] = pane.program): void {
  const screen = session.paneRuntime.screenOf(pane);
  screen?.scrollToBottom();
  // The last run's text stays under a shell, but would be mistaken for the output of the next run.
  if (program.kind !== "shell" || pane.held === "waiting") screen?.terminal.writeText("\x1b[H\x1b[2J\x1b[3J");
  runInPane(session, pane, program);
}

/** Ends a terminal pane's program, if it has one, and starts `program` on an empty screen. The history stays. */
export function restartPane(session: Session, pane: Pane, program: Pane["program"] = pane.program): void {
  session.paneRuntime.stop(pane);
  pane.held ??= { status: null };
  const screen = session.paneRuntime.screenOf(pane);
  screen?.scrollToBottom();
  screen?.terminal.resetScreen();
  runInPane(session, pane, program);
}

function runInPane(session: Session, pane: Pane, program: Pane["program"]): void {
  const before = { program: pane.program, held: pane.held };
  Object.assign(pane, { program, held: undefined, unconfirmed: undefined });
  if (program.kind === "shell") pane.conversation = undefined;
  try {
    // It may have given a row to its exit code, and the program should start with the size that it will keep.
    fitPanes(session, tabOf(session, pane));
    session.paneRuntime.start(pane);
  } catch (error) {
    Object.assign(pane, before);
    throw error;
  }
}

/** Starts a shell in place of a command that has ended, under a message. */
export function leaveShell(session: Session, pane: Pane, message: string): void {
  session.paneRuntime.screenOf(pane)?.terminal.resetModes();
  say(session, pane, message);
  resumePane(session, pane, SHELL.program);
}

function showContents(session: Session, pane: Pane, text: string): void {
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  terminal?.writeText(`${text.replace(/\r?\n$/, "").replace(/\r?\n/g, "\r\n")}\x1b[m\r\n`);
  // The text may have turned on modes that the program knows nothing of.
  terminal?.resetModes();
}

function say(session: Session, pane: Pane, text: string, hint?: string): void {
  const line = (words: string): string => `${printable(words, "\ufffd")}\r\n`;
  session.paneRuntime.screenOf(pane)?.terminal.writeText(line(text) + (hint ? `\x1b[2m${line(hint)}\x1b[m` : ""));
}
