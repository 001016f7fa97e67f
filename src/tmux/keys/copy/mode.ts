// Copy mode and view mode of a pane. Each is a screen of its own, which all the pane's viewers see in its place.

import { markChanged } from "../../../session/changes.ts";
import type { CopyCursor } from "../../../session/text/copy-cursor.ts";
import type { CharacterSearch } from "../../../session/text/copy-motions.ts";
import { PaneScreen } from "../../../session/text/pane-screen.ts";
import type { Way } from "../../../session/text/scanner.ts";
import type { TextUnit } from "../../../session/text/text-units.ts";
import { DRAWING_ONLY } from "../../../vt/inert.ts";
import type { Position } from "../../../vt/position.ts";
import { Terminal } from "../../../vt/terminal.ts";
import { paneModeOf, setPaneMode } from "../../draw/pane-mode.ts";
import { locate } from "../../lookup.ts";
import type { TmuxPane, TmuxServer } from "../../model.ts";

/** View mode keeps this many of the last rows of output. */
const MAX_VIEW_ROWS = 100_000;

export interface Mode {
  readonly name: "copy-mode" | "view-mode";
  screen: PaneScreen;
  /** Its marks hold the ends of the selection. */
  cursor: CopyCursor;
  /** The pane that the text is a copy of, and its terminal's stamp at the time. */
  source?: { pane: TmuxPane; stamp: number };
  /** The repeat count of the next command. */
  count: number;
  leavesAtBottom: boolean;
  hidesPosition: boolean;
  isRectangle: boolean;
  unit: TextUnit;
  /** Set while there is a selection. `dragged` is the end that follows the cursor. */
  selection?: { dragged: "start" | "end" | undefined } | undefined;
  /** The column that moving up and down keeps to, and the length of the row where it was chosen. */
  goal: { column: number; length: number };
  lastJump?: CharacterSearch;
  searchWay: Way;
  /** Where an incremental search began. */
  searchOrigin?: { cell: Position; top: number } | undefined;
}

/** The one that is shown comes first. */
const modes = new WeakMap<TmuxPane, Mode[]>();

export function liveScreen({ window, pane }: TmuxPane): PaneScreen | undefined {
  return window.home.paneRuntime.screenOf(pane);
}

export function modeCount(pane: TmuxPane): number {
  return modes.get(pane)?.length ?? 0;
}

/** The mode that is shown. Its text is first wrapped to the pane's size, if that has changed. */
export function modeOf(pane: TmuxPane): Mode | undefined {
  const mode = modes.get(pane)?.[0];
  if (!mode) return undefined;
  const { terminal } = mode.screen;
  const { columns, rows } = liveScreen(pane)?.terminal ?? terminal;
  if (columns !== terminal.columns || rows !== terminal.rows) terminal.resize(columns, rows);
  return mode;
}

/** The clock and the choosers count too. */
export function isInMode(pane: TmuxPane): boolean {
  return modeCount(pane) > 0 || paneModeOf(pane) !== undefined;
}

function setModes(server: TmuxServer, pane: TmuxPane, stack: Mode[]): void {
  for (const mode of modes.get(pane) ?? []) if (!stack.includes(mode)) mode.screen.endSearch();
  modes.set(pane, stack);
  markChanged(pane.window.home);
  server.events.emit({ name: "pane-mode-changed", ...locate(pane), pane });
}

export function leaveMode(server: TmuxServer, pane: TmuxPane): void {
  if (modeCount(pane) > 0) setModes(server, pane, modes.get(pane)!.slice(1));
}

export function leaveAllModes(server: TmuxServer, pane: TmuxPane): void {
  setPaneMode(server, pane, undefined);
  while (modeCount(pane) > 0) leaveMode(server, pane);
}

function screenOf(terminal: Terminal): Pick<Mode, "screen" | "cursor"> {
  const screen = new PaneScreen(terminal);
  const cursor = screen.startCopying();
  cursor.setMark("entry");
  return { screen, cursor };
}

function enter(
  server: TmuxServer,
  pane: TmuxPane,
  name: Mode["name"],
  begin: () => Pick<Mode, "screen" | "cursor" | "source">,
): Mode {
  setPaneMode(server, pane, undefined);
  const stack = modes.get(pane) ?? [];
  const mode = stack.find((each) => each.name === name) ?? {
    name,
    ...begin(),
    count: 1,
    searchWay: -1,
    leavesAtBottom: false,
    hidesPosition: false,
    isRectangle: false,
    unit: "character",
    goal: { column: 0, length: 0 },
  };
  if (mode !== stack[0]) setModes(server, pane, [mode, ...stack.filter((each) => each !== mode)]);
  return modeOf(pane)!;
}

/** A pane's text as it is now. */
export function stillOf(pane: TmuxPane): Pick<Mode, "screen" | "cursor" | "source"> {
  const { terminal } = liveScreen(pane)!;
  return { ...screenOf(terminal.still()), source: { pane, stamp: terminal.stamp } };
}

export function enterCopyMode(server: TmuxServer, pane: TmuxPane, source: TmuxPane = pane): Mode {
  return enter(server, pane, "copy-mode", () => stillOf(source));
}

/** Shows a line of a command's output over a pane, in view mode. It may have colours. */
export function showOutput(server: TmuxServer, pane: TmuxPane, line: string): void {
  const live = liveScreen(pane)?.terminal;
  if (!live) return;
  let isFirst = false;
  const { screen, cursor } = enter(server, pane, "view-mode", () => {
    isFirst = true;
    const { columns, rows } = live;
    return screenOf(new Terminal({ columns, rows, historyLimit: MAX_VIEW_ROWS, callbacks: DRAWING_ONLY }));
  });
  // Any other sequence could hide the lines around it.
  const text = line.replace(/\x1b(?!\[[\d;:]*m)/g, "\\033").replaceAll("\n", "\r\n");
  screen.terminal.writeText(isFirst ? text : `\r\n${text}`);
  cursor.place(cursor.cell);
  markChanged(pane.window.home);
}
