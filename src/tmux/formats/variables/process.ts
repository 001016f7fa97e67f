// What runs in a pane.

import { system } from "../../../os/ffi/system.ts";
import { activityOf } from "../../../session/activity/activity.ts";
import type { PaneTty } from "../../../session/ports.ts";
import type { TmuxPane } from "../../model.ts";
import { option } from "../../options/read.ts";
import { isEmptyCommand } from "../../panes/empty.ts";
import { nameForCommand } from "../../tree/names.ts";
import { ofPane, ofWindow, paneText, type Subject, type Variables } from "./variable.ts";

function ttyOf({ window, pane }: TmuxPane, subject: Subject): PaneTty | undefined {
  subject.tty ??= window.home.processes.ttyOf(pane);
  return subject.tty;
}

const commands = new WeakMap<TmuxPane, { job: number; time: number | undefined; name: string }>();

/** Reading a process's arguments is most of the cost of a list, so they are read again only once it has run. */
function commandOf(pane: TmuxPane, job: number): string {
  const time = system.processorTimeOf?.(job);
  const known = commands.get(pane);
  if (time !== undefined && known?.job === job && known.time === time) return known.name;
  const name = nameForCommand(system.argumentsOf(job)?.[0] ?? "");
  commands.set(pane, { job, time, name });
  return name;
}

function currentCommand(pane: TmuxPane, subject: Subject): string {
  const job = ttyOf(pane, subject)?.job;
  const running = job === undefined ? undefined : commandOf(pane, job);
  const { server, session } = subject;
  return running || nameForCommand(pane.startCommand.join(" ") || option(server, "default-shell", session));
}

function currentPath(pane: TmuxPane, subject: Subject): string | undefined {
  const tty = ttyOf(pane, subject);
  if (!tty) return undefined;
  return tty.job === undefined ? pane.pane.cwd : (system.directoryOf(tty.job) ?? system.directoryOf(tty.pid));
}

export const PROCESS_VARIABLES: Variables = {
  pane_current_command: paneText(ofPane("The name of the program in the foreground", currentCommand)),
  pane_current_path: paneText(ofPane("The directory of the program in the foreground", currentPath)),
  pane_pid: ofPane(
    "The id of the pane's first process",
    (pane, subject) => ttyOf(pane, subject)?.pid ?? (isEmptyCommand(pane.startCommand) ? 0 : undefined),
  ),
  pane_tty: ofPane("The path of the pane's terminal", (pane, subject) => ttyOf(pane, subject)?.path),

  girih_agent: ofPane(
    "The kind of agent that the pane runs, if any",
    ({ window, pane }) => activityOf(window.home, pane).agent,
  ),
  girih_message: paneText(
    ofPane(
      "What goes with the pane's state, such as an agent's question",
      ({ window, pane }) => activityOf(window.home, pane).message ?? undefined,
    ),
  ),
  girih_pane_id: ofPane("The pane's id in girih's commands, such as `terminal_1`", ({ pane }) => pane.id),
  girih_session: paneText(ofWindow("The girih session that has the window's tab", ({ home }) => home.name)),
  girih_state: ofPane(
    "The pane's state, such as `working` or `blocked`",
    ({ window, pane }) => activityOf(window.home, pane).state,
  ),
  girih_tab_id: ofWindow("The id of the window's tab in girih's commands", ({ tab }) => tab.id),
};
