import { existsSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import { builtinLayoutNames } from "../config/layouts/builtin.ts";
import { layoutNamesIn, loadLayout } from "../config/layouts/load.ts";
import { layoutPath } from "../config/layouts/store.ts";
import { configHome } from "../os/paths.ts";
import { messageOf, UserError } from "../protocol/errors.ts";
import type { PluginContext } from "./contract/define.ts";
import { type LayoutInfo, type LayoutListing, type LayoutMetadata, metadataOf } from "./contract/layout.ts";

// The layouts that plugins can list and name.

const MAX_LISTED_LAYOUTS = 500;

type Examined = { metadata: LayoutMetadata } | { error: string };

/** By folder and then name, so that a file is parsed again only when it has changed. */
const examined = new Map<string, Map<string, Examined & { stamp: string }>>();

/** A session with no config folder has the one that girih would read if it were there. */
export function layoutFolder({ session, client }: PluginContext): string {
  return resolve(session.cwd, client.config.layoutFolder ?? `${configHome()}/girih/layouts`);
}

/** The arguments by which an action takes a layout. */
export function layoutArgs(context: PluginContext, { name, source }: LayoutInfo): Record<string, string> {
  if (source === "stringified") return { layoutString: name };
  if (source !== "file") return { layout: name };
  const folder = layoutFolder(context);
  if (name.includes("/"))
    return { layout: name.startsWith("/") ? context.folders.resolve(name) : resolve(folder, name) };
  const path = layoutPath(folder, name);
  return existsSync(path) ? { layout: path } : { layout: name, layoutDir: folder };
}

function fileStats(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function examine(path: string, stats: Stats | undefined): Examined {
  const seconds = (milliseconds = 0): string => `${Math.floor(milliseconds / 1000)}`;
  try {
    const { tabs } = metadataOf(loadLayout({ name: path, cwd: "/" }));
    return { metadata: { tabs, created: seconds(stats?.birthtimeMs), updated: seconds(stats?.mtimeMs) } };
  } catch (error) {
    return { error: error instanceof UserError && error.hint ? `${error.message}\n${error.hint}` : messageOf(error) };
  }
}

/**
 * The default first, then the user's own, then the built-in ones whose names those leave free. Each file is parsed in
 * a turn of its own.
 */
export async function listLayouts(context: PluginContext): Promise<LayoutListing> {
  const folder = layoutFolder(context);
  const names = layoutNamesIn(folder).slice(0, MAX_LISTED_LAYOUTS);
  const known = examined.getOrInsertComputed(folder, () => new Map());
  for (const name of known.keys()) if (!names.includes(name)) known.delete(name);
  const layouts: LayoutInfo[] = [];
  const broken: LayoutListing["broken"][number][] = [];
  for (const name of names) {
    const path = `${folder}/${name}.kdl`;
    const stats = fileStats(path);
    const stamp = [stats?.ino, stats?.ctimeMs, stats?.size, fileStats(`${folder}/${name}.swap.kdl`)?.ctimeMs].join();
    if (known.get(name)?.stamp !== stamp) await new Promise<void>((resume) => context.session.host.after(0, resume));
    const last = known.get(name);
    const found = last?.stamp === stamp ? last : { ...examine(path, stats), stamp };
    known.set(name, found);
    if ("error" in found) broken.push({ name, error: found.error });
    else layouts.push({ name, source: "file", metadata: found.metadata });
  }
  const builtin = builtinLayoutNames().filter((name) => name !== "welcome" && !names.includes(name));
  layouts.push(...builtin.map((name): LayoutInfo => ({ name, source: "built-in" })));
  const usual = [context.client.config.options.default_layout, "default"];
  const first = usual.flatMap((wanted) => layouts.filter(({ name }) => name === wanted)).slice(0, 1);
  return { layouts: [...new Set([...first, ...layouts])], broken };
}
