// Reads a config's KDL nodes into a `ConfigLayer`. combine.ts lays those over each other.

import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { isEnterable } from "../os/files/files.ts";
import { readAliases, readEnv, readLoadPlugins, readUi, readWebClient } from "./blocks.ts";
import type { ConfigLayer } from "./combine.ts";
import type { ActionScope, ConfigContext } from "./context.ts";
import { readEventCommands } from "./event-commands.ts";
import { kdlError, quoted } from "./kdl/errors.ts";
import { defined, requireBlock } from "./kdl/fields.ts";
import { Includer } from "./kdl/include.ts";
import { firstValue, type KdlNode, type Position } from "./kdl/nodes.ts";
import { Warnings } from "./kdl/warnings.ts";
import { KeybindsReader } from "./keys/keybinds.ts";
import { THEME_OPTIONS, themeWarnings } from "./options/option-warnings.ts";
import { OPTIONS, type OptionName, type Options } from "./options/options.ts";
import { readOptions, withUsualSpelling } from "./options/read-options.ts";
import { sectionsOf } from "./sections.ts";
import { readSegments } from "./segments.ts";
import { builtinTheme } from "./themes/builtin.ts";
import { readThemeFolder, readThemes } from "./themes/read.ts";

export { type ConfigLayer, combine, flatten } from "./combine.ts";

const BLOCKS = ["keybinds", "themes", "plugins", "load_plugins", "env", "ui", "web_client", "girih"];
const BLOCK_OPTIONS = Object.entries(OPTIONS).flatMap(([name, { inBlock }]) => (inBlock ? name : []));
const PATH_HINT = "As in Zellij, ~ and $VARIABLE are not expanded here.";

/** The layers below and above the one being read, which decide what its names refer to. */
export interface OtherLayers {
  /** For a layout's config or a change at run time, the saved config. */
  below?: ConfigLayer;
  /** The flags of the `options` command. */
  flags?: Partial<Options>;
}

/** A stretch of a config between its includes. */
interface Section {
  nodes: ReadonlyMap<string, KdlNode>;
  /** The parts of the `girih` block. */
  ownNodes: ReadonlyMap<string, KdlNode>;
  /** The `on` nodes of that block, of which there may be many. */
  onNodes: readonly KdlNode[];
}

function readSection(all: readonly KdlNode[], warnings: Warnings): Section {
  const nodes = warnings.firstOfEach(all.map(withUsualSpelling), [...Object.keys(OPTIONS), ...BLOCKS], "an option");
  const own = nodes.get("girih");
  const parts = own ? requireBlock(own) : [];
  const single = parts.filter(({ name }) => name !== "on");
  const ownNodes = warnings.firstOfEach(single, ["keybinds", "bar", ...BLOCK_OPTIONS], "a part of the girih block");
  return { nodes, ownNodes, onNodes: parts.filter(({ name }) => name === "on") };
}

class LayerReader {
  private readonly sections: readonly Section[];
  /** The last section's of each name. */
  private readonly nodes: ReadonlyMap<string, KdlNode>;
  private readonly options: Partial<Options>;
  /** The options that will be in force, counting the other layers. */
  private readonly inForce: Partial<Options>;
  private readonly below: ConfigLayer;
  private readonly flags: Partial<Options>;
  private readonly tabCounts = new Map<string, number>();

  constructor(
    sections: readonly (readonly KdlNode[])[],
    private readonly context: ConfigContext,
    { below = {}, flags = {} }: OtherLayers,
    private readonly warnings: Warnings,
  ) {
    this.sections = sections.map((section) => readSection(section, warnings));
    this.nodes = new Map(this.sections.flatMap(({ nodes }) => [...nodes]));
    const parts = this.sections.flatMap(({ nodes, ownNodes }) => [nodes, ownNodes]);
    this.options = Object.assign({}, ...parts.map((nodes) => readOptions(nodes, warnings)));
    for (const name of ["layout_dir", "theme_dir"] as const) {
      if (this.options[name] !== undefined) this.options[name] = resolve(context.cwd, this.options[name]);
    }
    this.below = below;
    this.flags = defined(flags);
    this.inForce = { ...below.options, ...this.options, ...this.flags };
  }

  read(): ConfigLayer {
    const block = <Value>(name: string, read: (node: KdlNode, warnings: Warnings) => Value): Value | undefined => {
      const values = this.nodesNamed(name).map((node) => read(node, this.warnings));
      return values.length > 0 ? Object.assign({}, ...values) : undefined;
    };
    const onNodes = this.sections.flatMap((section) => section.onNodes);
    const bar = this.sections.flatMap(({ ownNodes }) => ownNodes.get("bar") ?? []).at(-1);
    const layer = defined({
      options: this.options,
      ...this.readKeys(),
      themes: block("themes", readThemes),
      folderThemes: this.readThemeFolder(),
      aliases: block("plugins", readAliases),
      loadPlugins: this.nodes.has("load_plugins")
        ? this.nodesNamed("load_plugins").flatMap(readLoadPlugins)
        : undefined,
      eventCommands: onNodes.length > 0 ? readEventCommands(onNodes) : undefined,
      env: block("env", readEnv),
      ui: block("ui", readUi),
      segments: bar && readSegments(bar),
      webClient: block("web_client", readWebClient),
    });
    this.checkLayouts();
    this.checkThemes([this.below, layer]);
    return layer;
  }

