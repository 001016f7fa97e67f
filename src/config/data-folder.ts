import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { readPluginUrl } from "./kdl/plugins.ts";
import { zellijFolders } from "./zellij-folders.ts";

/** The folder of installed plugins' data. It need not exist. */
export function dataFolder(named: string | undefined): string {
  if (named) return resolve(named);
  const own = zellijFolders().data;
  return [own, "/usr/share/zellij"].find(existsSync) ?? own;
}

/** Like `readPluginUrl`, but a file that is not in `cwd` may be among the installed plugins, and may lack its `.wasm`. */
export function locatePlugin(text: string, cwd: string, namedDataFolder: string | undefined): string {
  const here = readPluginUrl(text, cwd);
  if (!here.startsWith("file:")) return here;
  const installed = readPluginUrl(text, `${dataFolder(namedDataFolder)}/plugins`);
  const urls = [here, installed].flatMap((url) => [url, `${url}.wasm`]);
  return urls.find((url) => existsSync(url.slice("file:".length))) ?? here;
}
