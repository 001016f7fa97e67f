import { andThen, type Eventual } from "../../base/eventual.ts";
import type { Size } from "../../layout/rect.ts";
import type { PluginHost } from "../../plugins/api/api.ts";

/** A pane of this size, its frame included, holds a manager's list, details and all its keys. */
const COMFORTABLE: Size = { columns: 76, rows: 20 };

/** A floating pane that was given no size has half the tab's, or a third if others are in its way. */
function isUnsized(length: number, room: number): boolean {
  return length === Math.floor(room / 2) || length === Math.floor(room / 3);
}

/** Names a manager's floating pane and makes it large enough, unless whoever opened it chose a name or a size. */
export function prepareWindow(host: PluginHost, title: string): Eventual<unknown> {
  const { paneId } = host;
  return andThen(host.command("GetPaneInfo", paneId), (pane) => {
    if (!pane?.isFloating) return undefined;
    if (pane.title === pane.url) host.command("RunActions", [{ name: "rename-pane", args: { paneId, name: title } }]);
    return andThen(host.command("GetFocusedPaneInfo"), ({ tabId }) =>
      andThen(host.command("GetTabInfo", tabId), (tab) => {
        if (!tab || !isUnsized(pane.columns, tab.viewportColumns) || !isUnsized(pane.rows, tab.viewportRows)) return;
        const columns = Math.max(pane.columns, Math.min(COMFORTABLE.columns, tab.viewportColumns));
        const rows = Math.max(pane.rows, Math.min(COMFORTABLE.rows, tab.viewportRows));
        if (columns === pane.columns && rows === pane.rows) return;
        // It grows about its centre, and the session keeps it within the tab.
        const x = Math.max(0, pane.x - Math.floor((columns - pane.columns) / 2));
        const y = Math.max(0, pane.y - Math.ceil((rows - pane.rows) / 2));
        const coordinates = { x: `${x}`, y: `${y}`, width: `${columns}`, height: `${rows}` };
        return host.command("ChangeFloatingPanesCoordinates", [{ paneId, coordinates }]);
      }),
    );
  });
}
