import type { Point, Rect } from "../../layout/rect.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { PANE_KEYS } from "../../session/focus/pane-numbers.ts";
import type { Arrangement, Slot } from "../../session/geometry/arrangement.ts";
import type { Client, Session } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { span, toSgr } from "../../ui/kit/line.ts";
import { overlayPane } from "./overlay.ts";

const [BADGE_COLUMNS, BADGE_ROWS] = [7, 3];

/** In the middle of a pane, or in a corner if another pane covers that. */
function badgeRect(area: Rect, covers: readonly Rect[]): Rect {
  const columns = Math.min(BADGE_COLUMNS, area.columns);
  const rows = area.rows >= BADGE_ROWS ? BADGE_ROWS : 1;
  const [right, bottom] = [area.x + area.columns - columns, area.y + area.rows - rows];
  const middle = { x: (area.x + right) >> 1, y: (area.y + bottom) >> 1 };
  const corners = [area.y, bottom].flatMap((y) => [area.x, right].map((x) => ({ x, y })));
  const isClear = ({ x, y }: Point): boolean =>
    covers.every(
      (over) => x + columns <= over.x || over.x + over.columns <= x || y + rows <= over.y || over.y + over.rows <= y,
    );
  return { ...([middle, ...corners].find(isClear) ?? middle), columns, rows };
}

function areaOf({ shown, inner, stackRow }: Slot): Rect | undefined {
  const area = shown && inner.rows > 0 ? inner : stackRow?.rect;
  return area && area.columns > 0 && area.rows > 0 ? area : undefined;
}

/** The key of each pane in sight, while a client is choosing one. */
export function paneNumberBadges(session: Session, client: Client, { slots }: Arrangement): ScenePane[] {
  if (!client.numberedPanes) return [];
  const backToFront = [...slots.values()];
  const { ribbon_selected, list_selected } = client.config.theme;
  return client.numberedPanes.flatMap((id, place) => {
    const slot = slots.get(id);
    const area = slot && areaOf(slot);
    if (!area) return [];
    const covers = backToFront.slice(backToFront.indexOf(slot) + 1).filter(({ shown }) => shown);
    const rect = badgeRect(
      area,
      covers.map(({ rect }) => rect),
    );
    const { base, background } = slot.pane === focusedPane(session, client) ? list_selected : ribbon_selected;
    const rows = Array.from({ length: rect.rows }, (_, row) => {
      const label = row === rect.rows >> 1 ? PANE_KEYS[place]! : "";
      return toSgr([
        span(label.padStart((rect.columns + 1) >> 1).padEnd(rect.columns), { foreground: base, background }),
      ]);
    });
    return overlayPane(rect, rows);
  });
}
