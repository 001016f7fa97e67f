// What a pane's emulator knows.

import { WORDS_PER_CELL } from "../../../vt/cell.ts";
import { type Color, DEFAULT_COLOR } from "../../../vt/color.ts";
import { BACKGROUND_SLOT, CURSOR_SLOT, FOREGROUND_SLOT } from "../../../vt/palette.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { textBetween } from "../../../vt/text.ts";
import type { TmuxPane } from "../../model.ts";
import { option } from "../../options/read.ts";
import { colourName, parseColour } from "../../styles/colour.ts";
import { parseStyle } from "../../styles/style.ts";
import { hostName } from "./server.ts";
import { ofPane, paneText, type Subject, type Variables, variablesOf } from "./variable.ts";

/** What tmux prints for a cursor that has never been saved. */
const NEVER_SAVED = 2 ** 32 - 1;
/** By DECSCUSR's number. The odd ones blink. */
const SHAPES = ["default", "block", "block", "underline", "underline", "bar", "bar"];
const CELL_BYTES = WORDS_PER_CELL * Uint32Array.BYTES_PER_ELEMENT;

export function terminalOf({ window, pane }: TmuxPane): Terminal | undefined {
  return window.home.paneRuntime.screenOf(pane)?.terminal;
}

const ofScreen = variablesOf((subject) => {
  subject.terminal ??= subject.pane && terminalOf(subject.pane);
  return subject.terminal;
});

/** After a character in the last column, tmux's cursor is beyond it, unless text does not wrap. */
function cursorColumn({ details: { cursor, modes } }: Terminal): number {
  return cursor.column + Number(cursor.pendingWrap && modes.autowrap);
}

function cursorCharacter(terminal: Terminal): string {
  const column = cursorColumn(terminal);
  const row = terminal.rowAt(terminal.screenTop + terminal.cursor.row);
  return (column < terminal.columns && textBetween(row, column, column + 1, false)) || " ";
}

function tabStops({ details: { tabStops: stops } }: Terminal): string {
  let text = "";
  for (let column = stops.indexOf(1); column >= 0; column = stops.indexOf(1, column + 1))
    text += text === "" ? column : `,${column}`;
  return text;
}

function savedCursor({ details }: Terminal, axis: "row" | "column"): number {
  return details.main.savedCursor?.[axis] ?? NEVER_SAVED;
}

function paneColour(terminal: Terminal, { server, pane }: Subject, side: "foreground" | "background"): string {
  const styled = (name: "window-style" | "window-active-style"): Color | undefined => {
    const style = option(server, name, pane);
    return style === "default" ? undefined : parseStyle(style)?.[side] || undefined;
  };
  const active = pane!.window.active === pane ? styled("window-active-style") : undefined;
  const own = terminal.colors[side === "foreground" ? FOREGROUND_SLOT : BACKGROUND_SLOT];
  return colourName(active ?? styled("window-style") ?? own ?? DEFAULT_COLOR);
}

export const SCREEN_VARIABLES: Variables = {
  alternate_on: ofScreen("1 while the pane shows its alternate screen", ({ alternateScreen }) => alternateScreen),
  alternate_saved_x: ofScreen("The column that the main screen's cursor was saved at", (terminal) =>
    savedCursor(terminal, "column"),
  ),
  alternate_saved_y: ofScreen("The row that the main screen's cursor was saved at", (terminal) =>
    savedCursor(terminal, "row"),
  ),
  cursor_blinking: ofScreen(
    "1 if the cursor blinks",
    ({ details }) => details.modes.cursorBlink || details.cursor.shape % 2 === 1,
  ),
  cursor_character: paneText(ofScreen("The character under the cursor", cursorCharacter)),
  cursor_colour: ofScreen("The cursor's colour, or `none`", ({ colors }, { server, pane }) => {
    const colour = colors[CURSOR_SLOT] ?? parseColour(option(server, "cursor-colour", pane));
    return colour === undefined ? "none" : colourName(colour);
  }),
  cursor_flag: ofScreen("1 if the cursor is shown", ({ cursor }) => cursor.visible),
  cursor_shape: ofScreen("`default`, `block`, `underline` or `bar`", ({ cursor }) => SHAPES[cursor.shape]),
  cursor_very_visible: ofScreen("Always 0, since panes have no such mode", () => false),
  cursor_x: ofScreen("The cursor's column, from 0", cursorColumn),
  cursor_y: ofScreen("The cursor's row, from 0", ({ cursor }) => cursor.row),
  history_bytes: ofScreen(
    "The memory that the pane's screen and history take",
    ({ details, columns, rows }) => details.history.bytes + columns * rows * CELL_BYTES,
  ),
  history_limit: ofScreen("The most rows of history that the pane keeps", ({ details }) => details.history.limit),
  history_size: ofScreen(
    "How many rows of history the pane has",
    ({ details: { history } }) => history.endRow - history.firstRow,
  ),
  insert_flag: ofScreen("1 in insert mode", ({ details }) => details.modes.insert),
  keypad_cursor_flag: ofScreen("1 if the arrow keys are in application mode", ({ input }) => input.applicationCursor),
  keypad_flag: ofScreen("1 if the keypad is in application mode", ({ input }) => input.applicationKeypad),
  mouse_all_flag: ofScreen(
    "1 if the program wants every move of the mouse",
    ({ input }) => input.mouseTracking === 1003,
  ),
  mouse_any_flag: ofScreen("1 if the program wants the mouse at all", ({ input }) => input.mouseTracking !== 0),
  mouse_button_flag: ofScreen("1 if the program wants clicks and drags", ({ input }) => input.mouseTracking === 1002),
  mouse_sgr_flag: ofScreen("1 if the mouse is reported in SGR's form", ({ input }) => input.mouseEncoding === 1006),
  mouse_standard_flag: ofScreen("1 if the program wants only clicks", ({ input }) => input.mouseTracking === 1000),
  mouse_utf8_flag: ofScreen("1 if the mouse is reported in UTF-8", ({ input }) => input.mouseEncoding === 1005),
  origin_flag: ofScreen("1 in origin mode", ({ details }) => details.modes.origin),
  pane_bg: ofScreen("The pane's background colour", (terminal, subject) => paneColour(terminal, subject, "background")),
  pane_fg: ofScreen("The pane's foreground colour", (terminal, subject) => paneColour(terminal, subject, "foreground")),
  pane_path: paneText(
    ofScreen("The directory that the program last reported with OSC 7", ({ details }) => details.directoryUrl),
  ),
  pane_tabs: ofScreen("The columns that have tab stops", tabStops),
  pane_title: paneText(
    ofPane(
      "The pane's title, or else this machine's name",
      (pane) => pane.pane.attributes.name || terminalOf(pane)?.title || hostName(),
    ),
  ),
  scroll_region_lower: ofScreen("The last row of the scrolling region", ({ details }) => details.margins.bottom),
  scroll_region_upper: ofScreen("The first row of the scrolling region", ({ details }) => details.margins.top),
  wrap_flag: ofScreen("1 if text wraps at the right edge", ({ details }) => details.modes.autowrap),
};
