import { keyName, parseKey } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { childNamed, type KdlNode, type KdlValue } from "../kdl/nodes.ts";
import { blockLines, nodeText, type Splicer } from "../kdl/splice.ts";
import { quoteKdl } from "../kdl/strings.ts";
import type { KeyChange } from "../keys/key-changes.ts";
import { blockHead, MODES, type Mode, modeNamed, ZELLIJ_MODES } from "../keys/modes.ts";

/** The actions of a binding, as they stand between its braces. */
export interface BindingText {
  text: string;
  /** Zellij would refuse it, so it belongs in the `girih` block. */
  own: boolean;
}

export type WriteBinding = (actions: readonly ActionCall[]) => BindingText;

/** From weakest to strongest: one shared block for several modes, each mode's block, and that in the `girih` block. */
export const KEY_PLACES = ["shared", "mode", "girih"] as const;

const COMMENT = /\/[/*-]/;

export function keybindsOf(nodes: readonly KdlNode[], own: boolean): KdlNode | undefined {
  const top = nodes.find(({ name }) => name === (own ? "girih" : "keybinds"));
  return own && top ? childNamed(top, "keybinds") : top;
}

function modesOf({ name, args }: KdlNode, own: boolean): readonly Mode[] {
  const all = own ? MODES : ZELLIJ_MODES;
  if (name === "unbind") return all;
  if (!name.startsWith("shared")) return [modeNamed(name)!];
  const named = args.map(({ value }) => modeNamed(String(value)));
  return all.filter((mode) => named.includes(mode) === (name === "shared_among"));
}

/** Takes keys out of the lines that would say nothing any more once `changes` are made. */
export function removeOutdatedKeys(splicer: Splicer, nodes: readonly KdlNode[], changes: readonly KeyChange[]): void {
  const changed = new Set(changes.map(({ mode, key }) => `${mode} ${key}`));
  for (const own of [false, true]) {
    for (const block of keybindsOf(nodes, own)?.children ?? []) {
      if (block.name === "mode") continue;
      const modes = modesOf(block, own);
      const isOutdated = ({ value }: KdlValue): boolean => {
        const key = parseKey(String(value));
        return key !== undefined && modes.every((mode) => changed.has(`${mode} ${keyName(key)}`));
      };
      const goes = ({ args }: KdlNode): boolean => args.length > 0 && args.every(isOutdated);
      const lines = block.name === "unbind" ? [block] : (block.children ?? []);
      if (lines.length > 0 && lines.every(goes) && block.props.size === 0 && !COMMENT.test(nodeText(block))) {
        splicer.remove(block);
        continue;
      }
      for (const line of lines) {
        if (goes(line)) splicer.remove(line);
        else for (const value of line.args.filter(isOutdated)) splicer.removeValue(value);
      }
    }
  }
}

/** Adds a line for each change, at the end of a block for the same modes if there is one. */
export function addKeys(
  splicer: Splicer,
  nodes: readonly KdlNode[],
  changes: readonly KeyChange[],
  place: (typeof KEY_PLACES)[number],
  write: WriteBinding,
): void {
  const lines = changes.map(({ mode, key, actions }) => {
    const binding = actions && write(actions);
    const text = binding ? `bind ${quoteKdl(key)} { ${binding.text} }` : `unbind ${quoteKdl(key)}`;
    return { mode, text, own: place === "girih" || mode === "copy" || binding?.own === true };
  });
  for (const [own, some] of Map.groupBy(lines, (line) => line.own)) {
    const byHead = new Map<string, string[]>();
    for (const same of Map.groupBy(some, ({ mode, text }) => (place === "shared" ? text : mode + text)).values()) {
      const modes = (own ? MODES : ZELLIJ_MODES).filter((mode) => same.some((line) => line.mode === mode));
      byHead.getOrInsert(blockHead(modes, own), []).push(same[0]!.text);
    }
    addBlocks(splicer, nodes, own, byHead);
  }
}

function addBlocks(splicer: Splicer, nodes: readonly KdlNode[], own: boolean, byHead: Map<string, string[]>): void {
  const keybinds = keybindsOf(nodes, own);
  const added = [...byHead].flatMap(([head, lines]) => {
    const block = keybinds?.children?.findLast(
      (each) => each.name !== "unbind" && each.name !== "mode" && blockHead(modesOf(each, own), own) === head,
    );
    if (block) splicer.append(block, lines);
    return block ? [] : blockLines(head, lines);
  });
  const girih = own ? nodes.find(({ name }) => name === "girih") : undefined;
  if (keybinds) splicer.append(keybinds, added);
  else if (own && !girih) splicer.append(undefined, blockLines("girih", blockLines("keybinds", added)));
  else splicer.append(girih, blockLines("keybinds", added));
}
