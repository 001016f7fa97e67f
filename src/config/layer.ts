// Reads a config's KDL nodes into a `ConfigLayer`. combine.ts lays those over each other.

import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { isEnterable } from "../os/files/files.ts";
import { readAliases, readEnv, readLoadPlugins, readUi, readWebClient } from "./blocks.ts";
import type { ConfigLayer } from "./combine.ts";
import type { ActionScope, ConfigContext } from "./context.ts";
import { kdlError, quoted } from "./kdl/errors.ts";
import { defined, requireBlock } from "./kdl/fields.ts";
import { firstValue, type KdlNode, type Position } from "./kdl/nodes.ts";
import { Warnings } from "./kdl/warnings.ts";
import { KeybindsReader, type KeyEdit } from "./keys/keybinds.ts";
import { THEME_OPTIONS, themeWarnings } from "./options/option-warnings.ts";
import { OPTIONS, type OptionName, type Options } from "./options/options.ts";
import { readOptions, withUsualSpelling } from "./options/read-options.ts";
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

class LayerReader {
  private readonly nodes: ReadonlyMap<string, KdlNode>;
  /** The parts of the `girih` block. */
  private readonly ownNodes: ReadonlyMap<string, KdlNode>;
  private readonly options: Partial<Options>;
  /** The options that will be in force, counting the other layers. */
  private readonly inForce: Partial<Options>;
  private readonly below: ConfigLayer;
  private readonly flags: Partial<Options>;
  private readonly tabCounts = new Map<string, number>();

  constructor(
    nodes: readonly KdlNode[],
    private readonly context: ConfigContext,
    { below = {}, flags = {} }: OtherLayers,
    private readonly warnings: Warnings,
  ) {
    this.nodes = warnings.firstOfEach(nodes.map(withUsualSpelling), [...Object.keys(OPTIONS), ...BLOCKS], "an option");
    const own = this.nodes.get("girih");
    const ownParts = ["keybinds", ...BLOCK_OPTIONS];
    this.ownNodes = warnings.firstOfEach(own ? requireBlock(own) : [], ownParts, "a part of the girih block");
    this.options = { ...readOptions(this.nodes, warnings), ...readOptions(this.ownNodes, warnings) };
    for (const name of ["layout_dir", "theme_dir"] as const) {
      if (this.options[name] !== undefined) this.options[name] = resolve(context.cwd, this.options[name]);
    }
    this.below = below;
    this.flags = defined(flags);
    this.inForce = { ...below.options, ...this.options, ...this.flags };
  }

  read(): ConfigLayer {
    const block = <Value>(name: string, read: (node: KdlNode, warnings: Warnings) => Value): Value | undefined => {
      const node = this.nodes.get(name);
      return node && read(node, this.warnings);
    };
    const layer = defined({
      options: this.options,
      keyEdits: this.readKeys(),
      themes: block("themes", readThemes),
      folderThemes: this.readThemeFolder(),
      aliases: block("plugins", readAliases),
      loadPlugins: block("load_plugins", readLoadPlugins),
      env: block("env", readEnv),
      ui: block("ui", readUi),
      webClient: block("web_client", readWebClient),
    });
    this.checkLayouts();
    this.checkThemes([this.below, layer]);
    return layer;
  }

  /** Where an option's value stands, if it is set here and no flag overrides it. */
  private placeOf(name: OptionName): Position | undefined {
    return name in this.flags ? undefined : firstValue(this.nodes.get(name))?.at;
  }

  private pathHint(name: OptionName): string | undefined {
    return /^~|\$/.test(String(firstValue(this.nodes.get(name))?.value)) ? PATH_HINT : undefined;
  }

  private readKeys(): KeyEdit[] {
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
    const shared = this.nodes.get("keybinds");
    const extended = this.ownNodes.get("keybinds");
    const reader = new KeybindsReader(context);
    if (shared) reader.read(shared, scope(false));
    if (extended) reader.read(extended, scope(true));
    reader.warnOfIdleUnbinds(inForce.keybind_preset ?? "default", this.below.keyEdits ?? [], warnings);
    return reader.edits;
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
    for (const { name, at } of this.nodes.get("themes")?.children ?? []) {
      if (builtinTheme(name))
        warnings.add(at, `The built-in theme ${quoted(name)} is used in place of this one.`, "Rename it.");
    }
  }
}

/** Reads the top-level nodes of a config file, or the config nodes of a layout. */
export function readLayer(
  nodes: readonly KdlNode[],
  context: ConfigContext,
  others: OtherLayers = {},
  warnings: Warnings = new Warnings(),
): { layer: ConfigLayer; warnings: string[] } {
  const layer = new LayerReader(nodes, context, others, warnings).read();
  return { layer, warnings: warnings.texts() };
}
