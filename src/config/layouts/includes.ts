// Puts the nodes of included files in the place of the `include` nodes of a layout.

import type { Includer } from "../kdl/include.ts";
import type { KdlDocument, KdlNode } from "../kdl/nodes.ts";

/** A template may be named `include`, but its use has no arguments. */
function isInclude({ name, args }: KdlNode): boolean {
  return name === "include" && args.length > 0;
}

/** A whole layout can be included: what its `layout` node holds is taken. */
function unwrapped(nodes: readonly KdlNode[]): readonly KdlNode[] {
  return nodes.flatMap((node) => (node.name === "layout" ? (node.children ?? []) : [node]));
}

export function spliced(nodes: readonly KdlNode[], includer: Includer): KdlNode[] {
  return nodes.flatMap((node) => {
    // A plugin's settings can have any names.
    if (node.children && node.name !== "plugin") return [{ ...node, children: spliced(node.children, includer) }];
    if (!isInclude(node)) return [node];
    const parts: KdlNode[][] = [];
    includer.include(node, (included) => parts.push(spliced(unwrapped(included), includer)));
    return parts.flat();
  });
}

/** An `include` outside the `layout` node is left for the reader of the layout's config. */
export function withIncludes(document: KdlDocument, includer: Includer): KdlDocument {
  const nodes = document.nodes.flatMap((node) => (node.name === "layout" ? spliced([node], includer) : [node]));
  return { ...document, nodes };
}
