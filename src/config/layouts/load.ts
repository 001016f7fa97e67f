import { existsSync, readdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { failed } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import type { GivenLayout } from "../../protocol/messages.ts";
import { layoutFoldersFrom } from "../find.ts";
import { parseKdlBytes } from "../kdl/file.ts";
import { Includer } from "../kdl/include.ts";
import { parseKdl, readKdlFile } from "../kdl/index.ts";
import type { KdlDocument } from "../kdl/nodes.ts";
import { builtinLayoutNames, builtinLayoutText, builtinSwapText } from "./builtin.ts";
import { contentsIn } from "./contents.ts";
import { defaultLayout } from "./default-layout.ts";
import { spliced, withIncludes } from "./includes.ts";
import type { Layout, LayoutSource } from "./layout.ts";
import { findLayoutFile, isLayoutPath, swapFileOf } from "./paths.ts";
import { type LayoutFiles, readLayout } from "./read.ts";

export { fetchLayout, isRemoteLayout } from "./remote.ts";

/** Finds and reads a layout that is on this machine. One for which `isRemoteLayout` holds needs `fetchLayout`. */
export function loadLayout({ text, given, name = "default", folder, cwd }: LayoutSource): Layout {
  if (text !== undefined) return readLocal({ document: parseKdl(text, "--layout-string") }, cwd);
  if (given) return loadGiven(given);
  if (isLayoutPath(name)) return loadFile(findLayoutFile(resolve(cwd, name)));
  const folders = folder === undefined ? [] : layoutFoldersFrom(resolve(cwd, folder));
  const own = folders.map((each) => resolve(each, `${name}.kdl`)).find(existsSync);
  return own ? loadFile(own) : loadBuiltin(name, folders);
}

/** The file or folder in which `loadLayout` looks. */
export function layoutPlace({ name = "default", folder = "/", cwd }: LayoutSource): string {
  return resolve(cwd, isLayoutPath(name) ? name : folder);
}

/** Only a layout of this machine can include files. */
function readLocal({ document, swapDocument, ...rest }: LayoutFiles, folder: string): Layout {
  const includer = new Includer(folder);
  return readLayout({
    ...rest,
    document: withIncludes(document, includer),
    swapDocument: swapDocument && { ...swapDocument, nodes: spliced(swapDocument.nodes, includer) },
  });
}

function loadGiven({ path, base64, swapBase64 }: GivenLayout): Layout {
  const parse = (encoded: string, name: string): KdlDocument => parseKdlBytes(Buffer.from(encoded, "base64"), name);
  const swapDocument = swapBase64 === undefined ? undefined : parse(swapBase64, swapFileOf(path));
  return readLocal(
    { document: parse(base64, path), swapDocument, readContents: contentsIn(dirname(path)) },
    dirname(path),
  );
}

function loadFile(path: string): Layout {
  const swapPath = swapFileOf(path);
  const document = readKdlFile(path);
  const swapDocument = existsSync(swapPath) ? readKdlFile(swapPath) : undefined;
  return readLocal({ document, swapDocument, readContents: contentsIn(dirname(path)) }, dirname(path));
}

function loadBuiltin(name: string, folders: readonly string[]): Layout {
  if (name === "default") return defaultLayout();
  const text = builtinLayoutText(name);
  if (text === undefined) {
    const names = [
      ...new Set([...folders.flatMap(layoutNamesIn).filter((own) => !own.includes(".")), ...builtinLayoutNames()]),
    ];
    const searched = folders.filter(existsSync).join(", ") || folders[0];
    throw failed(
      `There is no layout ${JSON.stringify(name)}${searched ? ` in ${searched} or` : ""} among the built-in ones.`,
      nearestHint(name, names) ?? `The layouts are: ${names.join(", ")}.`,
    );
  }
  const swapText = builtinSwapText(name);
  return readLayout({
    document: parseKdl(text, `${name}.kdl`),
    swapDocument: swapText === undefined ? undefined : parseKdl(swapText, `${name}.swap.kdl`),
  });
}

export function layoutNamesIn(folder: string): string[] {
  try {
    const files = readdirSync(folder).sort();
    return files.flatMap((file) => /^([^.].*)(?<!\.swap)\.kdl$/.exec(file)?.[1] ?? []);
  } catch {
    return [];
  }
}
