import { existsSync, renameSync, rmSync } from "node:fs";
import { failed, invalid, UserError } from "../../base/errors.ts";
import { reasonOf } from "../../os/files/files.ts";
import { statsOf } from "../../os/files/stats.ts";
import { writeUserFile } from "../../os/files/user-file.ts";
import { parseKdl, readKdlText } from "../kdl/index.ts";
import { builtinLayoutText } from "./builtin.ts";
import type { Layout } from "./layout.ts";
import { readLayout } from "./read.ts";

// The layouts that the user keeps by name, each a file in the layout folder.

const MAX_NAME_BYTES = 200;

/** The only way from a name to a path. The name may come with its `.kdl`. */
export function layoutPath(folder: string, given: string): string {
  const name = given.replace(/\.kdl$/, "");
  if (name.trim() === "" || /^\.|[/\\\p{Cc}]|\.swap$/u.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw invalid(
      `${JSON.stringify(given.slice(0, MAX_NAME_BYTES))} cannot name a layout.`,
      `A name is not blank, has at most ${MAX_NAME_BYTES} bytes and no slashes, and neither starts with "." nor ends in ".swap".`,
    );
  }
  return `${folder}/${name}.kdl`;
}

export function existingLayoutPath(folder: string, name: string): string {
  const path = layoutPath(folder, name);
  if (statsOf(path)) return path;
  throw new UserError({ code: "not_found", message: `There is no layout ${JSON.stringify(name)} in ${folder}.` });
}

function swapPath(path: string): string {
  return path.replace(/\.kdl$/, ".swap.kdl");
}

function refuseIfTaken(path: string, name: string): void {
  if (!statsOf(path)) return;
  throw new UserError({ code: "conflict", message: `There is a layout ${JSON.stringify(name)} already.` });
}

function changeFile(verb: string, path: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    throw failed(`Cannot ${verb} ${path}: ${reasonOf(error)}.`);
  }
}

export function parseLayout(text: string, name = "layout"): Layout {
  return readLayout({ document: parseKdl(text, name) });
}

/** The user's layout of that name, or else the built-in one. */
export function layoutText(folder: string, name: string): string {
  const builtin = existsSync(layoutPath(folder, name)) ? undefined : builtinLayoutText(name);
  return builtin ?? readKdlText(existingLayoutPath(folder, name));
}

/** The file only ever holds a layout that loads. */
export function saveLayout(folder: string, name: string, text: string, overwrite: boolean): void {
  const path = layoutPath(folder, name);
  if (!overwrite) refuseIfTaken(path, name);
  parseLayout(text, name);
  writeUserFile(path, text);
}

/** Its swap layouts go with it, or a later layout of that name would inherit them. */
export function deleteLayout(folder: string, name: string): void {
  const path = existingLayoutPath(folder, name);
  changeFile("delete", path, () => {
    rmSync(path);
    rmSync(swapPath(path), { force: true });
  });
}

export function renameLayout(folder: string, name: string, newName: string): void {
  const [from, to] = [existingLayoutPath(folder, name), layoutPath(folder, newName)];
  if (from === to) return;
  const hasSwaps = statsOf(swapPath(from)) !== undefined;
  refuseIfTaken(to, newName);
  if (hasSwaps) refuseIfTaken(swapPath(to), `${newName}.swap`);
  changeFile("rename", from, () => {
    renameSync(from, to);
    if (hasSwaps) renameSync(swapPath(from), swapPath(to));
  });
}
