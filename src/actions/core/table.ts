import { printable } from "../../base/printable.ts";
import { textWidth } from "../../vt/width.ts";

type Cell = string | number | boolean | null | undefined;

/** A column's heading, and how to read its cell from a row. */
export type Columns<Row> = Readonly<Record<string, (row: Row) => Cell>>;

/** A cell can hold a program's arguments, whose control characters must not reach the user's terminal. */
export function cellText(cell: Cell): string {
  return printable(String(cell), " ");
}

/** Zellij's plain tables: two spaces between cells, no padding, and `-` for nothing. */
export function table<Row>(rows: readonly Row[], groups: readonly (Columns<Row> | false | undefined)[]): string {
  const columns = groups.flatMap((group) => Object.entries(group || {}));
  const cells = rows.map((row) => columns.map(([, read]) => cellText(read(row) ?? "-")));
  return [columns.map(([heading]) => heading), ...cells].map((line) => line.join("  ")).join("\n");
}

/** The same with the columns lined up, and without those that have nothing to say. */
export function alignedTable<Row>(rows: readonly Row[], all: Columns<Row>): string {
  const columns = Object.entries(all)
    .filter(([, read]) => rows.length === 0 || rows.some((row) => (read(row) ?? null) !== null))
    .map(([heading, read]) => [heading, ...rows.map((row) => cellText(read(row) ?? "-"))]);
  const padded = columns.map((cells) => {
    const width = Math.max(...cells.map((cell) => textWidth(cell)));
    return cells.map((cell) => cell + " ".repeat(width - textWidth(cell)));
  });
  return Array.from({ length: rows.length + 1 }, (_, index) =>
    padded
      .map((cells) => cells[index])
      .join("  ")
      .trimEnd(),
  ).join("\n");
}

export function json(value: unknown): string {
  return JSON.stringify(value, undefined, 2);
}
