// Where popups are drawn.

import { placeFloating } from "../../layout/floating.ts";
import type { Rect } from "../../layout/rect.ts";
import { popupsOf } from "../focus/popups.ts";
import { allPanesOf } from "../lookup.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { type Arrangement, arrange, type Slot } from "./arrangement.ts";
import { decorate } from "./decoration.ts";

/** It is placed afresh each time, so a popup that is given in percent follows the window. */
function popupSlot(session: Session, pane: Pane, viewport: Rect): Slot {
  const given = session.adapter?.popupRect?.(pane);
  if (given) return { pane, rect: given, inner: given, decoration: { kind: "bare" }, floating: true, shown: true };
  const rect = pane.popup!.isFullscreen ? viewport : placeFloating(pane.popup!.geometry, viewport, []);
  const borderless = pane.attributes.borderless === true;
  const frame = decorate({ rect, viewport, style: "full", floating: true, borderless, alone: false, listed: false });
  return { pane, rect, floating: true, shown: true, ...frame };
}

/** A tab with some of its popups over it: those that a client has in sight, or with no client, all. */
export function arrangeWithPopups(session: Session, tab: Tab, client?: Client): Arrangement {
  const arrangement = arrange(session, tab);
  for (const pane of client ? popupsOf(session, client, tab) : allPanesOf(session, tab))
    if (pane.popup) arrangement.slots.set(pane.id, popupSlot(session, pane, arrangement.viewport));
  return arrangement;
}
