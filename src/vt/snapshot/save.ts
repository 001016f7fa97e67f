import { WORDS_PER_CELL } from "../cell.ts";
import type { Parser } from "../parser/parser.ts";
import type { Screen, TerminalState } from "../screen/state.ts";
import type { Dispatcher } from "../sequences/dispatcher.ts";
import { SnapshotWriter } from "./container.ts";
import { PLAIN_FIELDS, type PlainState, type SavedRow, type SavedScreen, type SavedTerminal } from "./saved.ts";
import { saveStyles } from "./styles.ts";

export interface SnapshotOptions {
  /** Keeps only this much history, and leaves out images, and a half-read sequence whose end will never come. */
  historyRows?: number;
}

/** The parts of a terminal that remember anything. */
export interface TerminalParts {
  state: TerminalState;
  parser: Parser;
  dispatcher: Dispatcher;
}

/** This runs between keystrokes and too rarely to be compiled, so it works by rows and chunks, never by cells. */
export function save({ state, parser, dispatcher }: TerminalParts, { historyRows }: SnapshotOptions): Uint8Array {
  const writer = new SnapshotWriter();
  const isExact = historyRows === undefined;
  const history = state.history.save(historyRows ?? Number.POSITIVE_INFINITY);
  const string = isExact ? dispatcher.save() : undefined;
  const plain: Record<string, unknown> = {};
  for (const name of PLAIN_FIELDS) plain[name] = state[name];
  const saved: SavedTerminal = {
    columns: state.columns,
    rows: state.rows,
    plain: plain as PlainState,
    tabStops: writer.add(state.tabStops, state.columns),
    main: saveScreen(state.main, writer),
    alternate: state.alternate && saveScreen(state.alternate, writer),
    onAlternate: state.onAlternate,
    ...saveStyles(state, writer),
    links: state.links.save(isExact ? "all" : "recent"),
    history: {
      ...history,
      chunks: history.chunks.map((chunk) => ({ ...chunk, bytes: writer.add(chunk.bytes, chunk.bytes.length) })),
    },
    images: isExact && state.images ? imageSnapshots().saveImages(state, writer) : undefined,
    parser: isExact ? parser.save() : undefined,
    string: string && { ...string, bytes: writer.add(string.bytes, string.bytes.length) },
  };
  return writer.finish(saved);
}

export function imageSnapshots(): typeof import("./images.ts") {
  return require("./images.ts");
}

function saveScreen({ grid, savedCursor, keyboardStack, keyboardFlags }: Screen, writer: SnapshotWriter): SavedScreen {
  const rows: SavedRow[] = [];
  for (let index = 0; index < grid.rows.length; index++) {
    const row = grid.row(index);
    rows.push({
      cells: writer.add(row.cells, row.used * WORDS_PER_CELL),
      clusters: row.clustersEnd > 0 ? writer.add(row.clusters, row.clustersEnd) : undefined,
      wrapped: row.wrapped,
      wrappedEarly: row.wrappedEarly,
      changedAt: row.changedAt,
    });
  }
  return { rows, savedCursor, keyboardStack, keyboardFlags };
}
