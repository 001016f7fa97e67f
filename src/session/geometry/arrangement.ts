import { fitFloating } from "../../layout/floating.ts";
import { type Area, type Placement, place, type Tiling } from "../../layout/index.ts";
import type { Rect } from "../../layout/rect.ts";
import { tilesOf } from "../../layout/tiling.ts";
import { allPanesOf, isSelectable, leadingClient, tiledPanes } from "../lookup.ts";
import type { Pane, PaneId, Session, Tab } from "../state.ts";
import { decorate } from "./decoration.ts";
import type { Arrangement, Slot } from "./slots.ts";

export type { Arrangement, Slot };

/** A cell's height over its width when the terminal does not say. */
const UNKNOWN_CELL_RATIO = 4;

/** The panes that `toggle-bars` hides: those of a fixed height that cannot have the focus. */
export function barsOf(session: Session, tab: Tab): PaneId[] {
  return tilesOf(tab.tiling)
    .filter((tile) => "cells" in tile.rows && session.panes[tile.open]?.selectable === false)
    .map((tile) => tile.open);
}

export function areaOf(session: Session, tab: Tab): Area {
  const cell = leadingClient(session).cellPixels;
  const bars = tiledPanes(session, tab).filter((pane) => !pane.selectable);
  return {
    ...tab.size,
    stackList: session.config.options.stacked_pane_list,
    cellRatio: cell ? cell.height / cell.width : UNKNOWN_CELL_RATIO,
    frozen: new Set(bars.map((pane) => pane.id)),
    collapsed: session.barsHidden ? new Set(barsOf(session, tab)) : undefined,
  };
}

const placed = new WeakMap<Tiling, { key: string; placements: Map<PaneId, Placement> }>();

/** Tilings are immutable, so each is solved once for each size. */
export function placementsOf(session: Session, tab: Tab): Map<PaneId, Placement> {
  const area = areaOf(session, tab);
  const key = `${area.columns} ${area.rows} ${area.stackList} ${[...(area.frozen ?? [])]} ${session.barsHidden}`;
  const known = placed.get(tab.tiling);
  if (known?.key === key) return known.placements;
  const placements = place(tab.tiling, area);
  placed.set(tab.tiling, { key, placements });
  return placements;
}

/** The member of a pane's stack that is open; outside a stack, the pane itself. */
export function openMemberOf(placements: Map<PaneId, Placement>, id: PaneId): PaneId {
  return placements.get(id)?.stack?.members.find((member) => placements.get(member)?.stack?.open) ?? id;
}

/** The built-in tab bars show the exit status of a tab's only pane, which then needs no title row. */
function showsExitStatus({ program }: Pane): boolean {
  return program.kind === "plugin" && /^zellij:(tab|compact)-bar$/.test(program.url);
}

/** All that `arrangeAfresh` reads, as values that can be compared by identity. */
function inputsOf(session: Session, tab: Tab): unknown[] {
  const { tiling, size, fullscreen, floatingShown } = tab;
  const inputs: unknown[] = [session.frameStyle, session.config, tiling, size.columns, size.rows, floatingShown];
  inputs.push(fullscreen?.paneId, fullscreen?.coversBars, session.barsHidden, session.adapter?.borderStatusOf?.(tab));
  inputs.push(fullscreen?.behind);
  for (const { id, rect } of tab.floating) inputs.push(id, rect.x, rect.y, rect.columns, rect.rows);
  for (const { program, selectable, held, attributes, guest } of allPanesOf(session, tab))
    inputs.push(program, selectable, held, attributes.borderless, attributes.pinned, guest?.answering);
  return inputs;
}

const arranged = new WeakMap<Tab, Arrangement & { inputs: unknown[] }>();

/** Where a tab's panes are, cached until one of its inputs changes. The caller may add slots, but not change them. */
export function arrange(session: Session, tab: Tab): Arrangement {
  const inputs = inputsOf(session, tab);
  let known = arranged.get(tab);
  if (known?.inputs.length !== inputs.length || known.inputs.some((input, index) => input !== inputs[index])) {
    known = { ...arrangeAfresh(session, tab), inputs };
    arranged.set(tab, known);
  }
  return { viewport: known.viewport, slots: new Map(known.slots) };
}

