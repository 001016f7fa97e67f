import type { Constraint, SwapLayout } from "../../layout/swap-layouts.ts";
import { integerOf, type KdlNode, kdlError } from "../kdl/index.ts";
import type { SwapLayouts } from "./layout.ts";
import { expand, MAX_PANES, tooManyPanes } from "./pane-tree.ts";
import { checkProperties, unknownName } from "./settings.ts";
import { CONSTRAINT_WORDS, floatingSpecs, TAB_WORDS, type TabReader, tabName } from "./tab-reader.ts";

/** Over all the swap layouts of one file. A slot opens no pane, so there may be more of them. */
const MAX_SLOTS = 20 * MAX_PANES;

function readConstraint(entry: KdlNode): Constraint {
  const given = Object.entries(CONSTRAINT_WORDS).flatMap(([word, kind]): Constraint[] => {
    const limit = entry.props.get(word);
    if (typeof limit?.value === "string") throw kdlError(limit.at, `"${word}" must be a number, without quotes.`);
    const panes = integerOf(limit);
    return panes === undefined || panes < 0 ? [] : [{ kind, panes }];
  });
  if (given.length < 2) return given[0] ?? { kind: "any" };
  throw kdlError(entry.at, 'An entry can have only one of "max_panes", "min_panes" and "exact_panes".');
}

/** Reads the swap layouts among one file's nodes. */
export function readSwaps(nodes: readonly KdlNode[], tabs: TabReader): SwapLayouts {
  let slots = 0;
  const count = (entry: KdlNode, added: number): void => {
    slots += Math.max(1, added);
    if (slots > MAX_SLOTS) throw tooManyPanes(entry, MAX_SLOTS);
  };
  const readAll = <Slots>(kind: string, plain: string, read: (entry: KdlNode) => Slots): SwapLayout<Slots>[] =>
    nodes
      .filter((node) => node.name === kind && node.children)
      .map((node, index) => ({
        // The tab's own layout is the first of the cycle.
        name: tabName(node) ?? `Layout #${index + 2}`,
        entries: node.children!.map((entry) => {
          if (entry.name !== plain && (entry.name === "tab" || !tabs.isTab(entry.name))) {
            throw unknownName(`${kind} entry`, entry.name, entry.at, [plain, ...tabs.templateNames]);
          }
          return { constraint: readConstraint(entry), layout: read(entry) };
        }),
      }));
  return {
    tiled: readAll("swap_tiled_layout", "tab", (entry) => {
      const { tiled } = tabs.tab(entry);
      count(entry, tiled.panes);
      return expand(tiled, { swapping: true });
    }),
    floating: readAll("swap_floating_layout", "floating_panes", (entry) => {
      const isPlain = entry.name === "floating_panes";
      if (isPlain) checkProperties(entry, "floating_panes", TAB_WORDS);
      const panes = isPlain ? tabs.panes.floating(entry) : tabs.tab(entry).floating;
      count(entry, panes.length);
      return floatingSpecs(panes);
    }),
  };
}
