// The paths that no plugin may reach, even inside a folder that it has been given.

import { dirname, join, resolve } from "node:path";
import { zellijFolders } from "../../config/zellij-folders.ts";
import { linkTarget } from "../../os/files/symlinks.ts";
import { currentVariables } from "../../os/process/variables.ts";
import { cacheHome, configHome, dataHome, homeFolder, runtimeFolder, stateFolder } from "../../storage/paths.ts";

export const MAX_LINKS = 40;
/** On macOS every user's file is also under this folder, and no link tells of that. */
const DATA_VOLUME = "/System/Volumes/Data";
/** On macOS these lead to the server's open files, and to any file by its inode or by a second path. */
const MACOS_ALIASES = ["/dev/fd", "/.vol", "/.nofollow", "/.resolve"];

/** The path with its first symbolic link replaced by what that points to. Undefined if it has none. */
function followFirstLink(path: string): string | undefined {
  const names = path.split("/");
  for (let count = 2; count <= names.length; count++) {
    const link = names.slice(0, count).join("/");
    const target = linkTarget(link);
    if (target !== undefined) return resolve(dirname(link), target, ...names.slice(count));
  }
  return undefined;
}

/** A path as it reads after each link on its way, so that the links are guarded too. It need not exist. */
function spellingsOf(path: string): string[] {
  const spellings: string[] = [];
  let next: string | undefined = resolve(path);
  while (next !== undefined && spellings.length <= MAX_LINKS) {
    spellings.push(next);
    next = followFirstLink(next);
  }
  return spellings;
}

/** What would let a plugin grant itself permissions, read a token or have a command run: girih's files and Zellij's. */
export function hiddenPaths(
  configPaths: readonly (string | undefined)[],
  platform: NodeJS.Platform = process.platform,
): string[] {
  const { ZELLIJ_CONFIG_DIR, ZELLIJ_CONFIG_FILE } = currentVariables();
  const zellij = zellijFolders(platform);
  const configFolders = [
    `${configHome()}/girih`,
    `${configHome()}/zellij`,
    `${homeFolder()}/.config/zellij`,
    "/etc/zellij",
    zellij.config,
    ...(ZELLIJ_CONFIG_DIR ? [ZELLIJ_CONFIG_DIR] : []),
  ];
  const paths = [
    // The server's memory and environment are files there.
    "/proc",
    "/sys",
    runtimeFolder(),
    stateFolder(),
    ...[dataHome(), cacheHome()].flatMap((base) => [`${base}/girih`, `${base}/zellij`]),
    zellij.cache,
    // Those who keep their dotfiles in a repository often link these one by one.
    ...configFolders.flatMap((folder) => ["", "config.kdl", "layouts", "plugins"].map((name) => join(folder, name))),
    ...[...configPaths, ZELLIJ_CONFIG_FILE].filter((file): file is string => Boolean(file)),
  ];
  const hidden = [...new Set(paths.flatMap(spellingsOf))];
  return platform === "darwin" ? [...hidden, ...hidden.map((path) => DATA_VOLUME + path), ...MACOS_ALIASES] : hidden;
}
