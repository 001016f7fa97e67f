// Where the config, layouts, themes and state rules are.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isEnterable } from "../os/files/files.ts";
import { linkTarget } from "../os/files/symlinks.ts";
import { currentVariables } from "../os/process/variables.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { configHome, homeFolder } from "../storage/paths.ts";
import { zellijFolders } from "./zellij-folders.ts";

const SYSTEM_FOLDER = "/etc/zellij";

/** The paths that a config is read from. With `clean`, there are none. */
export interface FoundConfig {
  /** The file to read: one that was named, or a `config.kdl` that exists. */
  file?: string;
  /** The one that has the `config.kdl`, or would be given it. It need not exist, nor need the others. */
  folder?: string;
  /** Where layouts, themes and state rules are looked for. A name in one hides the same name in those after it. */
  folders: string[];
  /** Where new layouts go. */
  layoutFolder?: string;
}

export function configIn(folder: string): string {
  return `${folder}/config.kdl`;
}

/** Every folder that could be in use, in order. This touches none of them. */
export function candidateFolders({ configFolder, clean }: ConfigPlace): string[] {
  if (clean) return [];
  const named = configFolder || currentVariables().ZELLIJ_CONFIG_DIR;
  if (named) return [resolve(named)];
  const usual = [`${configHome()}/girih`, `${homeFolder()}/.config/zellij`, zellijFolders().config, SYSTEM_FOLDER];
  return [...new Set(usual.map((folder) => resolve(folder)))];
}

/** The candidates up to the first that has a config file. */
function foldersInUse(place: ConfigPlace): string[] {
  const all = candidateFolders(place);
  // As in Zellij, the system's folder serves only those who have no Zellij folder of their own.
  const folders = all.slice(1, -1).some(isEnterable) ? all.slice(0, -1) : all;
  const last = folders.findIndex((folder) => existsSync(configIn(folder)));
  return last < 0 ? folders : folders.slice(0, last + 1);
}

export function findConfig(place: ConfigPlace): FoundConfig {
  const folders = foldersInUse(place);
  if (folders.length === 0) return { folders };
  const usual = folders.map(configIn).find(existsSync);
  const folder = usual ? dirname(usual) : (folders.find(isEnterable) ?? folders[0]!);
  const named = place.configFile || currentVariables().ZELLIJ_CONFIG_FILE;
  const layoutFolder = folders.map((each) => `${each}/layouts`).find(isEnterable) ?? `${folder}/layouts`;
  return { file: named ? resolve(named) : usual, folder, folders, layoutFolder };
}

export function usualLayoutFolders(): string[] {
  return candidateFolders({}).map((folder) => `${folder}/layouts`);
}

/** A layout folder, and then those that are looked in for the names that it lacks. */
export function layoutFoldersFrom(first: string): string[] {
  const usual = usualLayoutFolders().includes(first) ? foldersInUse({}).map((folder) => `${folder}/layouts`) : [];
  return usual.includes(first) ? usual.slice(usual.indexOf(first)) : [first];
}

/** A warning if the file, or its folder, is a dangling link. */
export function danglingLink(file: string): string | undefined {
  const link = [dirname(file), file].find((path) => !existsSync(path) && linkTarget(path) !== undefined);
  return link && `${link} is a link to ${linkTarget(link)}, which leads to nothing.`;
}
