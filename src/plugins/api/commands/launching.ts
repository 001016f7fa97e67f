import type { Opened } from "../../../actions/core/blocking.ts";
import { andThen, type Eventual } from "../../../base/eventual.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import type { Caller } from "../../../protocol/messages.ts";
import { awaitLaunches } from "../../../session/panes/launches.ts";
import { inheritedFolder } from "../../../session/panes/programs.ts";
import { actFor } from "../../host/acting.ts";
import type { PluginContext } from "../define.ts";
import * as events from "../events/panes.ts";
import type { FileToOpen } from "../shapes.ts";

// How a plugin's panes are opened, and how it hears what becomes of their programs.

export type ActionArgs = NonNullable<ActionCall["args"]>;
/** What a plugin gives with a command, to get it back in the events that follow. */
export type Tag = Readonly<Record<string, string>>;

export interface CommandToRun {
  path: string;
  args?: readonly string[] | undefined;
  cwd?: string | undefined;
}

const EVENTS = {
  command: { opened: events.CommandPaneOpened, exited: events.CommandPaneExited, again: events.CommandPaneReRun },
  edit: { opened: events.EditPaneOpened, exited: events.EditPaneExited, again: events.EditPaneOpened },
};

/** Poses as a script run in the plugin's pane, so that "near" means near the plugin. */
export function callerOf({ session, client, pane }: PluginContext): Caller {
  return { cwd: inheritedFolder(session, client), paneId: pane.id };
}

/** Runs an action that opens a pane. */
export function launch(context: PluginContext, name: string, args: ActionArgs, tag: Tag = {}): Eventual<Opened> {
  return andThen(actFor(context, { name, args }, callerOf(context)) as Eventual<Opened>, (opened) => {
    follow(context, opened.pane_id, tag);
    const { session } = context;
    const launching = session.paneRuntime.launchingPanes().filter(({ id }) => id === opened.pane_id);
    // So that the plugin's next command finds the program.
    return launching.length > 0 ? awaitLaunches(session, launching).then(() => opened) : opened;
  });
}

export function paneIdOf(opened: Eventual<Opened>): Eventual<string> {
  return andThen(opened, ({ pane_id }) => pane_id);
}

/** Tells a plugin of each start and end of the command or editor in a pane that it has opened. */
export function follow(plugin: PluginContext, paneId: string, context: Tag): void {
  const { session, signal } = plugin;
  const pane = session.panes[paneId];
  if (!pane || signal.aborted) return;
  const { program } = pane;
  if (program.kind !== "command" && program.kind !== "edit") return;
  const { opened, exited, again } = EVENTS[program.kind];
  let isRunning = true;
  const ended = (status: number | null): void => {
    if (!isRunning) return;
    isRunning = false;
    plugin.send(exited, { paneId, exitCode: status ?? undefined, context });
  };
  const stop = (): void => {
    stopObserving();
    signal.removeEventListener("abort", stop);
  };
  const stopObserving = session.events.subscribe((event) => {
    if (!("pane" in event) || event.pane !== pane) return;
    if (event.type === "pane_exited") {
      ended(event.status);
    } else if (event.type === "pane_closed") {
      stop();
      ended(null);
    } else if (event.type === "pane_started" && pane.program === program) {
      isRunning = true;
      plugin.send(again, { paneId, context });
    }
  });
  signal.addEventListener("abort", stop);
  plugin.send(opened, { paneId, context });
}

export function folderArg({ folders }: PluginContext, cwd: string | undefined): string | undefined {
  return cwd === undefined ? undefined : folders.resolve(cwd);
}

export function fileArgs({ folders }: PluginContext, { path, line, cwd = "." }: FileToOpen): ActionArgs {
  return { file: folders.resolve(path), lineNumber: line, cwd: folders.resolve(cwd) };
}

export function commandArgs(context: PluginContext, { path, args = [], cwd }: CommandToRun): ActionArgs {
  return { command: [path, ...args], cwd: folderArg(context, cwd) };
}

/** Opens the editor on a real path, and gives its pane's id. `place` holds arguments of the action `edit`. */
export function openEditor(context: PluginContext, file: string, place: ActionArgs, tag?: Tag): Eventual<string> {
  return paneIdOf(launch(context, "edit", { file, ...place }, tag));
}
