import { resolve } from "../base/path.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { currentFolder } from "../storage/paths.ts";
import type { Globals } from "./command.ts";
import { lastingConfigPath } from "./piped-config.ts";

/** Undefined if nothing is said, so that the usual places are searched. */
export function configPlace(
  { config, configDir }: Partial<Globals>,
  clean: boolean | undefined,
): ConfigPlace | undefined {
  const absolute = (path: string | undefined): string | undefined =>
    path ? resolve(currentFolder(), path) : undefined;
  const named = absolute(config ?? process.env.ZELLIJ_CONFIG_FILE);
  const configFile = named && lastingConfigPath(named);
  const configFolder = absolute(configDir ?? process.env.ZELLIJ_CONFIG_DIR);
  return configFile || configFolder || clean ? { configFile, configFolder, clean } : undefined;
}
