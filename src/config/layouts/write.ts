import type { Constraint, SwapLayout } from "../../layout/swap-layouts.ts";
import type { Axis, Extent, Template } from "../../layout/template.ts";
import { quoteKdl } from "../kdl/strings.ts";
import type { FloatingPaneSpec, Layout, PaneSpec, Program, TabSpec } from "./layout.ts";
import { attributesAllowed, type Placement } from "./pane-attributes.ts";

const INDENT = "    ";

/** A property that is false or has no value is left out. */
type Properties = Record<string, string | number | boolean | undefined>;

/** The lines of a node. `head` is its name and its arguments. */
function node(head: string, properties: Properties = {}, children: readonly string[] = []): string[] {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined && value !== false);
  const words = given.map(([name, value]) => `${name}=${typeof value === "string" ? quoteKdl(value) : value}`);
  const line = [head, ...words].join(" ");
  return children.length === 0 ? [line] : [`${line} {`, ...children.map((child) => INDENT + child), "}"];
}

/** Keeps the reader from taking part of a path for a variable or the home directory. */
function literalPath(path: string): string {
  return path.replaceAll("$", "$$$$").replace(/^~(?=\/|$)/, "./~");
}

function extentOf(extent: Extent | undefined): string | number | undefined {
  return extent && ("cells" in extent ? extent.cells : `${extent.percent}%`);
}

function directionOf(split: Axis | undefined): Properties {
  return { split_direction: split === "columns" ? "vertical" : undefined };
}

function settingName(name: string): string {
  return /^[a-z_][\w-]*$/i.test(name) && !/^(true|false|null)$/.test(name) ? name : quoteKdl(name);
}

function programChildren(program: Program, suspended: boolean | undefined): string[] {
  if (program.kind === "plugin") {
    const settings = Object.entries(program.configuration);
    const location = program.url.startsWith("file:/") ? program.url.replaceAll("%", "%25") : program.url;
    const lines = settings.map(([name, value]) => `${settingName(name)} ${quoteKdl(value)}`);
    return node("plugin", { location }, program.mayExec ? [...lines, "_allow_exec_host_cmd true"] : lines);
  }
  if (program.kind !== "command") return [];
  const args = program.argv.slice(1).map(quoteKdl);
  return [
    ...(args.length > 0 ? [`args ${args.join(" ")}`] : []),
    ...(program.closeOnExit ? ["close_on_exit true"] : []),
    ...(suspended ? ["start_suspended true"] : []),
  ];
}

function paneNode(pane: PaneSpec, placement: Placement, geometry: Properties): string[] {
  const { program, attributes, cwd, focus, suspended } = pane;
  const properties: Properties = {
    command: program.kind === "command" ? literalPath(program.argv[0]!) : undefined,
    edit: program.kind === "edit" ? literalPath(program.file) : undefined,
    cwd: cwd && literalPath(cwd),
    focus,
    ...geometry,
    ...Object.fromEntries(attributesAllowed(placement).map((name) => [name, attributes[name] || undefined])),
  };
  return node("pane", properties, programChildren(program, suspended));
}

function tiledNode(template: Template<PaneSpec>): string[] {
  const size = extentOf(template.size);
  if ("pane" in template) return paneNode(template.pane, "tiled", { size, expanded: template.expanded });
  if ("stack" in template) return node("pane", { size, stacked: true }, template.stack.flatMap(tiledNode));
  const shape = { size, ...directionOf(template.split) };
  if ("children" in template) return node("pane", shape, template.children.flatMap(tiledNode));
  if (size === undefined && !template.split && !template.stacked) return ["children"];
  return node("pane", { ...shape, stacked: template.stacked }, ["children"]);
}

function floatingNode(panes: readonly FloatingPaneSpec[], properties: Properties = {}): string[] {
  const lines = panes.flatMap((pane) => {
    const { x, y, width, height } = pane.geometry;
    const geometry = { x: extentOf(x), y: extentOf(y), width: extentOf(width), height: extentOf(height) };
    return paneNode(pane, "floating", geometry);
  });
  return node("floating_panes", properties, lines);
}

/** A tab is itself the container of its outermost rows. */
function tiledLines(template: Template<PaneSpec>): string[] {
  const isRows = "children" in template && template.split === "rows" && !template.size;
  // The mark for surplus panes cannot stand directly in a tab.
  const boxed = (part: Template<PaneSpec>): Template<PaneSpec> =>
    "rest" in part && !part.stacked ? { split: "rows", ...part } : part;
  return (isRows ? template.children : [template]).map(boxed).flatMap(tiledNode);
}

function tabNode(head: string, properties: Properties, { tiled, floating, hideFloating }: TabSpec): string[] {
  const children = [...tiledLines(tiled), ...(floating.length > 0 ? floatingNode(floating) : [])];
  return node(head, { ...properties, hide_floating_panes: hideFloating }, children);
}

function swapNodes<Body>(
  head: string,
  swaps: readonly SwapLayout<Body>[],
  entryNode: (body: Body, constraint: Properties) => string[],
): string[] {
  const limit = (constraint: Constraint): Properties =>
    constraint.kind === "any" ? {} : { [`${constraint.kind}_panes`]: constraint.panes };
  return swaps.flatMap(({ name, entries }) => {
    const lines = entries.flatMap(({ layout, constraint }) => entryNode(layout, limit(constraint)));
    return node(head, { name }, lines);
  });
}

/** The text of a layout file that reads back as `layout`, less its config and the text that its panes show at first. */
export function writeLayout({ cwd, tabs, newTab, swaps }: Layout): string {
  const children = [
    ...(cwd === undefined ? [] : [`cwd ${quoteKdl(literalPath(cwd))}`]),
    ...tabs.flatMap((tab) => tabNode("tab", { name: tab.name, focus: tab.focus }, tab)),
    ...tabNode("new_tab_template", {}, newTab),
    ...swapNodes("swap_tiled_layout", swaps.tiled, (template, limit) => node("tab", limit, tiledLines(template))),
    ...swapNodes("swap_floating_layout", swaps.floating, floatingNode),
  ];
  return `${node("layout", {}, children).join("\n")}\n`;
}
