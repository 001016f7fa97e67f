import { resolve } from "node:path";
import type { PluginReference } from "../../config/config.ts";
import type { Program } from "../../config/layouts/layout.ts";
import { pluginPanes } from "../../session/panes/background.ts";
import { resolvePlugin } from "../../session/panes/programs.ts";
import type { Pane, Session } from "../../session/state.ts";

/** What tells one plugin from another. The directory from which it was asked for does not. */
function identity({
  caller_cwd: _folder,
  ...rest
}: PluginReference["configuration"]): PluginReference["configuration"] {
  return rest;
}

/** A layout or an alias may name a file by a relative path, or without its ending. */
function isSameLocation(session: Session, url: string, pane: Pane, other: string): boolean {
  const fileOf = (text: string, cwd: string): string => resolve(cwd, text.slice("file:".length)).replace(/\.wasm$/, "");
  if (!url.startsWith("file:") || !other.startsWith("file:")) return url === other;
  return url === other || fileOf(url, session.cwd) === fileOf(other, pane.cwd);
}

/** The running plugins at a program's location and, unless `anyConfiguration`, with its configuration. */
export function runningPlugins(
  session: Session,
  { url, configuration }: Extract<Program, { kind: "plugin" }>,
  anyConfiguration = false,
): Pane[] {
  const wanted = resolvePlugin(session.config, url, configuration);
  return pluginPanes(session).filter((pane) => {
    const { program } = pane;
    if (program.kind !== "plugin" || !isSameLocation(session, wanted.url, pane, program.url)) return false;
    return anyConfiguration || Bun.deepEquals(identity(program.configuration), identity(wanted.configuration));
  });
}
