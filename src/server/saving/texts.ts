import type { PaneSpec } from "../../config/layout.ts";
import { WAITING_LABEL } from "../../session/programs.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { firstRowOfLine, readLines } from "../../vt/text.ts";

/** Shared equally by a session's panes. A pane that has more keeps its newest lines. */
const MAX_TEXT_CHARACTERS = 32 * 2 ** 20;
const ROWS_PER_STEP = 200;

/** Reads upwards, since history may lose its oldest rows between steps. */
function* readText(terminal: Terminal, historyRows: number, room: number): Generator<void, string[]> {
  const { columns, screenTop } = terminal;
  const slices: string[][] = [];
  let end = screenTop + terminal.rows;
  let left = room;
  for (;;) {
    const top = Math.max(terminal.firstRow, screenTop - historyRows);
    if (end <= top || left <= 0) return slices.reverse().flat();
    const start = Math.max(top, firstRowOfLine(terminal, Math.max(top, end - ROWS_PER_STEP), ROWS_PER_STEP));
    const lines = readLines(terminal, start, end, { join: true, ansi: true });
    slices.push(lines);
    for (const line of lines) left -= line.length;
    end = start;
    yield;
    // Rows have other numbers once they are wrapped anew or the screens are swapped.
    if (terminal.columns !== columns || end > terminal.screenTop + terminal.rows) end = 0;
  }
}

/** Gives each spec the text of its pane. It yields often, so that the caller can let typing through. */
export function* addTexts(session: Session, sources: ReadonlyMap<PaneSpec, Pane>): Generator<void, void> {
  const { serialize_pane_viewport, scrollback_lines_to_serialize: rows } = session.config.options;
  if (!serialize_pane_viewport) return;
  const historyRows = rows === 0 ? Number.POSITIVE_INFINITY : (rows ?? 0);
  for (const [spec, pane] of sources) {
    const terminal = session.host.screenOf(pane)?.terminal;
    if (!terminal) continue;
    const lines = yield* readText(terminal, historyRows, MAX_TEXT_CHARACTERS / sources.size);
    // The pane will say that again by itself.
    const banner = pane.held === "waiting" ? lines.findLastIndex((line) => line.startsWith(WAITING_LABEL)) : -1;
    spec.contents = (banner < 0 ? lines : lines.slice(0, banner)).join("\n").trimEnd();
  }
}
