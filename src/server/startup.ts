// Reads the config, layout and save that a new session starts from. This runs in the command that starts it.

import { configContext } from "../actions/bindings/index.ts";
import { withFoldersFrom } from "../actions/core/option-args.ts";
import { failed } from "../base/errors.ts";
import { andThen, type Eventual } from "../base/eventual.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import { combine, readLayer } from "../config/layer.ts";
import type { Layout, LayoutSource } from "../config/layouts/layout.ts";
import { fetchLayout, isRemoteLayout, loadLayout } from "../config/layouts/load.ts";
import { flagWarnings } from "../config/options/option-warnings.ts";
import { freshName } from "../directory/names.ts";
import type { Size } from "../layout/rect.ts";
import { close } from "../os/ipc/descriptor.ts";
import { connectTo } from "../os/ipc/socket.ts";
import { withVariables } from "../os/process/variables.ts";
import { clampWindow, type StartFlags, type StartRequest } from "../protocol/messages.ts";
import type { SavedAsTmux } from "../protocol/tmux.ts";
import { checkSessionName, FORMER_SUFFIX, socketPath } from "../storage/paths.ts";
import { isSaved } from "../storage/saves.ts";
import type { SavedSession } from "./saving/format.ts";
import type { Resurrection } from "./saving/restore.ts";
import { type KeptSettings, readOptions, readSaved } from "./settings/config-source.ts";

/** All that a server needs to open a session. It is plain data, sent by the command that starts the session. */
export interface StartupConfig extends KeptSettings {
  name: string;
  cwd: string;
  size: Size;
  layout: Layout;
  startFlags?: StartFlags;
  isShared?: boolean;
  isWatchable?: boolean;
  defaults?: ProcessDefaults;
}

export interface Startup {
  session: StartupConfig;
  /** The config says to attach to a running session that has the name. */
  attachesIfTaken: boolean;
  /** What the command line has asked for in vain. */
  warnings: string[];
  /** Set if it is being resurrected, and was made as tmux. */
  tmux: SavedAsTmux | undefined;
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

/** The code that reads saves is loaded only if there is one. */
function restore(name: string, how: Resurrection): SavedSession | undefined {
  if (!isSaved(name)) return undefined;
  return (require("./saving/restore.ts") as typeof import("./saving/restore.ts")).restoreSession(name, how);
}

/** What is known before the layout has been found. */
interface FirstReading extends Pick<KeptSettings, "source" | "saved"> {
  flags: KeptSettings["source"]["flags"];
  restored: SavedSession | undefined;
}

/** Paths in the files are expanded with the variables of `defaults`. */
export function readStartup(request: StartRequest, defaults: ProcessDefaults): Eventual<Startup> {
  const { variables } = defaults;
  return withVariables(variables, () => {
    const { cwd, place = {}, name, resurrect } = request;
    const flags = withFoldersFrom(cwd, readOptions(request.options ?? {}));
    const resurrection: Resurrection = {
      runsCommands: resurrect === "running",
      variables,
      place,
      resumesAgents: (started) => {
        const { layer } = readSaved({
          place,
          cwd,
          flags: { ...started?.options, ...flags, default_layout: "default" },
        });
        return combine([layer, { options: started?.options ?? {} }, { options: flags }]).options.resume_agents;
      },
    };
    const restored = resurrect && name !== undefined ? restore(name, resurrection) : undefined;
    // A save, or a layout on the command line, stands in for the config's, which then need not load.
    const hasLayout = restored !== undefined || (request.layout.name ?? request.layout.text) !== undefined;
    const sourceFlags = hasLayout
      ? { ...restored?.startup?.config.options, ...flags, default_layout: "default" }
      : flags;
    const source = { place, cwd, flags: sourceFlags };
    const saved = readSaved(source);
    const { options, layoutFolder: folder } = combine([{ ...saved.layer, keyEdits: [] }, { options: flags }]);
    const wanted = { ...request.layout, name: request.layout.name ?? options.default_layout, folder, cwd };
    return andThen(restored ?? findLayout(wanted), (layout: Layout) =>
      withVariables(variables, () => complete(request, defaults, { source, saved, flags, restored }, layout)),
    );
  });
}

function complete(
  request: StartRequest,
  defaults: ProcessDefaults,
  { source, saved, flags, restored }: FirstReading,
  { config: nodes = [], tabs, newTab, swaps, cwd: layoutCwd }: Layout,
): Eventual<Startup> {
  const { cwd, startFlags, resurrect } = request;
  const startup = restored?.startup;
  const inLayout = startup?.config ?? readLayer(nodes, configContext(cwd), { below: saved.layer, flags }).layer;
  const startLayers = [inLayout, { options: flags }];
  const config = combine([saved.layer, ...startLayers]);
  const { session_name, attach_to_session, web_sharing } = config.options;
  const name = checkSessionName(request.name ?? session_name ?? freshName());
  if (!restored && isSaved(name) && !takesConnections(name)) {
    if (!attach_to_session && !resurrect) throw heldByExited(name);
    return readStartup({ ...request, name, resurrect: resurrect ?? "waiting" }, defaults);
  }
  return {
    session: {
      name,
      cwd: restored?.origin ?? cwd,
      size: clampWindow(request.window),
      source,
      saved,
      startLayers,
      layout: { tabs, newTab, swaps, cwd: layoutCwd },
      startFlags: {
        ...startFlags,
        maxPanes: startFlags?.maxPanes ?? startup?.maxPanes,
        dataFolder: startFlags?.dataFolder ?? startup?.dataFolder,
      },
      defaults,
      isShared: web_sharing === "on" || (web_sharing === "off" && request.shared === true),
      isWatchable: web_sharing === "on",
    },
    attachesIfTaken: attach_to_session,
    tmux: restored?.tmux,
    warnings: flagWarnings(flags, [saved.layer, ...startLayers], config, configContext(cwd)),
  };
}
