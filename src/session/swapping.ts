import type { PaneSpec, Program } from "../config/layout.ts";
import { arrange, entriesFor } from "../layout/swap-layouts.ts";
import { leavesOf, type Template } from "../layout/template.ts";
import { paneIds, type Tiling } from "../layout/tiling.ts";
import { areaOf } from "./arrangement.ts";
import type { PaneId, Session, Tab } from "./state.ts";

function runsSame(slot: Program, program: Program): boolean {
  if (slot.kind === "plugin") return program.kind === "plugin" && slot.url === program.url;
  if (slot.kind === "command") return program.kind === "command" && Bun.deepEquals(slot.argv, program.argv);
  return false;
}

function templatesAt(tab: Tab, index: number, count: number): Template<PaneSpec>[] {
  if (index === 0) return leavesOf(tab.base).length === count ? [tab.base] : [];
  return entriesFor(tab.swaps.tiled[index - 1]!, count).map((entry) => entry.layout);
}

function arrangeBy(session: Session, tab: Tab, index: number, ids: PaneId[]): Tiling | undefined {
  const claims = (slot: PaneSpec, id: PaneId): boolean => runsSame(slot.program, session.panes[id]!.program);
  for (const template of templatesAt(tab, index, ids.length)) {
    const tiling = arrange(template, ids, claims, areaOf(session, tab));
    if (tiling) return tiling;
  }
  return undefined;
}

/** Lays the panes out by the first swap layout that fits them, searching from `first`. Returns whether one did. */
export function applySwapLayout(session: Session, tab: Tab, ids: PaneId[], first: number, step: 1 | -1 = 1): boolean {
  const count = tab.swaps.tiled.length + 1;
  for (let tried = 0; tried < count; tried++) {
    const index = (((first + tried * step) % count) + count) % count;
    const tiling = arrangeBy(session, tab, index, ids);
    if (!tiling) continue;
    tab.tiling = tiling;
    tab.swap = { index, dirty: false };
    tab.growth = undefined;
    return true;
  }
  return false;
}

/** In a tab that the user has not arranged by hand, opening or closing a pane lays them all out again. */
export function layOutAutomatically(session: Session, tab: Tab, ids: PaneId[]): boolean {
  if (!session.config.options.auto_layout || tab.swap.dirty) return false;
  return applySwapLayout(session, tab, ids, tab.swap.index);
}

/** After changes by hand, the first step only restores the current layout. */
export function stepSwapLayout(session: Session, tab: Tab, step: 1 | -1): void {
  tab.fullscreen = undefined;
  applySwapLayout(session, tab, paneIds(tab.tiling), tab.swap.index + (tab.swap.dirty ? 0 : step), step);
}

export function swapLayoutName(tab: Tab): string {
  return tab.swap.index === 0 ? "BASE" : (tab.swaps.tiled[tab.swap.index - 1]?.name ?? "BASE");
}
