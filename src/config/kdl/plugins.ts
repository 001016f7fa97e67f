import { isAbsolute, join } from "node:path";
import { kdlError, quoted } from "./errors.ts";
import { booleanOf, childNamed, firstValue, type KdlNode, textAt } from "./nodes.ts";
import { expandPathIfPossible } from "./paths.ts";

const EXEC_GRANT = "_allow_exec_host_cmd";

/** These say where a plugin is and how to open it, so they do not tell one instance from another. */
const RESERVED: ReadonlySet<string> = new Set([
  "location",
  "path",
  EXEC_GRANT,
  "hold_on_close",
  "hold_on_start",
  "name",
  "direction",
  "floating",
  "move_to_focused_tab",
  "launch_new",
  "payload",
  "skip_cache",
  "title",
  "in_place",
  "skip_plugin_cache",
]);

function readSetting(child: KdlNode): string {
  const first = firstValue(child);
  if (first && first.value !== null && !first.isFloat) return String(first.value);
  if (child.blockAt) return textAt(child.blockAt).trim();
  const message = `The plugin setting ${quoted(child.name)} takes a string, an integer, true, false or a block.`;
  throw kdlError(first?.at ?? child.at, message, first?.isFloat ? "Put the number in quotes." : undefined);
}

/** A node's properties, as they are spelled, and its children. `cwd` stays in: it is the plugin's start directory. */
export function readPluginConfiguration(node: KdlNode): Record<string, string> {
  const settings = new Map<string, string>();
  for (const [name, { value, at }] of node.props) {
    if (!RESERVED.has(name)) settings.set(name, name === "cwd" ? String(value) : textAt(at));
  }
  for (const child of node.children ?? []) {
    if (!RESERVED.has(child.name)) settings.set(child.name, readSetting(child));
  }
  return Object.fromEntries(settings);
}

/** Whether the plugin may use `ExecCmd`. It is kept out of the configuration, which plugins and pipes can give too. */
export function readExecGrant(node: KdlNode): { mayExec?: true } {
  return booleanOf(node.props.get(EXEC_GRANT) ?? firstValue(childNamed(node, EXEC_GRANT))) ? { mayExec: true } : {};
}

function decodePercents(path: string): string {
  return path.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

export function isPluginUrl(text: string): boolean {
  return /^(?:zellij|girih|file):/.test(text) || (/^https?:/.test(text) && URL.canParse(text));
}

/**
 * The one spelling of a plugin's URL: `zellij:name`, `file:path` or a web address. Anything else is an alias, and is
 * returned as it is. A relative file starts from `cwd`, if there is one. Nothing is opened.
 */
export function readPluginUrl(text: string, cwd?: string): string {
  if (text.startsWith("girih:")) return `zellij:${text.slice("girih:".length)}`;
  if (!text.startsWith("file:")) return text;
  const written = text.slice("file:".length);
  const path = expandPathIfPossible(
    written.startsWith("/") ? decodePercents(written.replace(/^\/\/[^/]*(?=\/)/, "")) : written,
  );
  return `file:${cwd === undefined || isAbsolute(path) ? path : join(cwd, path)}`;
}
