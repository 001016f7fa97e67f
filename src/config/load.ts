import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { isEnterable, stampOf } from "../os/files.ts";
import { configHome, homeFolder } from "../os/paths.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import type { ConfigContext } from "./context.ts";
import { defined } from "./kdl/fields.ts";
import { readKdlFile } from "./kdl/file.ts";
import { firstValue, stringOf } from "./kdl/nodes.ts";
import { Warnings } from "./kdl/warnings.ts";
import { type ConfigLayer, readLayer } from "./layer.ts";
import type { Options } from "./options.ts";
import { readThemeFolder } from "./themes/read.ts";
import { zellijFolders } from "./zellij-folders.ts";

/** With `clean`, there is none of these. */
export interface FoundConfig {
  /** The file to read: one that was named, or a `config.kdl` that exists. */
  file?: string;
  /** It need not exist, nor need the two below. */
  folder?: string;
  layoutFolder?: string;
  themeFolder?: string;
}

export interface Saved {
  layer: ConfigLayer;
  warnings: string[];
  /** The files and folders whose change calls for a reload. Some may not exist yet. */
  watch: string[];
  /** What `stampsOf` gave for each of those just before it was read. */
  stamps: string[];
}

/** Differs once a file, or anything in a folder, has been written, made or removed. Empty if there is neither. */
function stampsOf(path: string | undefined): string {
  const own = path && stampOf(path);
  if (!own) return "";
  try {
    return [own, ...readdirSync(path).map((name) => stampOf(`${path}/${name}`))].join();
  } catch {
    return own;
  }
}

export function isOutdated({ watch, stamps }: Saved): boolean {
  return watch.some((path, index) => stampsOf(path) !== stamps[index]);
}

function usualFolder(): string {
  const own = `${configHome()}/girih`;
  const home = homeFolder();
  return [own, `${home}/.config/zellij`, zellijFolders().config, "/etc/zellij"].find(isEnterable) ?? own;
}

export function findConfig({ configFile, configFolder, clean }: ConfigPlace): FoundConfig {
  if (clean) return {};
  const folder = resolve(configFolder || process.env.ZELLIJ_CONFIG_DIR || usualFolder());
  const named = configFile || process.env.ZELLIJ_CONFIG_FILE;
  const file = named ? resolve(named) : [`${folder}/config.kdl`].find(existsSync);
  return { file, folder, layoutFolder: `${folder}/layouts`, themeFolder: `${folder}/themes` };
}

/** Reads the config file and the theme folder. Of the `flags`, only those that say where things are matter here. */
export function loadSaved(place: ConfigPlace, context: ConfigContext, flags: Partial<Options> = {}): Saved {
  const { file, folder, layoutFolder, themeFolder } = findConfig(place);
  const fileStamps = stampsOf(file);
  const nodes = file === undefined ? [] : readKdlFile(file).nodes;
  const inFile = stringOf(firstValue(nodes.find(({ name }) => name === "theme_dir")));
  const followed = flags.theme_dir ?? (inFile === undefined ? themeFolder : resolve(context.cwd, inFile));
  const themeStamps = stampsOf(followed);
  const noted = new Warnings();
  const usesUsualThemes = themeFolder && inFile === undefined && isEnterable(themeFolder);
  const themes = flags.theme_dir ?? (usesUsualThemes ? themeFolder : undefined);
  const below = defined({
    layoutFolder,
    folderThemes: themes === undefined ? undefined : readThemeFolder(themes, noted),
  });
  const { layer, warnings } = readLayer(nodes, context, { below, flags }, noted);
  if (folder && !file && existsSync(`${folder}/config.yaml`)) {
    warnings.push(
      `${folder}/config.yaml is not read: Zellij left YAML for KDL in version 0.32, and so must this file.`,
    );
  }
  const sources = [
    { path: file ?? (folder && `${folder}/config.kdl`), stamps: fileStamps },
    { path: followed, stamps: themeStamps },
  ].filter(({ path }) => path !== undefined);
  return {
    layer: { ...below, ...layer },
    warnings,
    watch: sources.map(({ path }) => path!),
    stamps: sources.map(({ stamps }) => stamps),
  };
}
