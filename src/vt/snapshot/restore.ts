import { CLUSTER, CODE_POINT_MASK, MAX_CODE_POINT, WORDS_PER_CELL } from "../cell.ts";
import { holdsWholeRecords } from "../history/record.ts";
import type { SavedHistory } from "../history/saved.ts";
import { MAX_CLIPBOARD_STRING_BYTES, MAX_CODE_POINTS_PER_CELL } from "../limits.ts";
import type { Row } from "../row.ts";
import { blankScreen, type Screen, type TerminalState } from "../screen/state.ts";
import { damaged, type SnapshotReader } from "./container.ts";
import { restoreImages } from "./images.ts";
import type { TerminalParts } from "./save.ts";
import type { SavedRow, SavedScreen, SavedTerminal } from "./saved.ts";
import { styleRestorer } from "./styles.ts";

/** Chunks are mostly full, which bounds the memory that a snapshot can ask for by its own size. */
const MAX_CAPACITY_PER_BYTE = 8;
const SPARE_CAPACITY = 16 << 20;
/** Well above the largest cluster and the overwritten ones that a row may keep beside it. */
const MAX_CLUSTER_BYTES_PER_COLUMN = 32 * MAX_CODE_POINTS_PER_CELL;

/** Fills in a new terminal of the saved size. Returns whether part of its history was unreadable. */
export function restore(
  parts: TerminalParts,
  saved: SavedTerminal,
  reader: SnapshotReader,
  keepsNewer: boolean,
): boolean {
  const { state, parser, dispatcher } = parts;
  const { margins } = saved.plain;
  if (margins.top > margins.bottom || margins.left > margins.right) throw damaged("its margins are crossed");
  Object.assign(state, saved.plain);
  state.penChanged();
  state.tabStops.set(reader.bytes(saved.tabStops).subarray(0, state.columns));
  state.links.load(saved.links);
  restoreScreens(state, saved, reader);
  const history = checkedHistory(saved, reader);
  if (saved.parser) parser.load(saved.parser);
  if (saved.string) {
    if (saved.string.bytes.length > MAX_CLIPBOARD_STRING_BYTES) throw damaged("a string is too long");
    dispatcher.load({ ...saved.string, bytes: reader.bytes(saved.string.bytes) });
  }
  if (saved.images !== undefined) restoreImages(state, saved.images, reader);
  // Loading changes the history's store, so it comes when nothing else can fail.
  const { isNewer, isDamaged } = state.history.load(history, keepsNewer);
  if (isNewer) dropMainScreen(state);
  return isDamaged;
}

/** Blanks the main screen, whose rows have scrolled into the history since the snapshot. */
function dropMainScreen(state: TerminalState): void {
  for (let index = 0; index < state.rows; index++) state.main.grid.row(index).reset(0);
  if (!state.onAlternate) Object.assign(state.cursor, { row: 0, column: 0, pendingWrap: false });
  state.epoch++;
}

function restoreScreens(state: TerminalState, saved: SavedTerminal, reader: SnapshotReader): void {
  const styleOf = styleRestorer(state.styles, saved, reader);
  const restoreScreen = (screen: Screen, { rows, ...rest }: SavedScreen): void => {
    Object.assign(screen, rest);
    for (const [index, savedRow] of rows.entries()) {
      const row = screen.grid.row(index);
      restoreCells(row, savedRow, reader, styleOf);
      row.wrapped = savedRow.wrapped;
      row.wrappedEarly = savedRow.wrappedEarly;
      row.changedAt = savedRow.changedAt;
    }
  };
  restoreScreen(state.main, saved.main);
  if (!saved.alternate) return;
  state.alternate = blankScreen(state.columns, state.rows, state.styles);
  restoreScreen(state.alternate, saved.alternate);
  if (saved.onAlternate) state.screen = state.alternate;
}

function restoreCells(row: Row, saved: SavedRow, reader: SnapshotReader, styleOf: (id: number) => number): void {
  const cells = reader.words(saved.cells);
  if (cells.length > row.cells.length || cells.length % WORDS_PER_CELL !== 0) throw damaged("a row has a wrong width");
  if (saved.clusters) {
    if (saved.clusters.length > row.columns * MAX_CLUSTER_BYTES_PER_COLUMN) throw damaged("a row has too many marks");
    row.clusters = reader.words(saved.clusters);
    row.clustersEnd = row.clusters.length;
  }
  row.used = cells.length / WORDS_PER_CELL;
  for (let at = 0; at < cells.length; at += WORDS_PER_CELL) {
    if (!isText(cells[at]!, row.clusters)) throw damaged("a cell holds no character");
    row.cells[at] = cells[at]!;
    row.cells[at + 1] = styleOf(cells[at + 1]!);
  }
}

function isText(content: number, clusters: Uint32Array): boolean {
  const value = content & CODE_POINT_MASK;
  if (!(content & CLUSTER)) return value <= MAX_CODE_POINT;
  const length = clusters[value] ?? 0;
  if (length === 0 || length > MAX_CODE_POINTS_PER_CELL || value + length >= clusters.length) return false;
  return clusters.subarray(value + 1, value + 1 + length).every((codePoint) => codePoint <= MAX_CODE_POINT);
}

function checkedHistory({ history: saved }: SavedTerminal, reader: SnapshotReader): SavedHistory {
  const { firstRow, endRow } = saved;
  const chunks = saved.chunks.map((chunk) => ({ ...chunk, bytes: reader.bytes(chunk.bytes) }));
  const capacity = chunks.reduce((sum, chunk) => sum + chunk.capacity, 0);
  if (capacity > reader.arrays.length * MAX_CAPACITY_PER_BYTE + SPARE_CAPACITY) {
    throw damaged("its history is larger than its contents");
  }
  if (firstRow > endRow || (!saved.stored && firstRow < (chunks[0]?.row ?? endRow)))
    throw damaged("rows of its history are missing");
  for (const chunk of chunks) {
    if (chunk.bytes.length >= chunk.capacity || !holdsWholeRecords(chunk.bytes)) {
      throw damaged("its history is unreadable");
    }
  }
  return { ...saved, chunks };
}
