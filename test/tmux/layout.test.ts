import { expect, test } from "bun:test";
import { AXES, endOf } from "../../src/layout/axis.ts";
import { tileRects } from "../../src/layout/solve.ts";
import { type Cell, leaf, leavesOf } from "../../src/tmux/layout/cell.ts";
import { fitCell, resizeCellBy } from "../../src/tmux/layout/resize.ts";
import { closeCell, splitCell } from "../../src/tmux/layout/split.ts";
import { layoutText, parseLayout } from "../../src/tmux/layout/text.ts";
import { cellOf, tilingOf } from "../../src/tmux/layout/tiles.ts";

function signed(body: string): string {
  const sum = [...Buffer.from(body)].reduce((total, byte) => ((total >> 1) + ((total & 1) << 15) + byte) & 0xffff, 0);
  return `${sum.toString(16).padStart(4, "0")},${body}`;
}

test("a layout string is read with or without ids, and its surplus cells are closed", () => {
  const text = "bb62,159x48,0,0{79x48,0,0,79x48,80,0}";
  expect(layoutText(parseLayout(text, [4, 7]))).toEndWith(",159x48,0,0{79x48,0,0,4,79x48,80,0,7}");
  expect(layoutText(parseLayout("3856,80x24,0,0{55x24,0,0,0,24x24,56,0,2}", [0]))).toBe("b25d,80x24,0,0,0");
  expect(() => parseLayout(text, [1, 2, 3])).toThrow(`have 3 panes but need 2: ${text}`);
});

test.each([
  ["a wrong checksum", "0000,80x24,0,0,0", "invalid layout"],
  ["an open bracket", signed("80x24,0,0{40x24,0,0,39x24,41,0"), "invalid layout"],
  ["an empty cell", signed("0x24,0,0"), "invalid layout"],
  ["endless nesting", signed("9x9,0,0{".repeat(100_000)), "invalid layout"],
  ["cells that do not add up", signed("80x24,0,0{40x24,0,0,39x23,41,0}"), "size mismatch"],
])("a layout string with %s is refused", (_, text, error) => {
  expect(() => parseLayout(text, [0])).toThrow(error);
});

test("random layouts fill their window, and come back the same from girih's tiles", () => {
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let root: Cell = leaf(0, { columns: 80, rows: 24 });
  for (let pane = 1; pane < 3000; pane++) {
    const leaves = leavesOf(root);
    const [target, axis, kind] = [leaves[below(leaves.length)].pane, AXES[below(2)], below(6)];
    const splitting = { target, axis, isBefore: below(2) === 0, isFull: below(4) === 0 };
    if (kind < 2) root = splitCell(root, pane, splitting, "off") ?? root;
    else if (kind < 4) root = closeCell(root, target) ?? root;
    else if (kind < 5) root = resizeCellBy(root, target, axis, below(41) - 20, "off");
    else root = fitCell(root, { columns: 1 + below(300), rows: 1 + below(90) }, "off");

    const cells = leavesOf(root);
    const ids = cells.map((cell) => cell.pane);
    expect(layoutText(parseLayout(layoutText(root), ids))).toBe(layoutText(root));
    const tiling = tilingOf(root, (id) => ({ panes: [`${id}`], open: `${id}` }));
    const rects = tileRects(tiling, root);
    const whole = root;
    const tile = (cell: Cell, along: "columns" | "rows") => cell[along] + Number(endOf(cell, along) < whole[along]);
    expect([...rects.values()]).toEqual(
      cells.map((cell) => ({ x: cell.x, y: cell.y, columns: tile(cell, "columns"), rows: tile(cell, "rows") })),
    );
    const derived = cellOf(
      tiling,
      root,
      ({ open }) => rects.get(open)!,
      ({ open }) => Number(open),
    );
    expect(leavesOf(derived).map(layoutText)).toEqual(cells.map(layoutText));
  }
});
