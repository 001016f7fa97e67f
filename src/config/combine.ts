import { type Config, defaultConfig, type PluginReference, type UiConfig, type WebClientConfig } from "./config.ts";
import type { EventCommand } from "./event-commands.ts";
import { defined } from "./kdl/fields.ts";
import { keyChanges, toKeyEdit } from "./keys/key-changes.ts";
import { buildKeymap, buildUserModes, type KeyEdit, type ModeDeclaration } from "./keys/keybinds.ts";
import { ZELLIJ_LOOK } from "./look.ts";
import type { Options } from "./options/options.ts";
import type { Segment } from "./segments.ts";
import { builtinTheme } from "./themes/builtin.ts";
import { GIRIH_THEMES, girihTheme } from "./themes/girih.ts";
import { type Theme, ZELLIJ_THEME } from "./themes/theme.ts";

/** What one file, layout, command line or change at run time says, as plain data. */
export interface ConfigLayer {
  options?: Partial<Options>;
  keyEdits?: readonly KeyEdit[];
  userModes?: Record<string, ModeDeclaration>;
  /** Those written in the text itself. */
  themes?: Record<string, Theme>;
  folderThemes?: Record<string, Theme>;
  aliases?: Record<string, PluginReference>;
  loadPlugins?: PluginReference[];
  eventCommands?: EventCommand[];
  env?: Record<string, string>;
  ui?: Partial<UiConfig>;
  segments?: readonly Segment[];
  webClient?: Partial<WebClientConfig>;
  /** The config folder's, which `layout_dir` overrides. */
  layoutFolder?: string;
}

/** As in Zellij, the theme folder beats the built-in themes, and those beat the config file. */
export function findTheme(layers: readonly ConfigLayer[], name: string): Theme | undefined {
  const among = (kind: "themes" | "folderThemes"): Theme | undefined =>
    layers.findLast((layer) => Object.hasOwn(layer[kind] ?? {}, name))?.[kind]?.[name];
  return among("folderThemes") ?? builtinTheme(name) ?? among("themes") ?? ownTheme(name);
}

/** Zellij has no themes of these names, so a user's own come first. */
function ownTheme(name: string): Theme | undefined {
  const shade = GIRIH_THEMES.get(name);
  return shade ? girihTheme(shade) : name === "zellij" ? ZELLIJ_THEME : undefined;
}

function themeName({ theme, theme_dark, theme_light }: Partial<Options>, dark: boolean | undefined): string {
  if (theme_dark === undefined || theme_light === undefined) return theme ?? "default";
  if (dark === undefined) return theme ?? theme_dark;
  return dark ? theme_dark : theme_light;
}

/** Lays the layers over the defaults, weakest first. `dark` is the terminal's report or the user's choice, if any. */
export function combine(layers: readonly ConfigLayer[], { dark }: { dark?: boolean } = {}): Config {
  const merged = <Part extends "options" | "userModes" | "aliases" | "env" | "ui" | "webClient">(
    part: Part,
  ): NonNullable<ConfigLayer[Part]> => Object.assign({}, ...layers.map((layer) => defined(layer[part] ?? {})));
  const given = merged("options");
  const preset = given.keybind_preset ?? "default";
  const edits = layers.flatMap((layer) => layer.keyEdits ?? []);
  const usual = defaultConfig(buildKeymap(given, edits));
  const look = given.look === "zellij" && ZELLIJ_LOOK;
  const options = {
    ...usual.options,
    ...look,
    ...(preset === "unlock-first" && { default_mode: "locked" as const }),
    ...given,
  };
  return {
    options,
    keys: usual.keys,
    userModes: buildUserModes(Object.values(merged("userModes"))),
    baseMode: options.default_mode,
    theme: findTheme(layers, themeName(given, dark)) ?? ownTheme(options.look)!,
    arrowFonts: options.simplified_ui === false,
    frameStyle: options.pane_frames ? options.pane_frame_style : "none",
    aliases: { ...usual.aliases, ...merged("aliases") },
    env: merged("env"),
    ui: { ...usual.ui, ...merged("ui") },
    segments: layers.findLast((layer) => layer.segments)?.segments ?? usual.segments,
    loadPlugins: layers.findLast((layer) => layer.loadPlugins)?.loadPlugins ?? usual.loadPlugins,
    eventCommands: layers.flatMap((layer) => layer.eventCommands ?? []),
    webClient: { ...usual.webClient, ...merged("webClient") },
    layoutFolder: options.layout_dir ?? layers.findLast((layer) => layer.layoutFolder)?.layoutFolder,
  };
}

/**
 * Merges layers into one with the same effect over `below`, so that changes at run time never pile up. It keeps only
 * the key edits that make a difference.
 */
export function flatten(below: readonly ConfigLayer[], layers: readonly ConfigLayer[]): ConfigLayer {
  const flat: ConfigLayer = Object.assign({}, ...layers.map((layer) => defined(layer)), { keyEdits: [] });
  for (const part of ["options", "userModes", "themes", "folderThemes", "aliases", "env", "ui", "webClient"] as const) {
    if (flat[part]) flat[part] = Object.assign({}, ...layers.map((layer) => defined(layer[part] ?? {})));
  }
  if (!layers.some(({ keyEdits }) => keyEdits?.length)) return flat;
  const changes = keyChanges(combine([...below, flat]).keys, combine([...below, ...layers]).keys);
  return { ...flat, keyEdits: changes.map(toKeyEdit) };
}
