import { configContext } from "../../actions/bindings/index.ts";
import { checkArgs } from "../../actions/core/arg.ts";
import { OPTION_ARGS } from "../../actions/core/option-args.ts";
import { invalid } from "../../base/errors.ts";
import { parseKdl } from "../../config/kdl/index.ts";
import { type ConfigLayer, readLayer } from "../../config/layer.ts";
import { loadSaved, type Saved } from "../../config/load.ts";
import type { Options } from "../../config/options/options.ts";
import type { ConfigPlace, OptionValues } from "../../protocol/messages.ts";

/** What decides which files are read, and so is needed to read them again. */
export interface ConfigSource {
  place: ConfigPlace;
  /** Where relative paths in them start. */
  cwd: string;
  flags: Partial<Options>;
}

/** What a session's config is made from. */
export interface KeptSettings {
  source: ConfigSource;
  saved: Saved;
  /** What the layout and the command line lay over the saved config. */
  startLayers: ConfigLayer[];
}

export function readSaved({ place, cwd, flags }: ConfigSource): Saved {
  return loadSaved(place, configContext(cwd), flags);
}

export function readTextLayer(text: string, cwd: string, below: ConfigLayer): ReturnType<typeof readLayer> {
  const read = readLayer(parseKdl(text, "config").nodes, configContext(cwd), { below });
  if (read.layer.eventCommands)
    throw invalid("Commands on events belong to the session, not to one client.", "Put them in the config file.");
  return read;
}

export function readOptions(values: OptionValues): Partial<Options> {
  return checkArgs(OPTION_ARGS, values);
}
