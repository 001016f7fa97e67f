import { configContext } from "../actions/bindings/index.ts";
import { checkArgs } from "../actions/core/arg.ts";
import { OPTION_ARGS, withFoldersFrom } from "../actions/core/option-args.ts";
import { failed } from "../base/errors.ts";
import type { Eventual } from "../base/eventual.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import type { Config } from "../config/config.ts";
import { parseKdl } from "../config/kdl/index.ts";
import { type ConfigLayer, combine, readLayer } from "../config/layer.ts";
import type { Layout, LayoutSource } from "../config/layouts/layout.ts";
import { fetchLayout, isRemoteLayout, loadLayout } from "../config/layouts/load.ts";
import { loadSaved, type Saved } from "../config/load.ts";
import { flagWarnings } from "../config/options/option-warnings.ts";
import type { Options } from "../config/options/options.ts";
import { freshName } from "../directory/names.ts";
import type { Size } from "../layout/rect.ts";
import { close } from "../os/ipc/descriptor.ts";
import { connectTo } from "../os/ipc/socket.ts";
import {
  type ConfigPlace,
  clampWindow,
  type OptionValues,
  type StartFlags,
  type StartRequest,
} from "../protocol/messages.ts";
import { checkSessionName, FORMER_SUFFIX, socketPath } from "../storage/paths.ts";
import { isSaved } from "../storage/saves.ts";
import { restoreSession } from "./saving/restore.ts";

/** What decides which files are read, and so is needed to read them again. */
export interface ConfigSource {
  place: ConfigPlace;
  /** Where relative paths in them start. */
  cwd: string;
  flags: Partial<Options>;
}

/** All that has been read and decided before a session's first pane opens. */
export interface StartupConfig {
  name: string;
  cwd: string;
  size: Size;
  source: ConfigSource;
  saved: Saved;
  /** What the layout and the command line lay over the saved config. */
  startLayers: ConfigLayer[];
  config: Config;
  layout: Layout;
  startFlags?: StartFlags;
  isShared?: boolean;
  defaults?: ProcessDefaults;
  /** What the command line has asked for in vain. */
  warnings?: string[];
}

export function readSaved({ place, cwd, flags }: ConfigSource): Saved {
  return loadSaved(place, configContext(cwd), flags);
}

export function readTextLayer(text: string, cwd: string, below: ConfigLayer): ReturnType<typeof readLayer> {
  return readLayer(parseKdl(text, "config").nodes, configContext(cwd), { below });
}

export function readOptions(values: OptionValues): Partial<Options> {
  return checkArgs(OPTION_ARGS, values);
}

export function findLayout(source: LayoutSource): Eventual<Layout> {
  return source.name !== undefined && isRemoteLayout(source.name) ? fetchLayout(source.name) : loadLayout(source);
}

function takesConnections(name: string): boolean {
  const path = socketPath(name);
  try {
    close(connectTo(path));
    return !path.endsWith(FORMER_SUFFIX);
  } catch {
    return false;
  }
}

function heldByExited(name: string): Error {
  return failed(
    `Session "${name}" already exists, and has exited.`,
    `Resurrect it with \`girih attach ${name}\`, free the name with \`girih delete-session ${name}\`, or choose another.`,
  );
}

export async function readStartup(order: StartRequest): Promise<StartupConfig> {
  const { cwd, place = {} } = order;
  const flags = withFoldersFrom(cwd, readOptions(order.options ?? {}));
  const resurrection = { runsCommands: order.resurrect === "running", variables: order.defaults?.variables ?? {} };
  const restored = order.resurrect && order.name !== undefined ? restoreSession(order.name, resurrection) : undefined;
  const startup = restored?.startup;
  // A save, or a layout on the command line, stands in for the config's, which then need not load.
  const hasLayout = restored !== undefined || (order.layout.name ?? order.layout.text) !== undefined;
  const source = {
    place,
    cwd,
    flags: hasLayout ? { ...startup?.config.options, ...flags, default_layout: "default" } : flags,
  };
  const saved = readSaved(source);
  const { options, layoutFolder } = combine([{ ...saved.layer, keyEdits: [] }, { options: flags }]);
  const layout =
    restored ??
    (await findLayout({
      ...order.layout,
      name: order.layout.name ?? options.default_layout,
      folder: layoutFolder,
      cwd,
    }));
  const inLayout =
    startup?.config ?? readLayer(layout.config ?? [], configContext(cwd), { below: saved.layer, flags }).layer;
  const startLayers = [inLayout, { options: flags }];
  const config = combine([saved.layer, ...startLayers]);
  const name = checkSessionName(order.name ?? config.options.session_name ?? freshName());
  if (!restored && isSaved(name) && !takesConnections(name)) {
    if (!config.options.attach_to_session && !order.resurrect) throw heldByExited(name);
    return readStartup({ ...order, name, resurrect: order.resurrect ?? "waiting" });
  }
  const sharing = config.options.web_sharing;
  return {
    name,
    cwd: restored?.origin ?? cwd,
    size: clampWindow(order.window),
    source,
    saved,
    startLayers,
    config,
    layout,
    startFlags: {
      ...order.startFlags,
      maxPanes: order.startFlags?.maxPanes ?? startup?.maxPanes,
      dataFolder: order.startFlags?.dataFolder ?? startup?.dataFolder,
    },
    defaults: order.defaults,
    isShared: sharing === "on" || (sharing === "off" && order.shared === true),
    warnings: flagWarnings(flags, [saved.layer, ...startLayers], config, configContext(cwd)),
  };
}
