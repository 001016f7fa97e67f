import { quoteKdl } from "../../config/kdl/strings.ts";
import {
  bool,
  choice,
  converted,
  list,
  message,
  only,
  optional,
  type Shape,
  text,
  uint,
  type ValueOf,
} from "../../protocol/shape.ts";
import { pairs } from "../api/shapes.ts";
import { command } from "./action-form.ts";

// The layouts inside Zellij's actions, written out as the KDL that our actions take.

/** Cells, or a percentage such as `50%`. */
export const size: Shape<string> = converted(
  message({ percent: [1, optional(uint)], cells: [2, optional(uint)] }),
  ({ percent, cells }) => (percent === undefined ? `${cells ?? 0}` : `${percent}%`),
  (value) => ({ [value.endsWith("%") ? "percent" : "cells"]: Number.parseInt(value, 10) }),
);

export const plugin = message({
  located: [
    1,
    optional(
      message({
        location: [2, message({ file: [2, optional(text)], tag: [3, optional(only(1, text))], url: [4, text] })],
        configuration: [3, only(1, pairs)],
      }),
    ),
  ],
  alias: [2, message({ name: [1, text], configuration: [2, only(1, pairs)] })],
});

export function pluginUrl({ located, alias }: ValueOf<typeof plugin>): string {
  if (!located) return alias.name;
  const { file, tag, url } = located.location;
  if (file !== undefined) return `file:${file}`;
  return tag === undefined ? url : `zellij:${tag}`;
}

const run = message({
  command: [1, optional(command)],
  plugin: [2, optional(plugin)],
  edit: [3, optional(message({ path: [1, text], cwd: [3, optional(text)] }))],
  cwd: [4, optional(text)],
});

const tiledLeaf = {
  split: [1, choice(["horizontal", "horizontal", "vertical"])],
  name: [2, optional(text)],
  size: [4, optional(size)],
  run: [5, run],
  borderless: [6, bool],
  focus: [7, optional(text)],
  excludeFromSync: [8, bool],
  stacked: [9, bool],
  childrenAt: [10, optional(uint)],
  expanded: [11, bool],
  hideFloating: [12, bool],
} as const;
type Tiled = ValueOf<ReturnType<typeof message<typeof tiledLeaf>>> & { children: readonly Tiled[] };

export const tiled: Shape<Tiled> = message({
  ...tiledLeaf,
  get children() {
    return [3, list(tiled)] as const;
  },
});

export const floating = message({
  name: [1, optional(text)],
  height: [2, optional(size)],
  width: [3, optional(size)],
  x: [4, optional(size)],
  y: [5, optional(size)],
  pinned: [6, bool],
  run: [7, run],
  focus: [8, bool],
  borderless: [12, bool],
});
type Floating = ValueOf<typeof floating>;

const constraint = message({ kind: [1, choice(["", "max_panes", "min_panes", "exact_panes", ""])], count: [2, uint] });

function swaps<Layout>(layout: Shape<Layout>): Shape<readonly Swap<Layout>[]> {
  const stage = message({ constraint: [1, constraint], layout: [2, layout] }) as Shape<Swap<Layout>["stages"][number]>;
  return list(message({ stages: [1, list(stage)], name: [2, optional(text)] }));
}

interface Swap<Layout> {
  stages: readonly { constraint: ValueOf<typeof constraint>; layout: Layout }[];
  name?: string | undefined;
}

export const tiledSwaps = swaps(tiled);
export const floatingSwaps = swaps(list(floating));

export interface TabLayout {
  name?: string | undefined;
  tiled?: Tiled | undefined;
  floating: readonly Floating[];
  tiledSwaps: readonly Swap<Tiled>[];
  floatingSwaps: readonly Swap<readonly Floating[]>[];
}

type Properties = Readonly<Record<string, string | number | boolean | undefined>>;

function node(name: string, properties: Properties, children: readonly string[] = []): string {
  const written = Object.entries(properties)
    .filter(([key, value]) => key !== "" && value !== undefined && value !== false)
    .map(([key, value]) => ` ${key}=${typeof value === "string" ? quoteKdl(value) : value}`);
  return `${name}${written.join("")}${children.length > 0 ? ` {\n${children.join("\n")}\n}` : ""}`;
}

function extent(value: string | undefined): string | number | undefined {
  return value === undefined || value.endsWith("%") ? value : Number(value);
}

function runningPane(properties: Properties, { command, plugin, edit, cwd }: ValueOf<typeof run>): string {
  if (plugin) {
    const settings = Object.entries((plugin.located ?? plugin.alias).configuration);
    const lines = settings.map((pair) => pair.map(quoteKdl).join(" "));
    return node("pane", properties, [node("plugin", { location: pluginUrl(plugin) }, lines)]);
  }
  if (!command) return node("pane", { ...properties, edit: edit?.path, cwd: edit?.cwd ?? cwd });
  const { program, args, holdsOnExit, startSuspended } = command;
  return node(
    "pane",
    { ...properties, command: program, cwd: command.cwd, close_on_exit: !holdsOnExit, start_suspended: startSuspended },
    args.length > 0 ? [`args ${args.map(quoteKdl).join(" ")}`] : [],
  );
}

function childrenOf({ children, childrenAt }: Tiled): string[] {
  const panes = children.map(tiledPane);
  return childrenAt === undefined ? panes : panes.toSpliced(childrenAt, 0, "children");
}

function tiledPane(pane: Tiled): string {
  const children = childrenOf(pane);
  const size = extent(pane.size);
  if (children.length > 0) return node("pane", { size, split_direction: pane.split, stacked: pane.stacked }, children);
  const { name, borderless, expanded, excludeFromSync } = pane;
  const focus = pane.focus === "true";
  return runningPane({ size, name, borderless, expanded, focus, exclude_from_sync: excludeFromSync }, pane.run);
}

function floatingPane({ run, x, y, width, height, ...rest }: Floating): string {
  return runningPane({ ...rest, x: extent(x), y: extent(y), width: extent(width), height: extent(height) }, run);
}

function tab(properties: Properties, root: Tiled | undefined, floaters: readonly Floating[] = []): string {
  const isSplit = root && !root.stacked && childrenOf(root).length > 0;
  const panes = isSplit ? childrenOf(root) : root ? [tiledPane(root)] : [];
  if (floaters.length > 0) panes.push(node("floating_panes", {}, floaters.map(floatingPane)));
  return node("tab", { ...properties, split_direction: root?.split, hide_floating_panes: root?.hideFloating }, panes);
}

function swapNodes<Layout>(
  kind: string,
  all: readonly Swap<Layout>[],
  stage: (limit: Properties, layout: Layout) => string,
): string[] {
  return all.map(({ name, stages }) =>
    node(
      kind,
      { name },
      stages.map(({ constraint, layout }) => stage({ [constraint.kind]: constraint.count }, layout)),
    ),
  );
}

/** The swap layouts are the first tab's, for a layout has one set. */
export function layoutText(tabs: readonly TabLayout[]): string {
  return node("layout", {}, [
    ...tabs.map((each) => tab({ name: each.name }, each.tiled, each.floating)),
    ...swapNodes("swap_tiled_layout", tabs[0]?.tiledSwaps ?? [], tab),
    ...swapNodes("swap_floating_layout", tabs[0]?.floatingSwaps ?? [], (limit, panes) =>
      node("floating_panes", limit, panes.map(floatingPane)),
    ),
  ]);
}
