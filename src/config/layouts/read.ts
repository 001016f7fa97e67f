import { nearest } from "../../base/nearest.ts";
import type { Constraint, SwapLayout } from "../../layout/swap-layouts.ts";
import { defined } from "../kdl/fields.ts";
import { integerOf, type KdlDocument, type KdlNode, kdlError } from "../kdl/index.ts";
import type { Layout, SwapLayouts, TabSpec } from "./layout.ts";
import { PaneReader } from "./pane-reader.ts";
import type { ContentsReader } from "./pane-settings.ts";
import { expand, MAX_PANES, PLAIN, SHELL_TREE, tooManyPanes, treeOf } from "./pane-tree.ts";
import { axisSetting, checkProperties, pathSetting, peek, unknownName } from "./settings.ts";
import {
  CONSTRAINT_WORDS,
  floatingSpecs,
  limited,
  panesIn,
  TAB_WORDS,
  TabReader,
  type TabTree,
  tabName,
  tabSpecOf,
  tabSwitch,
} from "./tab-reader.ts";
import { RESERVED_WORDS } from "./template-names.ts";

/** Over all the swap layouts of one file. A slot opens no pane, so there may be more of them. */
const MAX_SLOTS = 20 * MAX_PANES;

const SWAP_FILE_WORDS = ["pane_template", "tab_template", "swap_tiled_layout", "swap_floating_layout"];
const SINGLE_TAB_TYPES = { name: "string", split_direction: "string", hide_floating_panes: "boolean" };
const BARE_TAB: TabTree = { tiled: SHELL_TREE, floating: [] };

export interface LayoutFiles {
  document: KdlDocument;
  /** The swap file beside it. */
  swapDocument?: KdlDocument;
  readContents?: ContentsReader;
  /** Over all its tabs. A session can grow larger than a layout file may be. */
  maxPanes?: number;
}

type Tabs = Pick<Layout, "tabs" | "newTab">;

export function readLayout(files: LayoutFiles): Layout {
  const { document, swapDocument, readContents = () => undefined, maxPanes = MAX_PANES } = files;
  const root = rootOf(document);
  const { children = [] } = root;
  const reader = new TabReader(new PaneReader(readContents));
  reader.define(children);
  const tabNodes = tabsAmong(children, reader);
  const tabs = tabNodes.length > 0 ? readTabs(root, tabNodes, reader, maxPanes) : readSingleTab(root, reader);
  const own = readSwaps(children, reader);
  const beside = readSwapFile(swapDocument?.nodes ?? [], reader);
  const config = document.nodes.filter((node) => node !== root);
  return defined({
    ...tabs,
    swaps: { tiled: [...own.tiled, ...beside.tiled], floating: [...own.floating, ...beside.floating] },
    cwd: pathSetting(root, "cwd") || undefined,
    config: config.length > 0 ? config : undefined,
  });
}

function rootOf({ nodes, at }: KdlDocument): KdlNode {
  const [root, second] = nodes.filter((node) => node.name === "layout");
  if (!root) {
    const slip = nodes.find((node) => nearest(node.name, ["layout"]));
    const hint = slip ? 'Did you mean "layout"?' : "Put the panes or tabs inside layout { ... }.";
    throw kdlError(slip?.at ?? at, 'There is no "layout" node.', hint);
  }
  if (second) throw kdlError(second.at, 'A file can have only one "layout" node.');
  const stray = nodes.find((node) => node !== root && RESERVED_WORDS.includes(node.name));
  if (stray) throw kdlError(stray.at, `"${stray.name}" belongs inside the "layout" node.`);
  return root;
}

/** Checks the children of `layout` on the way. */
function tabsAmong(children: readonly KdlNode[], reader: TabReader): KdlNode[] {
  const tabs: KdlNode[] = [];
  let hasPanes = false;
  for (const child of children) {
    const { name, at } = child;
    if (reader.isTab(name)) tabs.push(child);
    else if (reader.panes.isPane(name)) hasPanes = true;
    else if (name === "floating_panes") hasPanes ||= tabs.length > 0 || Boolean(child.children?.length);
    else if (!RESERVED_WORDS.includes(name)) {
      const known = [...RESERVED_WORDS, "floating_panes", ...reader.templateNames, ...reader.panes.templateNames];
      throw unknownName("layout node", name, at, known);
    }
    if (hasPanes && tabs.length > 0) {
      throw kdlError(at, "A layout can hold tabs or panes, but not both.", "Move the panes into a tab.");
    }
  }
  return tabs;
}

function readTabs(root: KdlNode, nodes: readonly KdlNode[], reader: TabReader, maxPanes: number): Tabs {
  for (const [word, type] of Object.entries(SINGLE_TAB_TYPES)) {
    const given = peek(root, word);
    if (!given || typeof given.value !== type) continue;
    throw kdlError(given.at, `A layout that has tabs cannot have "${word}".`, "Put it on a tab.");
  }
  const [focused, second] = nodes.filter((node) => tabSwitch(node, "focus"));
  if (second) throw kdlError(second.at, "Only one tab can have the focus.");
  let panes = 0;
  const tabs = nodes.map((node): TabSpec => {
    const tab = reader.tab(node);
    panes += panesIn(tab);
    if (panes > maxPanes) throw tooManyPanes(node, maxPanes);
    return defined({ name: tabName(node), focus: node === focused || undefined, ...tabSpecOf(tab) });
  });
  return { tabs, newTab: tabSpecOf(reader.newTemplate ?? reader.defaultTemplate ?? BARE_TAB) };
}

function readSingleTab(root: KdlNode, { panes, defaultTemplate, newTemplate }: TabReader): Tabs {
  const { children = [] } = root;
  const tiled = children.filter((child) => panes.isPane(child.name)).map((child) => panes.tiled(child));
  const floating = children
    .filter((child) => child.name === "floating_panes")
    .flatMap((block) => panes.floating(block));
  const own = treeOf(root, { ...PLAIN, split: axisSetting(root) }, tiled);
  const base = tiled.length > 0 ? { tiled: own, floating: [] } : (newTemplate ?? defaultTemplate ?? BARE_TAB);
  const first = limited(root, {
    ...base,
    ...defined({ hideFloating: tabSwitch(root, "hide_floating_panes") }),
    floating: [...base.floating, ...floating],
  });
  const later = tiled.length > 0 ? (defaultTemplate ?? newTemplate) : (newTemplate ?? defaultTemplate);
  return { tabs: [defined({ name: tabName(root), ...tabSpecOf(first) })], newTab: tabSpecOf(later ?? first) };
}

function readSwapFile(nodes: readonly KdlNode[], reader: TabReader): SwapLayouts {
  const stray = nodes.find(({ name }) => RESERVED_WORDS.includes(name) && !SWAP_FILE_WORDS.includes(name));
  if (stray) {
    const hint = "It holds only swap layouts and named templates, with no layout node around them.";
    throw kdlError(stray.at, `A swap file cannot have "${stray.name}" at its top level.`, hint);
  }
  reader.define(nodes);
  return readSwaps(nodes, reader);
}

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
function readSwaps(nodes: readonly KdlNode[], tabs: TabReader): SwapLayouts {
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
