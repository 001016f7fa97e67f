import { type KdlNode, valuesOf } from "../kdl/nodes.ts";
import { nodeText, type Splicer } from "../kdl/splice.ts";

/** The blocks whose children are settings each by itself. Any other node is replaced whole. */
const MERGED_BLOCKS = ["themes", "plugins", "env", "ui", "ui/pane_frames", "web_client"];
const KEY_BLOCKS = ["keybinds", "girih"];

/** Writes all that `changes` say, keys apart, into the nodes of a config. */
export function editSettings(splicer: Splicer, nodes: readonly KdlNode[], changes: readonly KdlNode[]): void {
  const settings = changes.filter(({ name }) => !KEY_BLOCKS.includes(name));
  merge(splicer, undefined, nodes, settings, "");
}

function merge(
  splicer: Splicer,
  parent: KdlNode | undefined,
  nodes: readonly KdlNode[],
  changes: readonly KdlNode[],
  path: string,
): void {
  // Of two with one name, the first counts at the top of a file and the last inside a block.
  const counting = (among: readonly KdlNode[], name: string): KdlNode | undefined =>
    among.filter((node) => node.name === name).at(parent ? -1 : 0);
  const added: string[] = [];
  for (const name of new Set(changes.map((node) => node.name))) {
    const [old, change] = [counting(nodes, name), counting(changes, name)!];
    if (!old) added.push(nodeText(change));
    else if (MERGED_BLOCKS.includes(path + name) && valuesOf(change).length === 0)
      merge(splicer, old, old.children ?? [], change.children ?? [], `${path}${name}/`);
    else splicer.replace(old, nodeText(change));
  }
  splicer.append(parent, added);
}
