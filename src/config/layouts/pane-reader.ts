import { defined } from "../kdl/fields.ts";
import { type KdlNode, kdlError } from "../kdl/index.ts";
import { ATTRIBUTE_NAMES, PANE_ATTRIBUTES, type Placement } from "./pane-attributes.ts";
import {
  type ContentsReader,
  checkPaneLine,
  GEOMETRY_WORDS,
  overrideSettings,
  type PaneSettings,
  PROGRAM_WORDS,
  paneWords,
  readPaneSettings,
  refuseCommandSettings,
  refuseOnContainer,
  TILING_WORDS,
} from "./pane-settings.ts";
import {
  CHILDREN_SLOT,
  closeChildrenSlot,
  fillChildrenSlot,
  MAX_NESTING,
  type PaneTree,
  PLAIN,
  type Shape,
  tooDeep,
  tooManyPanes,
  treeOf,
} from "./pane-tree.ts";
import { axisSetting, booleanSetting, peek, readExtent, setting, unknownName } from "./settings.ts";
import { templateName } from "./template-names.ts";

/** Bounds the work of reading: a block can only add up its panes after each use in it has been applied. */
const MAX_PANES_FROM_TEMPLATES = 500_000;

interface PaneTemplate {
  /** The one kind of pane that its settings suit, if they do not suit both. */
  only: Placement | undefined;
  tree: PaneTree;
}

function leafOnlyAttributes(): string[] {
  return ATTRIBUTE_NAMES.filter((name) => PANE_ATTRIBUTES[name].leafOnly);
}

/** Reads `pane` nodes and the uses of pane templates. */
export class PaneReader {
  private readonly definitions = new Map<string, KdlNode>();
  private readonly templates = new Map<string, PaneTemplate>();
  /** The templates being read, each of which uses the next. */
  private readonly pending: string[] = [];
  private nesting = 0;
  private panesFromTemplates = 0;

  constructor(private readonly readContents: ContentsReader) {}

  get templateNames(): string[] {
    return [...this.definitions.keys()];
  }

  isPane(name: string): boolean {
    return name === "pane" || this.definitions.has(name);
  }

  /** Reads the templates among one file's nodes, used or not. They replace an earlier file's of the same name. */
  define(nodes: readonly KdlNode[]): void {
    const names = new Set<string>();
    for (const node of nodes.filter(({ name }) => name === "pane_template")) {
      const name = templateName(node, (wanted) => names.has(wanted));
      names.add(name);
      this.definitions.set(name, node);
      this.templates.delete(name);
    }
    for (const name of names) this.template(name, this.definitions.get(name)!);
  }

  tiled(node: KdlNode, inStack = false): PaneTree {
    if (++this.nesting > MAX_NESTING) throw tooDeep(node);
    const tree = node.name === "pane" ? this.tiledPane(node, inStack) : this.tiledUse(node);
    this.nesting--;
    return tree;
  }

  /** The panes in a `floating_panes` block. */
  floating(block: KdlNode): PaneSettings[] {
    return (block.children ?? []).map((node) => {
      if (node.name === "pane") return this.ownSettings(node, "floating");
      if (this.isPane(node.name)) return this.settingsOfUse(node, this.templateFor(node, "floating"), "floating");
      throw unknownName("floating pane", node.name, node.at, ["pane", ...this.templateNames]);
    });
  }

  private tiledPane(node: KdlNode, inStack: boolean): PaneTree {
    const tree = this.ownTree(node);
    const nested = node.children?.find((child) => this.isPane(child.name));
    if (inStack && nested) throw kdlError(nested.at, "A pane in a stack cannot hold other panes.");
    if (tree.expanded && !inStack) throw kdlError(node.at, 'Only a pane in a stack can be "expanded".');
    if (tree.stacked && tree.children.length === 0) throw kdlError(node.at, "A stack needs panes inside it.");
    if (tree.stacked && tree.split === "columns") throw kdlError(node.at, "A stack cannot be vertical.");
    return tree;
  }

  private tiledUse(node: KdlNode): PaneTree {
    const template = this.templateFor(node, "tiled");
    this.panesFromTemplates += template.panes;
    if (this.panesFromTemplates > MAX_PANES_FROM_TEMPLATES) throw tooManyPanes(node, MAX_PANES_FROM_TEMPLATES);
    const settings = this.settingsOfUse(node, template, "tiled");
    const { split, ...overrides } = this.tilingOf(node);
    const shape: Shape = { ...template, ...overrides, settings };
    const passed = this.childrenOf(node, shape.stacked);
    if (passed.length + template.children.length > 0) {
      // Zellij lets "borderless" by on the use of a container, so files that have it are in use.
      const refused = leafOnlyAttributes().filter((name) => name !== "borderless");
      refuseOnContainer(this.withoutPanes(node), refused);
    }
    if (passed.length === 0) return closeChildrenSlot(node, treeOf(node, shape, template.children));
    if (template.childrenSlots === 0 && passed.every((child) => child === CHILDREN_SLOT)) {
      return treeOf(node, shape, [CHILDREN_SLOT, ...template.children]);
    }
    const filling = treeOf(node, { ...PLAIN, split, stacked: shape.stacked }, passed);
    return fillChildrenSlot(node, { ...template, ...shape, stacked: template.stacked && shape.stacked }, filling);
  }

