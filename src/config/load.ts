import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { isEnterable, stampOf } from "../os/files/files.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import type { ConfigContext } from "./context.ts";
import { candidateFolders, configIn, danglingLink, type FoundConfig, findConfig } from "./find.ts";
import { defined } from "./kdl/fields.ts";
import { readKdlFile } from "./kdl/file.ts";
import { Includer } from "./kdl/include.ts";
import { firstValue, stringOf } from "./kdl/nodes.ts";
import { Warnings } from "./kdl/warnings.ts";
import { type ConfigLayer, readSections } from "./layer.ts";
import { lookInEnvironment } from "./look.ts";
import type { Options } from "./options/options.ts";
import { sectionsOf } from "./sections.ts";
import { readThemeFolder } from "./themes/read.ts";

export interface Saved {
  layer: ConfigLayer;
  warnings: string[];
  /** The files and folders whose change calls for a reload, the config file first. Some may not exist yet. */
  watch: string[];
  /** What `stampsOf` gave for each of those just before it was read. */
  stamps: string[];
}

/** Differs once a file, or anything in a folder, has been written, made or removed. Empty if there is neither. */
export function stampsOf(path: string): string {
  const own = stampOf(path);
  if (!own) return "";
  try {
    return [own, ...readdirSync(path).map((name) => stampOf(`${path}/${name}`))].join();
  } catch {
    return own;
  }
}

/** Files that look like a config, and are not read. */
function unreadConfigs({ file, folders }: FoundConfig): string[] {
  const yaml = file ? undefined : folders.map((folder) => `${folder}/config.yaml`).find(existsSync);
  return [
    ...folders.flatMap((folder) => danglingLink(configIn(folder)) ?? []),
    ...(yaml ? [`${yaml} is not read: Zellij left YAML for KDL in version 0.32, and so must this file.`] : []),
  ];
}

/** Reads the config file and the theme folders. Of the `flags`, only those that say where things are matter here. */
export function loadSaved(place: ConfigPlace, context: ConfigContext, flags: Partial<Options> = {}): Saved {
  // Stamps come before the search and each reading, so that a change made meanwhile leaves them outdated.
  const before = new Map(candidateFolders(place).map((folder) => [configIn(folder), stampsOf(configIn(folder))]));
  const found = findConfig(place);
  const { file, folder, folders, layoutFolder } = found;
  const stamps = new Map<string, string>();
  const follow = (path: string): string => {
    stamps.getOrInsertComputed(path, () => before.get(path) ?? stampsOf(path));
    return path;
  };
  if (folder) for (const path of [file ?? configIn(folder), ...folders.map(configIn)]) follow(path);
  for (const layouts of folders.map((each) => `${each}/layouts`)) {
    if (layouts === layoutFolder && isEnterable(layouts)) break;
    follow(layouts);
  }

  const nodes = file === undefined ? [] : readKdlFile(file).nodes;
  const sections = sectionsOf(nodes, new Includer(context.cwd, follow));
  const named = sections.flatMap((section) => section.find(({ name }) => name === "theme_dir") ?? []);
  const inFile = stringOf(firstValue(named.at(-1)));
  let themeFolders: string[] = [];
  if (flags.theme_dir !== undefined) themeFolders = [follow(flags.theme_dir)];
  else if (inFile !== undefined) follow(resolve(context.cwd, inFile));
  else themeFolders = folders.map((each) => follow(`${each}/themes`)).filter(isEnterable);
  const noted = new Warnings();
  const themes = themeFolders.toReversed().map((each) => readThemeFolder(each, noted));
  const below = defined({ layoutFolder, folderThemes: themes.length > 0 ? Object.assign({}, ...themes) : undefined });
  const { layer, warnings } = readSections(sections, context, { below, flags }, noted);
  const look = lookInEnvironment();
  return {
    layer: { ...below, ...layer, ...(look && { options: { look, ...layer.options } }) },
    warnings: [...warnings, ...unreadConfigs(found)],
    watch: [...stamps.keys()],
    stamps: [...stamps.values()],
  };
}

/** The paths that the config includes, as far as it can be read. A config that fails to load may be mended in one of them. */
export function includedPaths(file: string, cwd: string): string[] {
  const paths: string[] = [];
  try {
    sectionsOf(readKdlFile(file).nodes, new Includer(cwd, (path) => paths.push(path)));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return paths;
}
