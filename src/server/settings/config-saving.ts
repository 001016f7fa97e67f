// File jobs that write a change into the user's config, or say what that would do.
import { existsSync } from "node:fs";
import { writeBinding } from "../../actions/bindings/binding-text.ts";
import { configContext } from "../../actions/bindings/index.ts";
import { failed } from "../../base/errors.ts";
import type { ConfigChange } from "../../config/config.ts";
import { editConfig } from "../../config/edit/edit.ts";
import { type BindingText, keybindsOf } from "../../config/edit/keys.ts";
import { lineChanges, type SavePreview } from "../../config/edit/line-changes.ts";
import { type KdlNode, parseKdl, readKdlText } from "../../config/kdl/index.ts";
import { nodeText } from "../../config/kdl/splice.ts";
import { Warnings } from "../../config/kdl/warnings.ts";
import { type ConfigLayer, readLayer } from "../../config/layer.ts";
import type { OptionName } from "../../config/options/options.ts";
import { readOnlyReason, writeUserFile } from "../../os/files/user-file.ts";
import type { ConfigSource } from "./config-source.ts";

export interface SaveRequest {
  file: string;
  source: ConfigSource;
  /** The file as it was last read. */
  saved: ConfigLayer;
  change: Pick<ConfigChange, "text" | "keyEdits">;
}

function edited({ file, source, saved, change }: SaveRequest): [before: string, after: string] {
  const { cwd, flags } = source;
  const { layoutFolder, folderThemes } = saved;
  const before = existsSync(file) ? readKdlText(file) : "";
  const settings = parseKdl(change.text ?? "", "config").nodes;
  const written = readLayer(settings, configContext(cwd), { below: saved }).layer;
  const known = bindingTexts(settings, cwd);
  const read = (nodes: readonly KdlNode[]): ConfigLayer =>
    readLayer(nodes, configContext(cwd), { below: { layoutFolder, folderThemes }, flags }).layer;
  const after = editConfig(before, {
    fileName: file,
    settings,
    keyEdits: [...(written.keyEdits ?? []), ...(change.keyEdits ?? [])],
    read,
    write: (actions) => known.getOrInsertComputed(JSON.stringify(actions), () => writeBinding(actions)),
  });
  const inForce = read(parseKdl(after, file).nodes).options ?? {};
  const lost = Object.entries(written.options ?? {}).find(
    ([name, value]) => !Bun.deepEquals(inForce[name as OptionName], value),
  );
  if (lost)
    throw failed(
      `${lost[0]} cannot be saved in ${file}.`,
      "Its girih block, or a file that it includes, overrides it.",
    );
  return [before, after];
}

export function previewConfigChange(request: SaveRequest): SavePreview {
  return { file: request.file, changes: lineChanges(...edited(request)), refusal: readOnlyReason(request.file) };
}

/** Returns the path of the backup, if one was made. */
export function saveConfigChange(request: SaveRequest): string | undefined {
  const [before, after] = edited(request);
  return after === before ? undefined : writeUserFile(request.file, after, { backsUp: true });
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
