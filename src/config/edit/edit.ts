import { failed } from "../../base/errors.ts";
import { type KdlNode, valuesOf } from "../kdl/nodes.ts";
import { parseKdl } from "../kdl/parse.ts";
import { nodeText, Splicer } from "../kdl/splice.ts";
import { keyChanges } from "../keys/key-changes.ts";
import { buildKeymap, type KeyEdit } from "../keys/keybinds.ts";
import type { Keymap } from "../keys/keymap.ts";
import type { ConfigLayer } from "../layer.ts";
import { addKeys, KEY_PLACES, removeOutdatedKeys, type WriteBinding } from "./keys.ts";

/** The blocks whose children are settings each by itself. Any other node is replaced whole. */
const MERGED_BLOCKS = ["themes", "plugins", "env", "ui", "ui/pane_frames", "web_client"];
const KEY_BLOCKS = ["keybinds", "girih"];

export interface ConfigEdit {
  /** What messages call the text. */
  fileName: string;
  /** Settings, as in a config file. Their key blocks are passed over. */
  settings: readonly KdlNode[];
  keyEdits: readonly KeyEdit[];
  read(nodes: readonly KdlNode[]): ConfigLayer;
  write: WriteBinding;
}

const BYTE_ORDER_MARK = "\ufeff";

/**
 * A config's text with an edit in it. Only the lines concerned change. Each step is read back, so the result is
 * known to load and to have the keys that were asked for.
 */
export function editConfig(original: string, { fileName, settings, keyEdits, read, write }: ConfigEdit): string {
  let document = parseKdl(original, fileName);
  const step = (edit: (splicer: Splicer, nodes: readonly KdlNode[]) => void): void => {
    const { text } = document.at.source;
    const splicer = new Splicer(text);
    edit(splicer, document.nodes);
    if (splicer.result() !== text) document = parseKdl(splicer.result(), fileName);
  };
  const keysWith = (edits: readonly KeyEdit[]): Keymap => {
    const layer = read(document.nodes);
    return buildKeymap(layer.options ?? {}, [...(layer.keyEdits ?? []), ...edits]);
  };

  step((splicer, nodes) => editSettings(splicer, nodes, settings));
  const wanted = keysWith(keyEdits);
  let left = keyChanges(keysWith([]), wanted);
  for (const place of [undefined, ...KEY_PLACES]) {
    if (left.length === 0) break;
    step((splicer, nodes) =>
      place ? addKeys(splicer, nodes, left, place, write) : removeOutdatedKeys(splicer, nodes, left),
    );
    left = keyChanges(keysWith([]), wanted);
  }
  if (left[0])
    throw failed(`The key ${left[0].key} cannot be saved in ${fileName}.`, "Does its girih block unbind it?");

  const { text } = document.at.source;
  const mark = original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  return mark + (original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

/** Writes all that `changes` say, keys apart, into the nodes of a config. */
function editSettings(splicer: Splicer, nodes: readonly KdlNode[], changes: readonly KdlNode[]): void {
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
