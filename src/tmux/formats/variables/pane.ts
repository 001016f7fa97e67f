import { quoteWord } from "../../language/quote.ts";
import { option } from "../../options/read.ts";
import { markedOf, ofPane, paneText, type Variables } from "./variable.ts";

export const PANE_VARIABLES: Variables = {
  pane_active: ofPane("1 if it is the window's active pane", (pane) => pane.window.active === pane),
  pane_id: ofPane("The pane's id, such as `%1`", ({ id }) => `%${id}`),
  pane_index: ofPane(
    "The pane's index in the window",
    (pane, { server }) => pane.window.panes.indexOf(pane) + option(server, "pane-base-index", pane.window),
  ),
  pane_last: ofPane("1 if it was the active pane before this one", (pane) => pane.window.lastPanes[0] === pane),
  pane_marked: ofPane("1 if it is the marked pane", (pane, { server }) => markedOf(server)?.pane === pane),
  pane_marked_set: ofPane("1 if any pane is marked", (_, { server }) => markedOf(server) !== undefined),
  pane_start_command: paneText(
    ofPane("The command that the pane was started with", ({ startCommand }) => startCommand.map(quoteWord).join(" ")),
  ),
  pane_start_path: paneText(ofPane("The directory that the pane was started in", ({ pane }) => pane.cwd)),
  pane_synchronized: ofPane("1 if typing goes to all the window's panes", (pane, { server }) =>
    option(server, "synchronize-panes", pane),
  ),
};
