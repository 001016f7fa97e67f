import { cacheHome, configHome, dataHome, homeFolder } from "../storage/paths.ts";

export interface ZellijFolders {
  config: string;
  data: string;
  cache: string;
}

/** Where Zellij keeps a user's files. On macOS it ignores the XDG variables. */
export function zellijFolders(platform: NodeJS.Platform = process.platform): ZellijFolders {
  if (platform !== "darwin")
    return { config: `${configHome()}/zellij`, data: `${dataHome()}/zellij`, cache: `${cacheHome()}/zellij` };
  const inLibrary = (folder: string): string => `${homeFolder()}/Library/${folder}/org.Zellij-Contributors.Zellij`;
  const support = inLibrary("Application Support");
  return { config: support, data: support, cache: inLibrary("Caches") };
}
