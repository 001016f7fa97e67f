import { defined } from "../kdl/fields.ts";
import { booleanOf, type KdlNode, kdlError, stringOf } from "../kdl/index.ts";
import type { FloatingPaneSpec, TabSpec } from "./layout.ts";
import { cleanLabel } from "./pane-attributes.ts";
import { crowdedOpening, type PaneReader } from "./pane-reader.ts";
import { type PaneSettings, paneSpecOf } from "./pane-settings.ts";
import {
  CHILDREN_SLOT,
  closeChildrenSlot,
  expand,
  fillChildrenSlot,
  MAX_PANES,
  type PaneTree,
  PLAIN,
  tooManyPanes,
  treeOf,
} from "./pane-tree.ts";
import { axisSetting, checkProperties, joinPaths, pathSetting, peek, unknownName } from "./settings.ts";
import { templateName } from "./template-names.ts";

export const CONSTRAINT_WORDS = { max_panes: "max", min_panes: "min", exact_panes: "exact" } as const;

export const TAB_WORDS = [
  ...["name", "focus", "cwd", "split_direction", "hide_floating_panes", "floating_panes", "children"],
  ...Object.keys(CONSTRAINT_WORDS),
];

/** A tab or a tab template, with the templates that it uses applied. */
export interface TabTree {
  tiled: PaneTree;
  floating: readonly PaneSettings[];
  cwd?: string;
  hideFloating?: boolean;
}

export function panesIn(tab: TabTree): number {
  return tab.tiled.panes + tab.floating.length;
}

export function floatingSpecs(panes: readonly PaneSettings[], cwd?: string): FloatingPaneSpec[] {
  return panes.map((pane) => ({ ...paneSpecOf(pane, joinPaths(cwd, pane.cwd)), geometry: pane.geometry }));
}

export function tabSpecOf({ tiled, floating, cwd, hideFloating }: TabTree): TabSpec {
  return defined({
    hideFloating: hideFloating || undefined,
    tiled: expand(tiled, { cwd }),
    floating: floatingSpecs(floating, cwd),
  });
}

// Zellij passes over a tab's name, focus or hide_floating_panes of the wrong type, so files that have one are in use.
export function tabName(node: KdlNode): string | undefined {
  return cleanLabel(stringOf(peek(node, "name")) ?? "") || undefined;
}

export function tabSwitch(node: KdlNode, name: "focus" | "hide_floating_panes"): boolean | undefined {
  return booleanOf(peek(node, name));
}

/** Reads `tab` nodes and the uses of tab templates. */
export class TabReader {
  private readonly templates = new Map<string, TabTree>();
  defaultTemplate: TabTree | undefined;
  newTemplate: TabTree | undefined;

  constructor(readonly panes: PaneReader) {}

  get templateNames(): string[] {
    return [...this.templates.keys()];
  }

  isTab(name: string): boolean {
    return name === "tab" || this.templates.has(name);
  }

  /** Reads the templates of both kinds among one file's nodes. */
  define(nodes: readonly KdlNode[]): void {
    this.panes.define(nodes);
    for (const node of nodes) {
      if (node.name === "default_tab_template") this.defaultTemplate = this.ownTree(node, true);
      if (node.name === "new_tab_template") this.newTemplate = this.ownTree(node, false);
      if (node.name !== "tab_template") continue;
      const name = templateName(node, (wanted) => this.isTab(wanted) || this.panes.isPane(wanted));
      this.templates.set(name, this.ownTree(node, true));
    }
  }

  tab(node: KdlNode): TabTree {
    const template = node.name === "tab" ? this.defaultTemplate : this.templates.get(node.name);
    if (!template) return this.ownTree(node, false);
    const own = this.block(node, false);
    const tiled = node.children
      ? fillChildrenSlot(node, template.tiled, own.tiled)
      : closeChildrenSlot(node, template.tiled);
    return limited(node, { ...template, ...own, tiled, floating: [...template.floating, ...own.floating] });
  }

  private ownTree(node: KdlNode, isTemplate: boolean): TabTree {
    checkProperties(node, "tab", TAB_WORDS);
    return limited(node, this.block(node, isTemplate));
  }

  private block(node: KdlNode, isTemplate: boolean): TabTree {
    const { children = [] } = node;
    const opening = children.findLast((child) => child.name === "children");
    const tiled: PaneTree[] = [];
    const floating: PaneSettings[][] = [];
    for (const child of children) {
      if (this.panes.isPane(child.name)) tiled.push(this.panes.tiled(child));
      else if (child.name === "floating_panes") floating.push(this.panes.floating(child));
      else if (child.name !== "children" || !isTemplate) throw this.misplaced(child);
      else if (child.args.length > 0 || child.props.size > 0 || child.children?.length) throw crowdedOpening(child);
      else if (child === opening) tiled.push(CHILDREN_SLOT);
    }
    return defined({
      tiled: treeOf(node, { ...PLAIN, split: axisSetting(node) }, tiled),
      floating: floating.flat(),
      cwd: pathSetting(node, "cwd"),
      hideFloating: tabSwitch(node, "hide_floating_panes"),
    });
  }

  private misplaced({ name, at }: KdlNode): Error {
    if (name === "children") {
      return kdlError(at, '"children" cannot stand directly in a tab.', "Use it in a template, or inside a pane.");
    }
    if (TAB_WORDS.includes(name)) {
      return kdlError(at, `"${name}" belongs on the tab's own line, not in its block.`, `Write tab ${name}=... { }.`);
    }
    return unknownName("pane template", name, at, ["pane", "floating_panes", ...this.panes.templateNames]);
  }
}

export function limited(node: KdlNode, tab: TabTree): TabTree {
  if (panesIn(tab) > MAX_PANES) throw tooManyPanes(node);
  return tab;
}
