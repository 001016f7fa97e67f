// The searches of copy mode, made with girih's own.

import type { RE2JS } from "re2js";
import { searchPorts } from "../../../session/focus/mode-effects.ts";
import type { Way } from "../../../session/text/scanner.ts";
import type { CellRange } from "../../../session/text/search-text.ts";
import type { Work } from "../../../session/text/slices.ts";
import { comparePositions, readRange } from "../../../vt/text.ts";
import type { TmuxPane, TmuxServer } from "../../model.ts";
import { option } from "../../options/read.ts";
import { regexInRe2 } from "../../patterns.ts";
import type { Mode } from "./mode.ts";
import { jumpTo } from "./motions.ts";

export interface Searching {
  server: TmuxServer;
  pane: TmuxPane;
  mode: Mode;
  isVi: boolean;
}

/** The engine is large, so it is loaded for the first text that needs it. */
function engineFor(text: string): typeof RE2JS | undefined {
  return /[\^$*+()?[\].\\|]/.test(text) ? (require("re2js") as typeof import("re2js")).RE2JS : undefined;
}

/** Goes to the `count`th match of the pane's last search. Forwards, Emacs stops after a match, and vi on it. */
export function* searchOn({ server, pane, mode, isVi }: Searching, way: Way, count: number): Work<void> {
  if (!pane.search) return;
  // The pane's last search is in the checkpoint.
  server.host.changed();
  const { text, isRegex } = pane.search;
  const { screen, cursor } = mode;
  const search = screen.startSearch(searchPorts(pane.window.home));
  const regex = isRegex ? engineFor(text) : undefined;
  const pattern = regex ? regexInRe2(text) : text;
  if (search.text !== pattern || search.options.regex !== regex) search.setPattern(pattern, { regex, case: "smart" });
  const { row, column } = cursor.cell;
  // A match right at the cursor counts, but not in vi.
  const from = { row, column: way > 0 && !isVi ? column - 1 : column };
  const match = yield* search.jump(from, way, count, option(server, "wrap-search", pane.window));
  if (match) jumpTo(mode, way > 0 && !isVi ? match.end : match.start);
  else screen.endSearch();
}

/** Takes the text of a prompt as it is typed. That starts with `=`, or with `+` or `-` for the next or the last match. */
export function* searchAsTyped(searching: Searching, typed: string, own: Way): Work<void> {
  const { pane, mode } = searching;
  const { screen, cursor } = mode;
  const text = typed.slice(1);
  if (!mode.searchOrigin) mode.searchOrigin = { cell: cursor.cell, top: screen.viewTop };
  else if (text !== pane.search?.text) cursor.place(mode.searchOrigin.cell, mode.searchOrigin.top);
  const way = typed.startsWith("=") ? own : typed.startsWith("+") ? 1 : -1;
  if (text === "") return screen.endSearch();
  pane.search = { text, isRegex: false };
  mode.searchWay = way;
  yield* searchOn(searching, way, 1);
}

/** The match that the cursor is on, or that a search has just brought it past. */
export function matchAtCursor({ screen: { search }, cursor: { cell } }: Mode): CellRange | undefined {
  const current = search?.match;
  return current && comparePositions(current.end, cell) === 0 ? current : search?.matchAt(cell);
}

export function matchedText(mode: Mode): string | undefined {
  const match = matchAtCursor(mode);
  return match && readRange(mode.screen.terminal, match.start, match.end);
}
