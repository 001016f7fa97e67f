// What a running session reads of the config. These run in a file worker.

import { configContext } from "../../actions/bindings/index.ts";
import { failed } from "../../base/errors.ts";
import { danglingLink } from "../../config/find.ts";
import { Warnings } from "../../config/kdl/warnings.ts";
import { type ConfigLayer, combine } from "../../config/layer.ts";
import { type Saved, stampsOf } from "../../config/load.ts";
import { flagWarnings } from "../../config/options/option-warnings.ts";
import type { Options } from "../../config/options/options.ts";
import { readThemeFolder } from "../../config/themes/read.ts";
import { type ConfigSource, readSaved } from "./config-source.ts";

/** How the files of a config differ from when they were read. "gone" is that one of them is no longer there. */
export function changeIn({ watch, stamps }: Pick<Saved, "watch" | "stamps">): "none" | "edited" | "gone" {
  const now = watch.map(stampsOf);
  if (now.some((stamp, index) => stamp === "" && stamps[index] !== "")) return "gone";
  return Bun.deepEquals(now, stamps) ? "none" : "edited";
}

/** A file that was in use and has become a dangling link is an error. It does not mean the defaults. */
export function rereadSaved(source: ConfigSource, fileInUse: string | undefined): Saved {
  const fault = fileInUse && danglingLink(fileInUse);
  if (fault) throw failed(fault);
  return readSaved(source);
}

export interface ClientConfig {
  /** What is in the file that the client named. */
  saved: Saved | undefined;
  /** What the `options` that follow `attach` come to. */
  layer: ConfigLayer;
  warnings: string[];
}

/** `shared` are the session's layers, which count unless the client has a `source` of its own. */
export function readClientConfig(
  source: ConfigSource | undefined,
  options: Partial<Options>,
  shared: readonly ConfigLayer[],
  cwd: string,
): ClientConfig {
  const saved = source && readSaved(source);
  const { theme_dir: folder } = options;
  const layer = folder === undefined ? { options } : { options, folderThemes: readThemeFolder(folder, new Warnings()) };
  const layers = [...(saved ? [saved.layer] : shared), layer];
  return { saved, layer, warnings: flagWarnings(options, layers, combine(layers), configContext(cwd)) };
}
