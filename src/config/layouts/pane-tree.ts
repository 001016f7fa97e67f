import type { Axis, Extent, Template } from "../../layout/template.ts";
import { defined } from "../kdl/fields.ts";
import { type KdlNode, kdlError } from "../kdl/index.ts";
import type { PaneSpec } from "./layout.ts";
import { NO_SETTINGS, type PaneSettings, paneSpecOf } from "./pane-settings.ts";
import { joinPaths } from "./settings.ts";

export const MAX_PANES = 1000;
export const MAX_NESTING = 100;

export interface Shape {
  settings: PaneSettings;
  split: Axis;
  size?: Extent;
  stacked?: boolean;
  expanded?: boolean;
}

/**
 * Tiled panes with their templates applied. The uses of a template share its nodes and each node knows its totals, so
 * a file that would expand to millions of panes is refused without being expanded.
 */
export interface PaneTree extends Shape {
  children: readonly PaneTree[];
  panes: number;
  depth: number;
  /** How many `children` nodes it holds. */
  childrenSlots: number;
}

export const PLAIN: Shape = { settings: NO_SETTINGS, split: "rows" };
export const SHELL_TREE: PaneTree = { ...PLAIN, children: [], panes: 1, depth: 0, childrenSlots: 0 };

/** The `children` node of a template, which is compared by identity. */
export const CHILDREN_SLOT: PaneTree = { ...SHELL_TREE, childrenSlots: 1 };

export function tooManyPanes(node: KdlNode, limit = MAX_PANES): Error {
  return kdlError(node.at, `The layout expands to more than ${limit} panes.`);
}

export function tooDeep(node: KdlNode): Error {
  return kdlError(node.at, `Panes and templates are nested more than ${MAX_NESTING} deep.`);
}

/** `node` is blamed if the result is too large. */
export function treeOf(node: KdlNode, shape: Shape, children: readonly PaneTree[]): PaneTree {
  const tree = { ...shape, children, panes: children.length === 0 ? 1 : 0, depth: 0, childrenSlots: 0 };
  for (const child of children) {
    tree.panes += child.panes;
    tree.childrenSlots += child.childrenSlots;
    tree.depth = Math.max(tree.depth, child.depth + 1);
  }
  if (tree.panes > MAX_PANES) throw tooManyPanes(node);
  if (tree.depth > MAX_NESTING) throw tooDeep(node);
  return tree;
}

/** Puts the panes that `use` passes at its template's `children`. */
export function fillChildrenSlot(use: KdlNode, template: PaneTree, filling: PaneTree): PaneTree {
  if (template.childrenSlots !== 1) {
    throw kdlError(
      use.at,
      `The template of this "${use.name}" has ${template.childrenSlots} "children" nodes, and needs exactly one.`,
      '"children" marks where the panes in this block go.',
    );
  }
  if (template === CHILDREN_SLOT) return filling;
  const children = template.children.map((child) =>
    child.childrenSlots > 0 ? fillChildrenSlot(use, child, filling) : child,
  );
  return treeOf(use, template, children);
}

/** For a use that passes no panes. A `children` nested deeper stays open, for a swap layout's surplus panes. */
export function closeChildrenSlot(use: KdlNode, template: PaneTree): PaneTree {
  const children = template.children.map((child) => (child === CHILDREN_SLOT ? SHELL_TREE : child));
  return treeOf(use, template, children);
}

export interface Expansion {
  /** The tab's directory. */
  cwd?: string;
  /** In a swap layout an open `children` takes the surplus panes. Elsewhere it is a shell. */
  swapping?: boolean;
}

/** Containers that make no difference are left out. */
export function expand(tree: PaneTree, how: Expansion): Template<PaneSpec> {
  const { size, split, children } = tree;
  const onlyOpening = children.length === 1 && children[0] === CHILDREN_SLOT;
  if (how.swapping && tree === CHILDREN_SLOT) return { rest: true };
  if (how.swapping && onlyOpening)
    return defined({ size, rest: true, ...(tree.stacked ? { stacked: true } : { split }) });
  if (children.length === 0 || onlyOpening) return defined({ size, pane: specOf(tree, how) });
  if (tree.stacked) return defined({ size, stack: expandStack(tree, how) });
  const parts = children.map((child) => expand(child, how));
  // As in Zellij, an only child fills its container, whatever size it asks for. A bar keeps its size.
  const [only, ...others] = parts as [Template<PaneSpec>, ...Template<PaneSpec>[]];
  const isBar = only.size && "pane" in only && only.pane.program.kind === "plugin";
  return defined(others.length === 0 && !isBar ? { ...only, size } : { size, split, children: parts });
}

function specOf({ settings }: PaneTree, { cwd }: Expansion): PaneSpec {
  return paneSpecOf(settings, joinPaths(cwd, settings.cwd));
}

function expandStack(stack: PaneTree, how: Expansion): Template<PaneSpec>[] {
  const members = membersOf(stack);
  const focused = members.findLastIndex((member) => member.settings.focus);
  const open = focused >= 0 ? focused : members.findIndex((member) => member.expanded);
  return members.map((member, index) => {
    if (how.swapping && member === CHILDREN_SLOT) return { rest: true };
    return defined({ pane: specOf(member, how), expanded: index === open || undefined });
  });
}

/** Templates can bring containers into a stack, where only their panes count. */
function membersOf(tree: PaneTree): PaneTree[] {
  return tree.children.length === 0 ? [tree] : tree.children.flatMap(membersOf);
}
