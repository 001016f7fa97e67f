import { existsSync, readFileSync, statSync } from "node:fs";
import { configHome, homeFolder } from "../os/paths.ts";
import { failed, messageOf } from "../protocol/errors.ts";
import { type Config, defaultConfig } from "./config.ts";

const MAX_FILE_BYTES = 1024 * 1024;

export interface ConfigPlace {
  configFile?: string;
  configFolder?: string;
}

function findConfigFile({ configFile, configFolder }: ConfigPlace): string | undefined {
  const named = configFile ?? process.env.ZELLIJ_CONFIG_FILE;
  if (named) return named;
  const usual = [`${configHome()}/girih`, `${homeFolder()}/.config/zellij`, `${configHome()}/zellij`, "/etc/zellij"];
  const folder = configFolder ?? process.env.ZELLIJ_CONFIG_DIR ?? usual.find((path) => existsSync(path));
  return folder && existsSync(`${folder}/config.kdl`) ? `${folder}/config.kdl` : undefined;
}

export async function loadConfig(place: ConfigPlace): Promise<Config> {
  const config = defaultConfig();
  const file = findConfigFile(place);
  if (!file) return config;
  const { parseWithoutFormatting } = await import("@bgotink/kdl/v1-compat");
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error("it is larger than 1 MiB");
    const document = parseWithoutFormatting(readFileSync(file, "utf8"));
    const shell = document.findNodesByName("default_shell")[0]?.getArgument(0);
    const history = document.findNodesByName("scroll_buffer_size")[0]?.getArgument(0);
    if (shell !== undefined && typeof shell !== "string") throw new Error("default_shell takes a string");
    if (history !== undefined && typeof history !== "number") throw new Error("scroll_buffer_size takes a number");
    config.options.default_shell = shell;
    config.options.scroll_buffer_size = Math.max(0, history ?? config.options.scroll_buffer_size);
  } catch (error) {
    throw failed(`Cannot read ${file}: ${messageOf(error)}`);
  }
  return config;
}
