import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { writeBinding } from "../actions/binding-text.ts";
import { configContext } from "../actions/bindings/index.ts";
import type { ConfigChange } from "../config/config.ts";
import { editConfig } from "../config/edit.ts";
import { type BindingText, keybindsOf } from "../config/edit-keys.ts";
import { type KdlNode, parseKdl, readKdlText } from "../config/kdl/index.ts";
import { nodeText } from "../config/kdl/splice.ts";
import { Warnings } from "../config/kdl/warnings.ts";
import { type ConfigLayer, readLayer } from "../config/layer.ts";
import { reasonOf } from "../os/files.ts";
import { failed } from "../protocol/errors.ts";
import type { ConfigSource } from "./founding.ts";

/** Writes a change into a config file. `layer` is the change as it was read, and `saved` the file as it last was. */
export function saveChange(
  file: string,
  { cwd, flags }: ConfigSource,
  { layoutFolder, folderThemes }: ConfigLayer,
  { text = "" }: ConfigChange,
  layer: ConfigLayer,
): void {
  const before = existsSync(file) ? readKdlText(file) : "";
  const settings = parseKdl(text, "config").nodes;
  const known = bindingTexts(settings, cwd);
  const after = editConfig(before, {
    fileName: file,
    settings,
    keyEdits: layer.keyEdits ?? [],
    read: (nodes) => readLayer(nodes, configContext(cwd), { below: { layoutFolder, folderThemes }, flags }).layer,
    write: (actions) => known.getOrInsertComputed(JSON.stringify(actions), () => writeBinding(actions)),
  });
  try {
    if (after !== before) replaceFile(endOfLinks(file), after);
  } catch (error) {
    throw failed(`Cannot write ${file}: ${reasonOf(error)}.`);
  }
}

/** A binding that came as text is saved in the same words. */
function bindingTexts(nodes: readonly KdlNode[], cwd: string): Map<string, BindingText> {
  const { readAction } = configContext(cwd);
  const texts = new Map<string, BindingText>();
  for (const own of [true, false]) {
    const scope = { extended: own, warnings: new Warnings(), cwd, defaultLayout: "default", checkTabLayout: () => {} };
    for (const { children } of keybindsOf(nodes, own)?.children?.flatMap((block) => block.children ?? []) ?? []) {
      if (!children) continue;
      const text = children.map((node) => `${nodeText(node)};`).join(" ");
      texts.set(JSON.stringify(children.map((node) => readAction(node, scope))), { text, own });
    }
  }
  return texts;
}

/** Where a path leads, even by a link to a file that does not exist yet. */
function endOfLinks(path: string): string {
  // This throws for links that go round in a circle.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? endOfLinks(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** A reader sees the old file or the new, never a part. The file keeps its mode, and a read-only one is refused. */
function replaceFile(path: string, text: string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error("it is not a file");
  if (old) accessSync(path, constants.W_OK);
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${crypto.randomUUID()}.new`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: old?.mode, flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
