// Moves panes within a window and between windows, which may live in different girih sessions.

import { swap, tileOf } from "../../layout/tiling.ts";
import { markChanged } from "../../session/changes.ts";
import { focusUnderPopups } from "../../session/focus/focus.ts";
import { breakOutOfTab } from "../../session/geometry/moving.ts";
import { substitute } from "../../session/geometry/placing.ts";
import { activeTab, viewers } from "../../session/lookup.ts";
import { closeIfEmpty, leaveTab } from "../../session/panes/panes.ts";
import { placeInTab } from "../../session/panes/programs.ts";
import { exchangePanes, transferPaneTo } from "../../session/panes/transfer.ts";
import type { Pane, Session } from "../../session/state.ts";
import { type Cell, withPanes } from "../layout/cell.ts";
import { closeCell } from "../layout/split.ts";
import type { TmuxPane, TmuxServer, TmuxWindow } from "../model.ts";
import { seenViews } from "../tree/seen.ts";
import { createWindow, removePane, selectPane } from "../tree/windows.ts";
import { cellOfPane, layoutAround } from "./cells.ts";
import { passOverLayout, requireRetilable, setLayout, updateWindow } from "./layout.ts";

/** Stands in a layout for the pane that is to come. */
export const NEW_PANE = -1;

export function withNewPane(layout: Cell, { id }: TmuxPane): Cell {
  return withPanes(layout, (pane) => (pane === NEW_PANE ? id : pane));
}

/** girih moves its clients' focus off a pane that leaves. That is no choice of theirs, so the model's focus is to hold. */
function noteMove(...homes: Session[]): void {
  for (const home of homes) {
    if (home.tabs.length === 0) continue;
    markChanged(home);
    for (const client of viewers(home))
      seenViews.set(client, { focused: focusUnderPopups(home, client, activeTab(home, client)), active: undefined });
  }
}

/** Puts a pane in the new cell of a layout of `beside`'s window. Its own window closes if it was the last there. */
export function joinPane(server: TmuxServer, pane: TmuxPane, beside: TmuxPane, layout: Cell, isBefore: boolean): void {
  const [from, to] = [pane.window, beside.window];
  requireRetilable(to);
  const stacked =
    from === to ? tileOf(to.tab.tiling, pane.pane.id)?.panes.find((id) => id !== pane.pane.id) : undefined;
  /** The cell that the pane leaves is closed, unless the rest of its stack is there. */
  const vacated = (): Cell => {
    const open = stacked && tileOf(to.tab.tiling, stacked)!.open;
    const heir = to.panes.find((other) => other.pane.id === open);
    return heir ? withPanes(layout, (id) => (id === pane.id ? heir.id : id)) : closeCell(layout, pane.id)!;
  };
  const arrive = (arrived: Pane): void => {
    // tmux tells of the cell that closes, and at the end of both windows again.
    if (from.panes.length > 1) server.events.emit({ name: "window-layout-changed", window: from });
    removePane(server, pane);
    to.panes.splice(
      to.panes.indexOf(beside) + Number(!isBefore),
      0,
      Object.assign(pane, { window: to, pane: arrived }),
    );
    server.panes.set(pane.id, pane);
    placeInTab(to.home, arrived, to.tab);
    setLayout(server, to, withNewPane(vacated(), pane));
  };
  if (from.home !== to.home) {
    transferPaneTo(from.home, pane.pane, to.home, to.tab, (arrived) => {
      if (from.home.tabs.length === 1 && from.panes.length === 1) server.host.forgetHome(from.home);
      arrive(arrived);
    });
  } else {
    leaveTab(from.home, from.tab, pane.pane);
    arrive(pane.pane);
    closeIfEmpty(from.home, from.tab);
  }
  noteMove(from.home, to.home);
}

/** Makes a window of one of several panes. The caller has to link it. */
export function breakPane(server: TmuxServer, pane: TmuxPane, name: string): TmuxWindow {
  const from = pane.window;
  const tab = breakOutOfTab(from.home, pane.pane);
  noteMove(from.home);
  const window = createWindow(server, from.home, tab, name);
  updateWindow(server, from);
  return window;
}

/** Gives each of two tiled panes the other's place and index. Where the windows differ, also its focus. */
export function swapPanes(server: TmuxServer, a: TmuxPane, b: TmuxPane): void {
  const windows = [...new Set([a.window, b.window])];
  const other = (pane: TmuxPane): TmuxPane => (pane === a ? b : pane === b ? a : pane);
  const [first, second] = [a.window, b.window];
  const finish = (): void => {
    [a.window, b.window] = [second, first];
    for (const window of windows) {
      window.panes = window.panes.map(other);
      // The tiling has changed in the same way, so these cells are found to match it.
      window.layout &&= withPanes(window.layout, (id) => (id === a.id ? b.id : id === b.id ? a.id : id));
      noteMove(window.home);
      if (first === second) continue;
      window.lastPanes = window.lastPanes.filter((pane) => other(pane) === pane);
      if (server.marked?.window === window && server.marked.pane.window !== window) server.marked = undefined;
      if (window.active.window === window) continue;
      window.active = other(window.active);
      server.events.emit({ name: "window-pane-changed", window });
    }
  };
  for (const pane of [a, b]) layoutAround(server, pane);
  if (first.home !== second.home) {
    exchangePanes(first.home, a.pane, second.home, b.pane, (inSecond, inFirst) => {
      [a.pane, b.pane] = [inSecond, inFirst];
      finish();
    });
    return;
  }
  if (first === second) {
    first.tab.tiling = swap(first.tab.tiling, a.pane.id, b.pane.id);
  } else {
    substitute(first.home, first.tab, a.pane, b.pane);
    substitute(first.home, second.tab, b.pane, a.pane);
  }
  finish();
}

/** Moves each tiled pane to the place and index of the one before it, or with -1 of the one after. The focus stays put. */
export function rotatePanes(server: TmuxServer, window: TmuxWindow, step: 1 | -1): void {
  const placed = window.panes.filter((pane) => cellOfPane(pane));
  const heirs = new Map(placed.map(({ id }, index) => [id, placed.at((index + step) % placed.length)!]));
  setLayout(
    server,
    window,
    withPanes(window.layout!, (id) => heirs.get(id)!.id),
  );
  passOverLayout(window);
  const heirOf = (pane: TmuxPane): TmuxPane => heirs.get(pane.id) ?? pane;
  window.panes = window.panes.map(heirOf);
  selectPane(server, heirOf(window.active));
}
