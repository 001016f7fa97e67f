// The stored forms of geometry and layouts. See index.ts for the rules.

import {
  byField,
  byTag,
  dictionary,
  type Fields,
  flag,
  integer,
  lazy,
  list,
  number,
  oneOf,
  optional,
  record,
  type Shape,
  text,
} from "../../../base/shape.ts";
import type { Conversation } from "../../../config/agents/conversation.ts";
import type {
  FloatingPaneSpec,
  OfferedLine,
  PaneSpec,
  Program,
  SwapLayouts,
  TabSpec,
} from "../../../config/layouts/layout.ts";
import { ATTRIBUTE_NAMES, PANE_ATTRIBUTES, type PaneAttributes } from "../../../config/layouts/pane-attributes.ts";
import type { FloatingGeometry } from "../../../layout/floating.ts";
import type { Point, Rect, Size } from "../../../layout/rect.ts";
import type { Constraint, SwapEntry, SwapLayout } from "../../../layout/swap-layouts.ts";
import type { Axis, Extent, Template } from "../../../layout/template.ts";
import type { Split, Tile, Tiling } from "../../../layout/tiling.ts";

export const POINT: Fields<Point> = { x: number, y: number };
const SIZE: Fields<Size> = { columns: integer, rows: integer };

export const size: Shape<Size> = record<Size>(SIZE);
export const rect: Shape<Rect> = record<Rect>({ ...POINT, ...SIZE });

const axis = oneOf<Axis>("rows", "columns");
const extent = byField<Extent>({ cells: record({ cells: number }), percent: record({ percent: number }) });

export const tiling: Shape<Tiling> = byField<Tiling>({
  panes: record<Tile>({ panes: list(text), open: text, columns: extent, rows: extent }),
  split: record<Split>({ split: axis, children: list(lazy(() => tiling)) }),
});

export const program: Shape<Program> = byTag<Program, "kind">("kind", {
  shell: {},
  command: { argv: list(text), closeOnExit: optional(flag) },
  edit: { file: text, line: optional(integer), temporary: optional(flag) },
  plugin: { url: text, configuration: dictionary(text), mayExec: optional(oneOf(true)) },
});

export const attributes: Shape<PaneAttributes> = record(
  Object.fromEntries(
    ATTRIBUTE_NAMES.map((name) => [name, optional<unknown>(PANE_ATTRIBUTES[name].type === "boolean" ? flag : text)]),
  ) as Fields<PaneAttributes>,
);

export const offeredLine: Shape<OfferedLine> = record<OfferedLine>({
  text,
  shell: optional(text),
  isSure: optional(flag),
  isPlain: optional(flag),
  stage: oneOf("run", "type", "typed"),
});

export const conversation: Shape<Conversation> = record<Conversation>({
  agent: text,
  id: optional(text),
  file: optional(text),
  folder: optional(text),
  isEmpty: optional(flag),
  job: optional(integer),
  startedAt: optional(integer),
  isAlias: optional(flag),
  runsOnce: optional(flag),
  wasQuit: optional(flag),
  isResuming: optional(flag),
});

const PANE_SPEC: Fields<PaneSpec> = {
  program,
  attributes,
  cwd: optional(text),
  env: optional(dictionary(text)),
  focus: optional(flag),
  suspended: optional(flag),
  contents: optional(text),
  offer: optional(offeredLine),
  conversation: optional(conversation),
  unconfirmed: optional(flag),
};

export const geometry: Shape<FloatingGeometry> = record<FloatingGeometry>({
  x: optional(extent),
  y: optional(extent),
  width: optional(extent),
  height: optional(extent),
});

const floatingSpec = record<FloatingPaneSpec>({
  ...PANE_SPEC,
  geometry,
});

type Node<Field extends string> = Extract<Template<PaneSpec>, Record<Field, unknown>>;

const templates = list(lazy(() => template));
const template: Shape<Template<PaneSpec>> = byField<Template<PaneSpec>>({
  pane: record<Node<"pane">>({ size: optional(extent), pane: record<PaneSpec>(PANE_SPEC), expanded: optional(flag) }),
  children: record<Node<"children">>({ size: optional(extent), split: axis, children: templates }),
  stack: record<Node<"stack">>({ size: optional(extent), stack: templates }),
  rest: record<Node<"rest">>({
    size: optional(extent),
    rest: oneOf(true),
    stacked: optional(flag),
    split: optional(axis),
  }),
});

export const tabSpec: Shape<TabSpec> = record<TabSpec>({
  name: optional(text),
  focus: optional(flag),
  hideFloating: optional(flag),
  tiled: template,
  floating: list(floatingSpec),
});

const constraint = byTag<Constraint, "kind">("kind", {
  max: { panes: integer },
  min: { panes: integer },
  exact: { panes: integer },
  any: {},
});

function swapLayoutsOf<Layout>(layout: Shape<Layout>): Shape<SwapLayout<Layout>[]> {
  const entries = list(record<SwapEntry<Layout>>({ constraint, layout }));
  return list(record<SwapLayout<Layout>>({ name: text, entries }));
}

export const swapLayouts: Shape<SwapLayouts> = record<SwapLayouts>({
  tiled: swapLayoutsOf(template),
  floating: swapLayoutsOf(list(floatingSpec)),
});
