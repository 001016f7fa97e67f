import { readingOrder, swap } from "../../layout/index.ts";
import type { Session, Tab } from "../state.ts";
import { areaOf } from "./arrangement.ts";

/** Moves each tiled pane one place earlier in reading order, or with -1 one later. False if none could move. */
export function rotatePanes(session: Session, tab: Tab, step: 1 | -1): boolean {
  const ids = readingOrder(tab.tiling, areaOf(session, tab)).filter((id) => session.panes[id]!.selectable);
  const [first, ...rest] = step === 1 ? ids : ids.toReversed();
  if (tab.fullscreen || !first || rest.length === 0) return false;
  for (const other of rest) tab.tiling = swap(tab.tiling, first, other);
  tab.growth = undefined;
  return true;
}
