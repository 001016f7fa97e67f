import { failed } from "../../base/errors.ts";
import type { KdlNode } from "../kdl/nodes.ts";
import { parseKdl } from "../kdl/parse.ts";
import { Splicer } from "../kdl/splice.ts";
import { keyChanges } from "../keys/key-changes.ts";
import { buildKeymap, type KeyEdit } from "../keys/keybinds.ts";
import type { Keymap } from "../keys/keymap.ts";
import type { ConfigLayer } from "../layer.ts";
import { addKeys, KEY_PLACES, removeOutdatedKeys, type WriteBinding } from "./keys.ts";
import { editSettings } from "./settings.ts";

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
    return buildKeymap(layer.options?.keybind_preset ?? "default", [...(layer.keyEdits ?? []), ...edits]);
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
