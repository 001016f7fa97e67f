// Turns a layout file's tree into a tiling.

import { shareAbove, sum, TOLERANCE } from "./shares.ts";
import { type Axis, type Extent, leavesOf, slotsOf, type Template } from "./template.ts";
import { join, type Tiling } from "./tiling.ts";

type Sizes = readonly (Extent | undefined)[];

/** What a node has on each axis, for its children to inherit or share. */
export type Room = Record<Axis, Extent>;

export const WHOLE_TAB: Room = { rows: { percent: 100 }, columns: { percent: 100 } };

/** If the percentages would leave some pane with nothing, all of them are dropped. A `rest` is left out. */
export function tilingFrom(template: Template<string>): Tiling {
  return build(template, WHOLE_TAB, true) ?? build(template, WHOLE_TAB, false)!;
}

function build(template: Template<string>, room: Room, keepPercentages: boolean): Tiling | undefined {
  if (!("children" in template)) return tileFrom(template, room);
  const axis = template.split;
  const children = template.children.filter((child) => leavesOf(child).length > 0);
  const sizes = children.map(({ size }) => (size && ("cells" in size || keepPercentages) ? size : undefined));
  const parent = room[axis];
  const extents = "cells" in parent ? shareCells(parent.cells, sizes) : sharePercent(parent.percent, sizes);
  if (!extents) return undefined;
  const parts = children.map((child, index) => build(child, { ...room, [axis]: extents[index] }, keepPercentages));
  return parts.every((part) => part !== undefined) ? join(axis, parts) : undefined;
}

function tileFrom(template: Template<string>, room: Room): Tiling {
  const members = slotsOf(template).filter((slot) => "pane" in slot);
  const open = members.find((member) => member.expanded) ?? members.at(-1);
  return open ? { panes: members.map((member) => member.pane), open: open.pane, ...room } : join("rows", []);
}

/** The percentage each flexible child asks for, those without a size sharing what is left. 0 for a fixed child. */
function askedPercentages(parent: number, sizes: Sizes): number[] {
  const stated = sizes.map((size) => (size && "percent" in size ? size.percent : 0));
  const share = (parent - sum(stated)) / sizes.filter((size) => !size).length;
  return sizes.map((size, index) => (size ? stated[index]! : share));
}

function sharePercent(parent: number, sizes: Sizes): Extent[] | undefined {
  const percents = askedPercentages(parent, sizes);
  const flexible = [...sizes.keys()].filter((index) => !(sizes[index] && "cells" in sizes[index]));
  if (flexible.some((index) => percents[index]! <= (sizes[index] ? 0 : parent * TOLERANCE))) return undefined;
  const last = flexible.at(-1);
  if (last !== undefined) {
    const excess = sum(percents) - parent;
    if (percents[last]! - excess <= parent * TOLERANCE) return undefined;
    // As in Zellij, the last pane takes up a shortfall but an earlier one pays for an excess.
    const payer = flexible.findLast((index) => excess > 0 && index !== last && percents[index]! > excess + TOLERANCE);
    percents[payer ?? last]! -= excess;
  }
  return sizes.map((size, index) => (size && "cells" in size ? size : { percent: percents[index]! }));
}

/** Inside a fixed container everything is fixed: flexible children share the cells that the others leave. */
function shareCells(parent: number, sizes: Sizes): Extent[] | undefined {
  const extents = sharePercent(100, sizes);
  if (!extents) return undefined;
  const minimums = extents.map((extent) => ("cells" in extent ? extent.cells : 1));
  const left = parent - sum(extents.map((extent) => ("cells" in extent ? extent.cells : 0)));
  const wants = extents.map((extent) => ("cells" in extent ? 0 : (left * extent.percent) / 100));
  const roomToShare = parent > sum(minimums) && wants.some((want) => want > 0);
  return (roomToShare ? shareAbove(parent, minimums, wants) : minimums).map((cells) => ({ cells }));
}
