import { type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { layoutFoldersFrom } from "../../config/find.ts";
import { builtinLayoutNames } from "../../config/layouts/builtin.ts";
import { layoutNamesIn, loadLayout } from "../../config/layouts/load.ts";
import { layoutPath } from "../../config/layouts/store.ts";
import { stampOf } from "../../os/files/files.ts";
import { currentVariables, withVariables } from "../../os/process/variables.ts";
import { configHome } from "../../storage/paths.ts";
import type { PluginContext } from "../api/define.ts";
import { type LayoutInfo, type LayoutListing, type LayoutMetadata, metadataOf } from "../api/layout.ts";

// The layouts that plugins can list and name.

const MAX_LISTED_LAYOUTS = 500;

type Examined = { metadata: LayoutMetadata } | { error: string };

/** A file worker's cache by path, so that a file is parsed again only when it or the variables have changed. */
const examined = new Map<string, Examined & { stamp: string }>();

/** A session with no config folder has the one that girih would read if it were there. */
export function layoutFolder({ session, client }: PluginContext): string {
  return resolve(
    session.cwd,
    client.config.layoutFolder ?? `${withVariables(session.defaults.variables, configHome)}/girih/layouts`,
  );
}

/** The arguments by which an action takes a layout. */
export function layoutArgs(context: PluginContext, { name, source }: LayoutInfo): Eventual<Record<string, string>> {
  if (source === "stringified") return { layoutString: name };
  if (source !== "file") return { layout: name };
  const folder = layoutFolder(context);
  if (name.includes("/"))
    return { layout: name.startsWith("/") ? context.folders.resolve(name) : resolve(folder, name) };
  return context.services.files
    .run(folder, findLayoutFile, folder, name)
    .then((path): Record<string, string> => (path ? { layout: path } : { layout: name, layoutDir: folder }));
}

/** Runs in a file worker. */
export function findLayoutFile(folder: string, name: string): string | undefined {
  return layoutFoldersFrom(folder)
    .map((each) => layoutPath(each, name))
    .find((path) => stampOf(path));
}

/** Runs a job of layouts/store.ts in the folder that has the layout, or else in the one that new layouts go to. */
export async function inLayoutFolder<Args extends unknown[], Result>(
  context: PluginContext,
  job: (folder: string, name: string, ...args: Args) => Result,
  name: string,
  ...args: Args
): Promise<Awaited<Result>> {
  const { files } = context.services;
  const folder = layoutFolder(context);
  const path = await files.run(folder, findLayoutFile, folder, name);
  return await files.run(folder, job, path ? dirname(path) : folder, name, ...args);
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

/** Runs in a file worker. */
export function examineLayouts(first: string): LayoutListing {
  const paths = new Map<string, string>();
  for (const folder of layoutFoldersFrom(first))
    for (const name of layoutNamesIn(folder)) paths.getOrInsert(name, `${folder}/${name}.kdl`);
  const variables = Bun.hash(JSON.stringify(currentVariables()));
  const layouts: LayoutInfo[] = [];
  const broken: LayoutListing["broken"][number][] = [];
  for (const name of [...paths.keys()].sort().slice(0, MAX_LISTED_LAYOUTS)) {
    const path = paths.get(name)!;
    const stamp = [stampOf(path), stampOf(path.replace(/kdl$/, "swap.kdl")), variables].join();
    const last = examined.get(path);
    const found = last?.stamp === stamp ? last : { ...examine(path, fileStats(path)), stamp };
    examined.set(path, found);
    if ("error" in found) broken.push({ name, error: found.error });
    else layouts.push({ name, source: "file", metadata: found.metadata });
  }
  const builtin = builtinLayoutNames().filter((name) => name !== "welcome" && !paths.has(name));
  return { layouts: [...layouts, ...builtin.map((name): LayoutInfo => ({ name, source: "built-in" }))], broken };
}

/** The default first, then the user's own, then the built-in ones whose names those leave free. */
export async function listLayouts(context: PluginContext): Promise<LayoutListing> {
  const folder = layoutFolder(context);
  const { layouts, broken } = await context.services.files.run(folder, examineLayouts, folder);
  const usual = [context.client.config.options.default_layout, "default"];
  const first = usual.flatMap((wanted) => layouts.filter(({ name }) => name === wanted)).slice(0, 1);
  return { layouts: [...new Set([...first, ...layouts])], broken };
}