function arrangeAfresh(session: Session, tab: Tab): Arrangement {
  const placements = placementsOf(session, tab);
  const tiled = tiledPanes(session, tab);
  const selectable = tiled.filter(isSelectable);
  const whole: Rect = { x: 0, y: 0, ...tab.size };
  const viewport = enclosing(selectable.map((pane) => placements.get(pane.id)!.rect)) ?? whole;
  const { fullscreen } = tab;
  const alone = selectable.length === 1;
  const slots = new Map<PaneId, Slot>();
  const isCompact = session.config.options.compact_titles && session.frameStyle === "titles";
  const isAboveTitles = isCompact ? titlesBelow(tiled, placements) : undefined;

  const put = (
    pane: Pane,
    rect: Rect,
    shown: boolean,
    how: { floating?: boolean; stack?: Placement["stack"] },
  ): Slot => {
    const { floating = false, stack } = how;
    const listed = stack !== undefined && session.config.options.stacked_pane_list;
    // How a command ended has to be said somewhere, whatever the frame style.
    const hasEnded = typeof pane.held === "object" && !session.adapter?.isDead?.(pane);
    const needsTitle = hasEnded && !(alone && !session.barsHidden && tiled.some(showsExitStatus));
    const decorated = decorate({
      rect,
      viewport: fullscreen?.paneId === pane.id ? rect : viewport,
      style: needsTitle && session.frameStyle === "none" ? "titles" : session.frameStyle,
      floating,
      // A nested session that fills the window draws its own frames.
      borderless: pane.attributes.borderless === true || (pane.guest?.answering === true && rect === whole),
      alone: alone && !needsTitle,
      listed,
      stacked: stack && !listed ? { last: stack.members.at(-1) === pane.id } : undefined,
      compact: isAboveTitles && { isAboveTitles: isAboveTitles(rect) },
    });
    const slot: Slot = { pane, rect, floating, shown, ...decorated };
    if (!floating) slot.inner = lessEdgeRow(slot.inner, viewport, session.adapter?.borderStatusOf?.(tab));
    slots.delete(pane.id);
    slots.set(pane.id, slot);
    return slot;
  };

  for (const pane of tiled) {
    const { rect, stack } = placements.get(pane.id)!;
    const covered = fullscreen !== undefined && (pane.selectable || fullscreen.coversBars);
    const closed = stack !== undefined && !stack.open;
    const slot = put(pane, placements.get(openMemberOf(placements, pane.id))!.rect, !covered && !closed, { stack });
    const row = closed ? rect : stack?.titleRow;
    if (stack && row && !covered) slot.stackRow = { rect: row, open: stack.open, members: stack.members };
  }
  const floatingFullscreen = tab.floating.some(({ id }) => id === fullscreen?.paneId);
  const putFullscreen = (): void => {
    if (!fullscreen) return;
    const rect = fullscreen.coversBars ? whole : viewport;
    const behind = session.panes[fullscreen.behind ?? ""];
    if (behind && slots.has(behind.id)) put(behind, rect, false, {});
    put(session.panes[fullscreen.paneId]!, rect, true, { floating: floatingFullscreen });
  };
  if (!floatingFullscreen) putFullscreen();
  for (const { id, rect } of tab.floating) {
    const pane = session.panes[id]!;
    const shown = !floatingFullscreen && (tab.floatingShown || pane.attributes.pinned === true);
    put(pane, fitFloating(rect, viewport), shown, { floating: true });
  }
  if (floatingFullscreen) putFullscreen();
  return { viewport, slots };
}

function lessEdgeRow(inner: Rect, viewport: Rect, edge: "off" | "top" | "bottom" | undefined): Rect {
  const isAtTop = edge === "top" && inner.y === viewport.y;
  const isAtBottom = edge === "bottom" && inner.y + inner.rows === viewport.y + viewport.rows;
  if (inner.rows < 2 || !(isAtTop || isAtBottom)) return inner;
  return { ...inner, y: inner.y + Number(isAtTop), rows: inner.rows - 1 };
}

/** Makes a test of whether every pane right below a rectangle starts with a title on a line. */
function titlesBelow(tiled: readonly Pane[], placements: Map<PaneId, Placement>): (rect: Rect) => boolean {
  const tops = tiled.map(({ id, attributes }) => {
    const { rect, stack } = placements.get(id)!;
    // With fewer rows, its own line below may leave no room for a title.
    return { ...(stack?.whole ?? rect), isTitled: !stack && !attributes.borderless && rect.rows > 2 };
  });
  const byRow = Map.groupBy(tops, ({ y }) => y);
  return ({ x, y, columns, rows }) =>
    byRow.get(y + rows)?.every((below) => below.isTitled || below.x >= x + columns || below.x + below.columns <= x) ??
    false;
}

function enclosing(all: readonly Rect[]): Rect | undefined {
  const rects = all.filter((rect) => rect.columns > 0 && rect.rows > 0);
  if (rects.length === 0) return undefined;
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const right = Math.max(...rects.map((rect) => rect.x + rect.columns));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.rows));
  return { x, y, columns: right - x, rows: bottom - y };
}
