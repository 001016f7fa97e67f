// Cuts a config at its `include` nodes. Within a section the first of a setting counts, and a later section overrides it.

import type { Includer } from "./kdl/include.ts";
import type { KdlNode } from "./kdl/nodes.ts";

function isInclude({ name }: KdlNode): boolean {
  return name === "include";
}

/** An `include` in the girih block counts as standing just before that block. */
function hoisted(node: KdlNode): KdlNode[] {
  if (node.name !== "girih" || !node.children?.some(isInclude)) return [node];
  return [...node.children.filter(isInclude), { ...node, children: node.children.filter((each) => !isInclude(each)) }];
}

/** The top-level nodes of a config and of all that it includes, weakest section first. */
export function sectionsOf(nodes: readonly KdlNode[], includer: Includer): KdlNode[][] {
  const sections: KdlNode[][] = [[]];
  for (const node of nodes.flatMap(hoisted)) {
    if (!isInclude(node)) sections.at(-1)!.push(node);
    else includer.include(node, (included) => sections.push(...sectionsOf(included, includer), []));
  }
  return sections;
}
