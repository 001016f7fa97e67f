import { WORDS_PER_CELL } from "../cell.ts";
import type { Row } from "../row.ts";
import type { TerminalState } from "../screen/state.ts";
import { type StyleId, WORDS_PER_STYLE } from "../style.ts";
import type { StyleTable } from "../style-table.ts";
import { damaged, type SnapshotReader, type SnapshotWriter, type Span } from "./container.ts";

/** Copying this many words of the table costs about as much as looking up the style of one cell. */
const WORDS_WORTH_A_CELL = 32;
/** A table of up to this many words is always copied whole. */
const SMALL_TABLE_WORDS = 1024;

/** The styles that the screens' cells name. */
export interface SavedStyles {
  styles: Span;
  /** The id of each. Without this, they are the table from id 0 on. */
  styleIds: number[] | undefined;
}

/** A table never shrinks, so one that a past screen of colours left large is searched rather than copied. */
export function saveStyles({ styles, main, alternate }: TerminalState, writer: SnapshotWriter): SavedStyles {
  const tableWords = styles.wordsInUse();
  const rows = alternate ? main.grid.rows.concat(alternate.grid.rows) : main.grid.rows;
  if (tableWords <= SMALL_TABLE_WORDS || tableWords <= usedCells(rows) * WORDS_WORTH_A_CELL) {
    return { styles: writer.add(styles.words, tableWords), styleIds: undefined };
  }
  const styleIds = idsIn(rows);
  const words = new Uint32Array(styleIds.length * WORDS_PER_STYLE);
  for (let at = 0; at < words.length; at++) {
    words[at] = styles.words[styleIds[Math.floor(at / WORDS_PER_STYLE)]! * WORDS_PER_STYLE + (at % WORDS_PER_STYLE)]!;
  }
  return { styles: writer.add(words, words.length), styleIds };
}

function usedCells(rows: readonly Row[]): number {
  return rows.reduce((sum, row) => sum + row.used, 0);
}

function idsIn(rows: readonly Row[]): StyleId[] {
  const ids = new Set<StyleId>();
  let last = 0;
  for (const { cells, used } of rows) {
    for (let at = 1; at < used * WORDS_PER_CELL; at += WORDS_PER_CELL) {
      if (cells[at] !== last) ids.add(cells[at]!);
      last = cells[at]!;
    }
  }
  return [...ids];
}

/** Gives the function that turns a saved id into one of `table`. */
export function styleRestorer(table: StyleTable, saved: SavedStyles, reader: SnapshotReader): (id: number) => StyleId {
  const words = reader.words(saved.styles);
  const indexes = saved.styleIds && new Map(saved.styleIds.map((id, index) => [id, index]));
  return (id) => {
    if (id === 0) return 0;
    const at = (indexes ? (indexes.get(id) ?? words.length) : id) * WORDS_PER_STYLE;
    if (at + WORDS_PER_STYLE > words.length) throw damaged("a cell has no style");
    return table.intern(words[at]!, words[at + 1]!, words[at + 2]!, words[at + 3]!);
  };
}
