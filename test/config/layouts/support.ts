import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Layout, PaneSpec, TabSpec } from "../../../src/config/layouts/layout.ts";
import { loadLayout } from "../../../src/config/layouts/load.ts";
import { tilingFrom } from "../../../src/layout/from-template.ts";
import { place } from "../../../src/layout/place.ts";
import { leavesOf, mapTemplate, type Template } from "../../../src/layout/template.ts";

export function read(text: string): Layout {
  return loadLayout({ text, cwd: "/" });
}

/** Reads what is inside `layout { }`. */
export function readBody(body: string): Layout {
  return read(`layout {\n${body}\n}`);
}

/** The tiled panes of the first tab. */
export function panesOf(body: string): PaneSpec[] {
  return leavesOf(readBody(body).tabs[0]!.tiled);
}

/** "kind x y columns rows" for each tiled pane on a screen of 120 by 40. */
export function rectanglesOf({ tiled }: TabSpec): string[] {
  const panes: PaneSpec[] = [];
  const tiling = tilingFrom(mapTemplate(tiled, (pane) => String(panes.push(pane) - 1)));
  return [...place(tiling, { columns: 120, rows: 40, stackList: false, cellRatio: 2 })].map(([id, { rect }]) => {
    const kind = panes[Number(id)]!.program.kind === "plugin" ? "plugin" : "terminal";
    return [kind, rect.x, rect.y, rect.columns, rect.rows].join(" ");
  });
}

/** A tree on one line, such as `rows(tab-bar:1 columns(shell *))`. A stack's open pane has a `!`. */
export function sketch(node: Template<PaneSpec>): string {
  const size = node.size ? `:${"cells" in node.size ? node.size.cells : `${node.size.percent}%`}` : "";
  if ("children" in node) return `${node.split}(${node.children.map(sketch).join(" ")})${size}`;
  if ("stack" in node) return `stack(${node.stack.map(sketch).join(" ")})${size}`;
  if ("rest" in node) return `*${node.stacked ? "stack" : (node.split ?? "")}${size}`;
  const { program, attributes } = node.pane;
  const title = attributes.name ?? (program.kind === "plugin" ? program.url : program.kind);
  return `${title}${node.expanded ? "!" : ""}${size}`;
}

export function folderWith(files: Record<string, string | Uint8Array>): { path: string } & Disposable {
  const path = mkdtempSync(join(tmpdir(), "girih-layouts-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), contents);
  }
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}
