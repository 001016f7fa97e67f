// Copy mode, the keyboard and the mouse.

import type { Position } from "../../../vt/position.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { comparePositions } from "../../../vt/text.ts";
import { paneModeOf } from "../../draw/pane-mode.ts";
import { liveScreen, type Mode, modeCount, modeOf } from "../../keys/copy/mode.ts";
import { matchedText } from "../../keys/copy/search.ts";
import { endsOf } from "../../keys/copy/selection.ts";
import { lineAt, linkAt, paneCell, wordAt } from "../../keys/pointed.ts";
import { usualKeyTable } from "../../keys/tables.ts";
import { otherKeysLevel } from "../../keys/typing.ts";
import { option } from "../../options/read.ts";
import { ofClient, ofPane, paneText, type Subject, type Variables, variablesOf } from "./variable.ts";

interface Spot {
  terminal: Terminal;
  cell: Position;
}

const ofMode = variablesOf(({ pane }) => pane && modeOf(pane));
const ofMouse = variablesOf(({ mouse }) => mouse);

const ofCursor = variablesOf(({ pane }): Spot | undefined => {
  const mode = pane && modeOf(pane);
  return mode && { terminal: mode.screen.terminal, cell: mode.cursor.cell };
});

const ofPointed = variablesOf(({ mouse }): Spot | undefined => {
  const pane = mouse && !mouse.status ? mouse.target.pane : undefined;
  const screen = pane && (modeOf(pane)?.screen ?? liveScreen(pane));
  if (!screen) return undefined;
  const [{ terminal }, { x, y }] = [screen, paneCell(mouse!, mouse!.at)];
  const isInside = x >= 0 && x < terminal.columns && y >= 0 && y < terminal.rows;
  return isInside ? { terminal, cell: { row: screen.viewTop + y, column: x } } : undefined;
});

function word({ terminal, cell }: Spot, { server, session }: Subject): string {
  return wordAt(terminal, cell, option(server, "word-separators", session));
}

/** Rows count from the top of the history. */
function rowOf(mode: Mode, end: "start" | "end"): number | undefined {
  const row = endsOf(mode)?.[end].row;
  return row === undefined ? undefined : row - mode.screen.terminal.firstRow;
}

export const MODE_VARIABLES: Variables = {
  client_prefix: ofClient(
    "1 if the client is in another key table than its usual one, as after the prefix",
    (client, { server }) => client.keyTable !== usualKeyTable(server, client),
  ),
  pane_in_mode: ofPane("How many modes the pane is in", (pane) => modeCount(pane) + (paneModeOf(pane) ? 1 : 0)),
  pane_mode: ofPane("The mode that the pane shows", (pane) => (paneModeOf(pane) ?? modeOf(pane))?.name),
  pane_key_mode: ofPane("How keys with modifiers are sent to the program", (pane, { server }) => {
    const modes = liveScreen(pane)?.terminal.input;
    return ["VT10x", "Ext 1", "Ext 2"][modes ? otherKeysLevel(server, modes) : 0];
  }),
  pane_search_string: paneText(ofPane("What copy mode last searched for", ({ search }) => search?.text ?? "")),
  pane_unseen_changes: ofPane("1 if the program has printed since copy mode began", (pane) => {
    const source = modeOf(pane)?.source;
    return source?.pane === pane && liveScreen(pane)?.terminal.stamp !== source.stamp;
  }),

  copy_cursor_x: ofMode("The column of copy mode's cursor", ({ cursor }) => cursor.cell.column),
  copy_cursor_y: ofMode("Its row in the view", ({ cursor, screen }) => cursor.row - screen.viewTop),
  copy_cursor_word: paneText(ofCursor("The word at it", word)),
  copy_cursor_line: paneText(ofCursor("The text of its row", ({ terminal, cell }) => lineAt(terminal, cell))),
  copy_cursor_hyperlink: paneText(ofCursor("The link at it", ({ terminal, cell }) => linkAt(terminal, cell))),
  scroll_position: ofMode("How many rows copy mode has scrolled up", ({ screen }) => screen.scroll?.position ?? 0),
  top_line_time: ofMode("Always 0, since girih does not keep the time of each row", () => 0),
  rectangle_toggle: ofMode("1 if copy mode selects rectangles", ({ isRectangle }) => isRectangle),
  selection_active: ofMode(
    "1 if the selection follows the cursor",
    ({ selection }) => selection?.dragged !== undefined,
  ),
  selection_present: ofMode("1 if something is selected", (mode) => {
    const ends = endsOf(mode);
    return ends !== undefined && comparePositions(ends.start, ends.end) !== 0;
  }),
  selection_mode: ofMode("What it selects by: char, word or line", ({ unit }) =>
    unit === "character" ? "char" : unit,
  ),
  selection_start_x: ofMode("The column where the selection starts", (mode) => endsOf(mode)?.start.column),
  selection_start_y: ofMode("The row where it starts, from the top of the history", (mode) => rowOf(mode, "start")),
  selection_end_x: ofMode("The column where it ends", (mode) => endsOf(mode)?.end.column),
  selection_end_y: ofMode("The row where it ends", (mode) => rowOf(mode, "end")),
  search_present: ofMode("1 if a search's matches are marked", ({ screen }) => screen.search !== undefined),
  search_timed_out: ofMode("Always 0, since a long search goes on in the background", () => 0),
  search_count: ofMode("How many matches the search has", ({ screen }) => screen.search?.counted?.total),
  search_count_partial: ofMode("1 while they are being counted", ({ screen }) => screen.search?.counted?.isPartial),
  search_match: paneText(ofMode("The match at the cursor", matchedText)),

  mouse_pane: ofMouse("The id of the pane under the mouse", ({ target }) => target.pane && `%${target.pane.id}`),
  mouse_x: ofMouse("The mouse's column in the pane or the status line", (mouse) =>
    mouse.status ? mouse.event.x : paneCell(mouse, mouse.at).x,
  ),
  mouse_y: ofMouse("Its row there", (mouse) => mouse.status?.line ?? paneCell(mouse, mouse.at).y),
  mouse_word: paneText(ofPointed("The word under it", word)),
  mouse_line: paneText(ofPointed("The text of the row under it", ({ terminal, cell }) => lineAt(terminal, cell))),
  mouse_hyperlink: paneText(ofPointed("The link under it", ({ terminal, cell }) => linkAt(terminal, cell))),
  mouse_status_line: ofMouse("The status line that it is on", ({ status }) => status?.line),
  mouse_status_range: ofMouse("The kind of range that it is on there, or the name of the user's", ({ status }) =>
    status?.range?.type === "user" ? status.range.argument : status?.range?.type,
  ),
};
