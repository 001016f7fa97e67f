import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { PERMISSION_NAMES, type Permission } from "../../src/plugins/api/permissions.ts";
import type { Home } from "./home.ts";
import type { Session } from "./session.ts";

export type PluginOptions = {
  /** The file's name in the home's folder `plugins`. */
  name?: string;
  /** What the user has granted it before: everything, unless told otherwise. */
  permissions?: readonly Permission[];
};

export type OpenPluginOptions = PluginOptions & {
  /** More arguments for `girih plugin`, such as `--floating`. */
  args?: readonly string[];
};

/** Answers the permission prompt in advance, as a user of Zellij would have. */
export function grant(home: Home, path: string, permissions: readonly Permission[] = PERMISSION_NAMES): void {
  const node = `${JSON.stringify(path)} {\n${permissions.map((name) => `    ${name}\n`).join("")}}\n`;
  appendFileSync(join(home.mkdir(".cache/zellij"), "permissions.kdl"), node);
}

/** Writes a script plugin and grants it permissions, which it must still request. Gives its URL. */
export function writePlugin(
  home: Home,
  source: string,
  { name = "plugin.ts", permissions }: PluginOptions = {},
): string {
  const path = home.write(join("plugins", name), source);
  if (permissions?.length !== 0) grant(home, path, permissions);
  return `file:${path}`;
}

/**
 * A plugin's source. `body` has the API as `girih`, and `show(text)`, which adds a line to its pane. It may export
 * `update` and `pipe`, and declare `function start(configuration)`, which runs once it has every permission.
 */
export function showingPlugin(body: string): string {
  return `import * as girih from "girih/plugin";
    const shown = [];
    function show(line) {
      shown.push(typeof line === "string" ? line : JSON.stringify(line));
      girih.redraw();
    }
    export const render = ({ rows }) => shown.slice(-rows).join("\\n");
    export function load(configuration) {
      girih.requestPluginPermissions(${JSON.stringify(PERMISSION_NAMES)});
      if (typeof start === "function") start(configuration);
    }
    ${body}`;
}

/** Writes a script plugin and opens it in a pane. Gives the pane's id, such as `plugin_3`. */
export async function openPlugin(session: Session, source: string, options: OpenPluginOptions = {}): Promise<string> {
  const url = writePlugin(session.home, source, options);
  const { status, stdout, stderr } = await session.run(["plugin", ...(options.args ?? []), "--", url]);
  if (status !== 0) throw new Error(`girih plugin exited with status ${status}:\n${stderr}`);
  return stdout.trim();
}
