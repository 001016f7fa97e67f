// Reads the files that `include` nodes name, for a config or a layout.

import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { reasonOf } from "../../os/files/files.ts";
import { kdlError, quoted } from "./errors.ts";
import { withoutNul } from "./fields.ts";
import { readKdlText } from "./file.ts";
import { booleanOf, type KdlNode, type Position, stringOf } from "./nodes.ts";
import { parseKdl } from "./parse.ts";
import { expandPath } from "./paths.ts";

const MAX_DEPTH = 16;
/** A file counts each time that it is included, so that a few files cannot multiply into millions. */
const MAX_FILES = 500;
const MAX_MIB = 4;

function isOptional({ props, children, at }: KdlNode): boolean {
  if (children) throw kdlError(at, "include takes no block.");
  for (const [name, given] of props) {
    if (name !== "optional") throw kdlError(given.nameAt, `${quoted(name)} is not a property of include.`);
    if (booleanOf(given) === undefined) throw kdlError(given.at, "optional takes true or false, with no quotes.");
  }
  return booleanOf(props.get("optional")) ?? false;
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function namesIn(folder: string, at: Position): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    throw kdlError(at, `Cannot read the folder ${folder}: ${reasonOf(error)}.`);
  }
}

export class Includer {
  /** The files that are being read, outermost first. */
  private readonly chain: string[] = [];
  private files = 0;
  private characters = 0;

  /** Paths in a text that is no file start from `cwd`. `follow` is told of each path before it is read. */
  constructor(
    private readonly cwd: string,
    private readonly follow?: (path: string) => void,
  ) {}

  /** Calls `take` with the nodes of each file that a node names, in order. It may include further files. */
  include(node: KdlNode, take: (nodes: KdlNode[]) => void): void {
    const from = node.at.source.name;
    const optional = isOptional(node);
    if (node.args.length === 0) throw kdlError(node.at, 'include takes a path, as in: include "keys.kdl"');
    this.chain.push(from);
    for (const given of node.args) {
      const written = stringOf(given);
      if (!written) throw kdlError(given.at, "include takes paths, in quotes.");
      const path = resolve(
        isAbsolute(from) ? dirname(from) : this.cwd,
        expandPath(withoutNul(written, given.at), given.at),
      );
      for (const file of this.filesAt(path, optional, given.at)) take(this.read(file, given.at));
    }
    this.chain.pop();
  }

  private filesAt(path: string, optional: boolean, at: Position): string[] {
    const [folder, name] = [dirname(path), basename(path)];
    const isPattern = name.includes("*");
    this.follow?.(isPattern ? folder : path);
    if (optional && !existsSync(isPattern ? folder : path)) return [];
    if (!isPattern) return [path];
    const pattern = new Bun.Glob(name);
    // Editors keep their lock files under hidden names.
    const names = namesIn(folder, at).filter((each) => pattern.match(each) && !each.startsWith("."));
    const files = names.sort().map((each) => `${folder}/${each}`);
    for (const file of files) this.follow?.(file);
    return files;
  }

  private read(path: string, at: Position): KdlNode[] {
    const start = this.chain.map(realPathOf).indexOf(realPathOf(path));
    if (start >= 0)
      throw kdlError(
        at,
        `These files include each other in a cycle: ${[...this.chain.slice(start), path].join(" > ")}.`,
      );
    if (this.chain.length > MAX_DEPTH) throw kdlError(at, `Includes nest at most ${MAX_DEPTH} deep.`);
    if (++this.files > MAX_FILES) throw kdlError(at, `At most ${MAX_FILES} files can be included.`);
    let text: string;
    try {
      text = readKdlText(path);
    } catch (error) {
      const hint = existsSync(path) ? undefined : "With optional=true, a file may be absent.";
      throw kdlError(at, messageOf(error).split("\n")[0]!, hint);
    }
    this.characters += text.length;
    if (this.characters > MAX_MIB * 2 ** 20) throw kdlError(at, `Included files may come to ${MAX_MIB} MiB at most.`);
    return parseKdl(text, path).nodes;
  }
}