  /** A `pane` or a `pane_template` as it is written. */
  private ownTree(node: KdlNode): PaneTree {
    const shape: Shape = { settings: this.ownSettings(node, "tiled"), ...this.tilingOf(node) };
    const children = this.childrenOf(node, shape.stacked);
    if (children.length > 0) {
      refuseOnContainer(this.withoutPanes(node), [...leafOnlyAttributes(), ...PROGRAM_WORDS, "cwd"]);
    }
    return treeOf(node, shape, children);
  }

  private ownSettings(node: KdlNode, placement: Placement): PaneSettings {
    checkPaneLine(node, placement);
    const settings = readPaneSettings(this.withoutPanes(node), placement, this.readContents);
    if (settings.program?.kind !== "command") refuseCommandSettings(node);
    return settings;
  }

  private settingsOfUse(node: KdlNode, template: PaneTree, placement: Placement): PaneSettings {
    const own = readPaneSettings(this.withoutPanes(node), placement, this.readContents);
    const settings = overrideSettings(template.settings, own);
    // As in Zellij, a use is only refused when it has nothing at all to run or to run in.
    if (!settings.program && settings.cwd === undefined) refuseCommandSettings(node);
    return settings;
  }

  private tilingOf(pane: KdlNode): Omit<Shape, "settings"> {
    const node = this.withoutPanes(pane);
    const size = setting(node, "size");
    return defined({
      split: axisSetting(node),
      size: size && readExtent("size", size, 1),
      stacked: booleanSetting(node, "stacked"),
      expanded: booleanSetting(node, "expanded"),
    });
  }

  private childrenOf({ children = [] }: KdlNode, stacked = false): PaneTree[] {
    const known = paneWords("tiled");
    const opening = children.findLast((child) => child.name === "children");
    return children.flatMap((child) => {
      if (this.isPane(child.name)) return [this.tiled(child, stacked)];
      if (!known.includes(child.name)) {
        throw unknownName("pane setting or template", child.name, child.at, [...known, ...this.templateNames]);
      }
      if (child.name === "children" && child.children?.length) throw crowdedOpening(child);
      return child === opening ? [CHILDREN_SLOT] : [];
    });
  }

  /** A template may be named like a setting, such as "stacked", and its uses are then not that setting. */
  private withoutPanes(node: KdlNode): KdlNode {
    return { ...node, children: node.children?.filter((child) => !this.isPane(child.name)) };
  }

  private templateFor(use: KdlNode, placement: Placement): PaneTree {
    const { only = placement, tree } = this.template(use.name, use);
    if (only === placement) return tree;
    throw kdlError(use.at, `The template "${use.name}" has ${only} settings, so it cannot make a ${placement} pane.`);
  }

  private template(name: string, blamed: KdlNode): PaneTemplate {
    const known = this.templates.get(name);
    if (known) return known;
    if (this.pending.includes(name)) {
      const cycle = [...this.pending.slice(this.pending.indexOf(name)), name];
      throw kdlError(blamed.at, `Templates use each other in a circle: ${cycle.join(" > ")}.`);
    }
    this.pending.push(name);
    const node = this.definitions.get(name)!;
    const only = this.placementOf(node);
    const tree =
      only === "tiled"
        ? this.ownTree(node)
        : treeOf(node, { ...PLAIN, settings: this.ownSettings(node, only ?? "tiled") }, []);
    this.pending.pop();
    this.templates.set(name, { only, tree });
    return { only, tree };
  }

  private placementOf(template: KdlNode): Placement | undefined {
    const settings = this.withoutPanes(template);
    const firstOf = (placement: Placement, words: readonly string[]): string | undefined => {
      const attributes = ATTRIBUTE_NAMES.filter((name) => PANE_ATTRIBUTES[name].only === placement);
      return [...words, ...attributes].find((word) => peek(settings, word));
    };
    const nested = template.children?.find((child) => this.isPane(child.name) || child.name === "children");
    const tiled = firstOf("tiled", [...TILING_WORDS, "borderless"]) ?? nested?.name;
    const floating = firstOf("floating", GEOMETRY_WORDS);
    if (tiled && floating) {
      throw kdlError(template.at, `A template cannot be both tiled ("${tiled}") and floating ("${floating}").`);
    }
    if (tiled) return "tiled";
    return floating ? "floating" : undefined;
  }
}

export function crowdedOpening(node: KdlNode): Error {
  return kdlError(node.at, '"children" must stand alone.', "Put its settings where the template is used.");
}
