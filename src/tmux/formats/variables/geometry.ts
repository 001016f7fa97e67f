import type { Rect } from "../../../layout/rect.ts";
import { viewportOf } from "../../draw/viewport.ts";
import { layoutText } from "../../layout/text.ts";
import type { TmuxPane } from "../../model.ts";
import { cellOfPane } from "../../panes/cells.ts";
import { geometryOf, windowSize } from "../../panes/geometry.ts";
import { visibleLayout } from "../../panes/layout.ts";
import { ofPane, ofWindow, type Variable, type Variables, variablesOf } from "./variable.ts";

const ofRect = variablesOf(({ pane }) => pane && geometryOf(pane));
const ofView = variablesOf(({ server, client }) => client && viewportOf(server, client));

/** A zoomed pane is at every edge, and a floating one at none. */
function atEdge(edge: string, touches: (cell: Rect, whole: Rect) => boolean): Variable {
  return ofPane(`1 if the pane is at the window's ${edge}`, (pane: TmuxPane) => {
    const { tab, layout } = pane.window;
    const cell = cellOfPane(pane);
    return tab.fullscreen?.paneId === pane.pane.id || (cell !== undefined && touches(cell, layout!));
  });
}

export const GEOMETRY_VARIABLES: Variables = {
  pane_at_bottom: atEdge("bottom", ({ y, rows }, whole) => y + rows === whole.rows),
  pane_at_left: atEdge("left", ({ x }) => x === 0),
  pane_at_right: atEdge("right", ({ x, columns }, whole) => x + columns === whole.columns),
  pane_at_top: atEdge("top", ({ y }) => y === 0),
  pane_bottom: ofRect("The pane's last row", ({ y, rows }) => y + rows - 1),
  pane_height: ofRect("The pane's rows", ({ rows }) => rows),
  pane_input_off: ofPane("1 if the pane's input is turned off", ({ isInputOff }) => isInputOff === true),
  pane_left: ofRect("The pane's first column", ({ x }) => x),
  pane_right: ofRect("The pane's last column", ({ x, columns }) => x + columns - 1),
  pane_top: ofRect("The pane's first row", ({ y }) => y),
  pane_width: ofRect("The pane's columns", ({ columns }) => columns),
  window_bigger: ofView("1 if the window is larger than the client", ({ isBigger }) => isBigger),
  window_height: ofWindow("The window's rows", (window) => windowSize(window).rows),
  window_layout: ofWindow("The window's layout string", ({ layout }) => layout && layoutText(layout)),
  window_offset_x: ofView("The first column shown of a larger window", (view) =>
    view.isBigger ? view.offset.x : undefined,
  ),
  window_offset_y: ofView("The first row shown of a larger window", (view) =>
    view.isBigger ? view.offset.y : undefined,
  ),
  window_visible_layout: ofWindow("The layout string of what is shown, zoomed or not", (window, { server }) => {
    const layout = visibleLayout(server, window);
    return layout && layoutText(layout);
  }),
  window_width: ofWindow("The window's columns", (window) => windowSize(window).columns),
};
