import { readingOrder } from "../../layout/index.ts";
import { areaOf } from "../geometry/arrangement.ts";
import { floatingPanes, isSelectable } from "../lookup.ts";
import type { Pane, Session, Tab } from "../state.ts";
import { layerOrder } from "./focus.ts";

/** The key for each pane in turn. Letters follow the digits, so that one key is always enough. */
export const PANE_KEYS = "123456789abcdefghijklmnopqrstuvwxyz";

/** The tiled panes in reading order, and then the floating ones if they are in sight. */
export function numberedPanes(session: Session, tab: Tab): Pane[] {
  const tiled = readingOrder(tab.tiling, areaOf(session, tab)).map((id) => session.panes[id]!);
  const [first] = floatingPanes(session, tab);
  const floating = first
    ? layerOrder(session, first).filter((pane) => tab.floatingShown || pane.attributes.pinned)
    : [];
  return [...tiled.filter(isSelectable), ...floating];
}