  private nodesNamed(name: string): KdlNode[] {
    return this.sections.flatMap(({ nodes }) => nodes.get(name) ?? []);
  }

  /** Where an option's value stands, if it is set here and no flag overrides it. */
  private placeOf(name: OptionName): Position | undefined {
    return name in this.flags ? undefined : firstValue(this.nodes.get(name))?.at;
  }

  private pathHint(name: OptionName): string | undefined {
    return /^~|\$/.test(String(firstValue(this.nodes.get(name))?.value)) ? PATH_HINT : undefined;
  }

  private readKeys(): Pick<ConfigLayer, "keyEdits" | "userModes"> {
    const { context, warnings, inForce } = this;
    const scope = (extended: boolean): ActionScope => ({
      extended,
      warnings,
      cwd: context.cwd,
      defaultLayout: inForce.default_layout ?? OPTIONS.default_layout.default,
      checkTabLayout: (name, at) => {
        if (this.countTabs(name, at) > 1)
          throw kdlError(at, `The layout ${quoted(name)} has several tabs, and a key takes one.`);
      },
    });
    const reader = new KeybindsReader(context, Object.keys(this.below.userModes ?? {}));
    for (const { nodes, ownNodes } of this.sections) {
      const [shared, extended] = [nodes.get("keybinds"), ownNodes.get("keybinds")];
      if (shared) reader.read(shared, scope(false));
      if (extended) reader.read(extended, scope(true));
    }
    reader.warnOfIdleUnbinds(inForce, this.below.keyEdits ?? [], warnings);
    const userModes = reader.userModes.map((mode) => [mode.name, mode]);
    return { keyEdits: reader.edits, ...(userModes.length > 0 && { userModes: Object.fromEntries(userModes) }) };
  }

  private countTabs(layout: string, at: Position): number {
    const folder = this.inForce.layout_dir ?? this.below.layoutFolder;
    try {
      return this.tabCounts.getOrInsertComputed(layout, () => this.context.checkLayout(layout, folder));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const { message } = kdlError(at, `The layout ${quoted(layout)} does not load.`);
      throw new UserError({ ...error.details, code: "invalid", message: `${message}\n${error.message}` });
    }
  }

  private checkLayouts(): void {
    const { layout_dir, default_layout } = this.options;
    const [folderAt, layoutAt] = [this.placeOf("layout_dir"), this.placeOf("default_layout")];
    if (folderAt && !isEnterable(layout_dir!)) {
      this.warnings.add(folderAt, `There is no folder ${layout_dir}.`, this.pathHint("layout_dir"));
    }
    if (layoutAt) this.countTabs(default_layout!, layoutAt);
  }

  private readThemeFolder(): ConfigLayer["folderThemes"] {
    const [folder, at] = [this.options.theme_dir, this.placeOf("theme_dir")];
    if (folder === undefined || !at) return undefined;
    if (!isEnterable(folder)) throw kdlError(at, `There is no folder ${folder}.`, this.pathHint("theme_dir"));
    return readThemeFolder(folder, this.warnings);
  }

  private checkThemes(layers: readonly ConfigLayer[]): void {
    const { warnings, inForce } = this;
    for (const option of THEME_OPTIONS) {
      const at = this.placeOf(option);
      if (at) for (const warning of themeWarnings(option, inForce, layers)) warnings.add(at, warning);
    }
    for (const { name, at } of this.nodesNamed("themes").flatMap(({ children = [] }) => children)) {
      if (builtinTheme(name))
        warnings.add(at, `The built-in theme ${quoted(name)} is used in place of this one.`, "Rename it.");
    }
  }
}

/** Reads what `sectionsOf` has given. */
export function readSections(
  sections: readonly (readonly KdlNode[])[],
  context: ConfigContext,
  others: OtherLayers,
  warnings: Warnings,
): { layer: ConfigLayer; warnings: string[] } {
  const layer = new LayerReader(sections, context, others, warnings).read();
  return { layer, warnings: warnings.texts() };
}

/** Reads the top-level nodes of a config file, or the config nodes of a layout, with the files that they include. */
export function readLayer(
  nodes: readonly KdlNode[],
  context: ConfigContext,
  others: OtherLayers = {},
): { layer: ConfigLayer; warnings: string[] } {
  return readSections(sectionsOf(nodes, new Includer(context.cwd)), context, others, new Warnings());
}
