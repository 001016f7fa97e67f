import { WORDS_PER_CELL } from "../cell.ts";
import type { Parser } from "../parser/parser.ts";
import type { Screen, TerminalState } from "../screen/state.ts";
import type { Dispatcher } from "../sequences/dispatcher.ts";
import { SnapshotWriter } from "./container.ts";
import { saveImages } from "./images.ts";
import { PLAIN_FIELDS, type PlainState, type SavedRow, type SavedScreen, type SavedTerminal } from "./saved.ts";
import { saveStyles } from "./styles.ts";

const MAX_LIGHT_STRING_BYTES = 16 << 10;

export interface SnapshotOptions {
  /** Leaves out what can be large: images, older links, and the contents of a long string that is half read. */
  isLight?: boolean;
}

/** The parts of a terminal that remember anything. */
export interface TerminalParts {
  state: TerminalState;
  parser: Parser;
  dispatcher: Dispatcher;
}

/** This runs between keystrokes, so it works by rows and chunks, never by cells. */
export function save({ state, parser, dispatcher }: TerminalParts, { isLight }: SnapshotOptions): Uint8Array {
  const writer = new SnapshotWriter();
  const history = state.history.save();
  const string = dispatcher.save();
  if (isLight && string.bytes.length > MAX_LIGHT_STRING_BYTES)
    Object.assign(string, { bytes: new Uint8Array(), isTooLong: true });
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
    links: state.links.save(isLight ? "recent" : "all"),
    history: {
      ...history,
      chunks: history.chunks.map((chunk) => ({ ...chunk, bytes: writer.add(chunk.bytes, chunk.bytes.length) })),
    },
    images: !isLight && state.images ? saveImages(state, writer) : undefined,
    parser: parser.save(),
    string: { ...string, bytes: writer.add(string.bytes, string.bytes.length) },
  };
  return writer.finish(saved);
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
