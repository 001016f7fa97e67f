// Layout strings, such as `020a,80x24,0,0{40x24,0,0,1,39x24,41,0,2}`.

import { failed } from "../../base/errors.ts";
import { ACROSS } from "../../layout/axis.ts";
import {
  type Cell,
  isLeaf,
  leaf,
  leavesOf,
  lengthOfLine,
  line,
  MAX_WINDOW_CELLS,
  positioned,
  withPanes,
} from "./cell.ts";
import { closeCell } from "./split.ts";

const MAX_DEPTH = 1000;
const MAX_LEAVES = 2000;
const BRACKETS = { columns: ["{", "}"], rows: ["[", "]"] } as const;

/** The 16-bit BSD sum. */
function checksumOf(text: string): number {
  let total = 0;
  for (let at = 0; at < text.length; at++) total = ((total >> 1) + ((total & 1) << 15) + text.charCodeAt(at)) & 0xffff;
  return total;
}

function bodyOf(cell: Cell): string {
  const place = `${cell.columns}x${cell.rows},${cell.x},${cell.y}`;
  if (isLeaf(cell)) return `${place},${cell.pane}`;
  const [open, close] = BRACKETS[cell.split];
  return `${place}${open}${cell.children.map(bodyOf).join()}${close}`;
}

export function layoutText(root: Cell): string {
  const body = bodyOf(root);
  return `${checksumOf(body).toString(16).padStart(4, "0")},${body}`;
}

/** Leaves are numbered from 0, whatever panes the text names. Undefined for bad syntax, or beyond a limit. */
function readCells(body: string): Cell | undefined {
  // A pane's id may be left out, so a number that starts the next size is none.
  const head = /(\d+)x(\d+),\d+,\d+(?:,\d+(?![\dx]))?([[{]?)/y;
  let [at, leaves] = [0, 0];
  const read = (depth: number): Cell | undefined => {
    head.lastIndex = at;
    const found = head.exec(body);
    if (!found || depth > MAX_DEPTH || leaves >= MAX_LEAVES) return undefined;
    at = head.lastIndex;
    const size = { columns: Number(found[1]), rows: Number(found[2]) };
    if (!Object.values(size).every((length) => length >= 1 && length <= MAX_WINDOW_CELLS)) return undefined;
    if (!found[3]) return leaf(leaves++, size);
    const split = found[3] === "{" ? "columns" : "rows";
    const children: Cell[] = [];
    do {
      const child = read(depth + 1);
      if (!child) return undefined;
      children.push(child);
    } while (body[at++] === ",");
    return body[at - 1] === BRACKETS[split][1] ? { x: 0, y: 0, ...size, split, children } : undefined;
  };
  const root = read(0);
  return at === body.length ? root : undefined;
}

function addsUp(cell: Cell): boolean {
  if (isLeaf(cell)) return true;
  const { split, children } = cell;
  const fits = (child: Cell): boolean => child[ACROSS[split]] === cell[ACROSS[split]] && addsUp(child);
  return lengthOfLine(children, split) === cell[split] && children.every(fits);
}

function withoutLoneChildren(cell: Cell): Cell {
  return isLeaf(cell) ? cell : line(cell.split, cell.children.map(withoutLoneChildren));
}

/** Reads a layout for these panes, in their order. Its last cells are closed if it has too many. */
export function parseLayout(text: string, panes: readonly number[]): Cell {
  const [, checksum = "", body = ""] = /^([\da-f]{4}),(.*)$/is.exec(text) ?? [];
  const read = Number.parseInt(checksum, 16) === checksumOf(body) ? readCells(body) : undefined;
  if (!read) throw failed(`invalid layout: ${text}`);
  const count = leavesOf(read).length;
  if (count < panes.length) throw failed(`have ${panes.length} panes but need ${count}: ${text}`);
  // Older versions of tmux wrote a wrong size for the whole.
  let root = isLeaf(read) ? read : line(read.split, read.children);
  if (!addsUp(root)) throw failed(`size mismatch after applying layout: ${text}`);
  if (Math.max(root.columns, root.rows) > MAX_WINDOW_CELLS) throw failed(`invalid layout: ${text}`);
  root = withoutLoneChildren(root);
  for (let last = count - 1; last >= panes.length; last--) root = closeCell(root, last)!;
  return positioned(withPanes(root, (_, index) => panes[index]!));
}
