import type { PaneSpec } from "../config/layout.ts";
import { failed } from "../protocol/errors.ts";
import { arrange } from "./arrangement.ts";
import { LaunchError } from "./host.ts";
import { allPanesOf, isPlugin } from "./lookup.ts";
import type { Pane, Session, Tab } from "./state.ts";
import { commandLine } from "./titles.ts";

export const MAX_PANES = 2000;
const CANNOT_START_STATUS = 127;

/** Registers a pane that has no place and no process yet. */
export function createPane(session: Session, tab: Pick<Tab, "id">, spec: PaneSpec, cwd: string): Pane {
  const all = Object.values(session.panes);
  if (all.length >= MAX_PANES) throw failed(`A session holds at most ${MAX_PANES} panes.`);
  const kind = spec.program.kind === "plugin" ? "plugin" : "terminal";
  const numbers = all.filter((pane) => pane.tabId === tab.id && !isPlugin(pane)).map((pane) => pane.number);
  const pane: Pane = {
    id: `${kind}_${session.next[kind]++}`,
    uid: crypto.randomUUID(),
    tabId: tab.id,
    program: spec.program,
    cwd: spec.cwd?.startsWith("/") ? spec.cwd : spec.cwd ? `${cwd}/${spec.cwd}` : cwd,
    attributes: { ...spec.attributes },
    number: Math.max(0, ...numbers) + 1,
    selectable: true,
    held: spec.suspended && spec.program.kind === "command" ? "waiting" : undefined,
    focusedAt: 0,
  };
  session.panes[pane.id] = pane;
  return pane;
}

export function discardPane(session: Session, pane: Pane): void {
  session.host.close(pane);
  delete session.panes[pane.id];
}

export function discardPanesOf(session: Session, tab: Tab): void {
  for (const pane of allPanesOf(session, tab)) discardPane(session, pane);
}

/** Gives every pane of a tab the size of its place. One that has no room keeps the size it had. */
export function fitPanes(session: Session, tab: Tab): void {
  for (const { pane, inner } of arrange(session, tab).slots.values()) {
    if (isPlugin(pane)) continue;
    if (inner.columns > 0 && inner.rows > 0) session.host.fit(pane, inner);
    else if (!session.host.screenOf(pane)) session.host.fit(pane, tab.size);
  }
}

/** Starts the programs of panes that have been placed in a tab. */
export function startPanes(session: Session, tab: Tab, panes: readonly Pane[]): void {
  // Plugins go first: whether they are bars decides how large the terminals are.
  for (const pane of panes.filter(isPlugin)) session.host.start(pane);
  fitPanes(session, tab);
  for (const pane of panes) {
    if (pane.held === "waiting") say(session, pane, `Waiting to run: ${commandLine(pane.program)}`);
    else if (!isPlugin(pane)) runProgram(session, pane);
  }
}

/** A command that cannot start says why in its pane, and can be tried again there. */
export function runProgram(session: Session, pane: Pane): void {
  try {
    session.host.start(pane);
    pane.held = undefined;
  } catch (error) {
    if (!(error instanceof LaunchError) || pane.program.kind !== "command") throw error;
    say(session, pane, error.message);
    pane.held = { status: CANNOT_START_STATUS };
  }
}

/** Runs a held pane's command again, or a shell in its place. */
export function resumePane(session: Session, pane: Pane, program: Pane["program"] = pane.program): void {
  const screen = session.host.screenOf(pane);
  screen?.scrollToBottom();
  // The last run's text stays under a shell, but would be mistaken for the output of the next run.
  if (program.kind === "command" || pane.held === "waiting") screen?.terminal.writeText("\x1b[H\x1b[2J\x1b[3J");
  const before = pane.program;
  pane.program = program;
  try {
    runProgram(session, pane);
  } catch (error) {
    pane.program = before;
    throw error;
  }
}

function say(session: Session, pane: Pane, text: string): void {
  session.host.screenOf(pane)?.terminal.writeText(`${text.replace(/[\x00-\x1f\x7f-\x9f]/g, "\ufffd")}\r\n`);
}
