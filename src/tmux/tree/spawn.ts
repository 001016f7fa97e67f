// Starts panes' programs as tmux does: in a login shell, with tmux's environment.

import { resolve } from "../../base/path.ts";
import type { PaneSpec, Program } from "../../config/layouts/layout.ts";
import type { Size } from "../../layout/rect.ts";
import type { ProgramStart } from "../../session/adapter.ts";
import { markChanged } from "../../session/changes.ts";
import { awaitLaunches } from "../../session/panes/launches.ts";
import { createPane, discardPane, startPanes } from "../../session/panes/programs.ts";
import { changeFirstTerminal, SHELL } from "../../session/panes/specs.ts";
import { openTab } from "../../session/panes/tabs.ts";
import type { Pane, Session } from "../../session/state.ts";
import { variablesFor } from "../environment.ts";
import { locate, ownerOf, paneFor } from "../lookup.ts";
import type { TmuxPane, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { isEmptyCommand, leaveEmpty } from "../panes/empty.ts";
import { nameForCommand } from "./names.ts";
import { addPane, createWindow, paneIdOf, removePane } from "./windows.ts";

/** What a command that makes a pane says of its program. */
export interface Spawn {
  /** Whose options and environment it has. */
  session: TmuxSession;
  /** One word is for the shell, and several are run as they are. With none, it is `default-command` or a shell. */
  command: readonly string[];
  cwd: string;
  /** Each is NAME=value. */
  variables: readonly string[];
}

/** The session for which a server is starting a pane at this moment. */
const spawning = new WeakMap<TmuxServer, TmuxSession>();

/** Programs get the environment of `session`, until the function that this returns is called. */
export function beginSpawning(server: TmuxServer, session: TmuxSession): () => void {
  spawning.set(server, session);
  return () => spawning.delete(server);
}

export function spawningFor<Result>(server: TmuxServer, session: TmuxSession, start: () => Result): Result {
  const end = beginSpawning(server, session);
  try {
    return start();
  } finally {
    end();
  }
}

function startCommandOf(server: TmuxServer, { session, command }: Spawn): string[] {
  const usual = option(server, "default-command", session);
  return command.length > 0 || usual === "" ? [...command] : [usual];
}

function programOf(server: TmuxServer, spawn: Spawn): Program {
  const words = startCommandOf(server, spawn);
  if (words.length === 0) return SHELL.program;
  const argv = words.length > 1 ? words : [option(server, "default-shell", spawn.session), "-c", words[0]!];
  return { kind: "command", argv, closeOnExit: true };
}

export function assignmentsIn(words: readonly string[]): Record<string, string> {
  const pairs = words.map((word) => /^([^=]+)=(.*)$/s.exec(word)?.slice(1));
  return Object.fromEntries(pairs.filter((pair) => pair !== undefined));
}

export function specOf(server: TmuxServer, spawn: Spawn): PaneSpec {
  const env = spawn.variables.length > 0 ? assignmentsIn(spawn.variables) : undefined;
  return { program: programOf(server, spawn), attributes: {}, cwd: resolve("/", spawn.cwd), env };
}

/** The session whose options a pane has while its program starts. */
export function sessionOfPane(server: TmuxServer, home: Session, pane: Pane): TmuxSession | undefined {
  const known = paneFor(server, pane);
  return spawning.get(server) ?? (known && locate(known)?.session) ?? ownerOf(server, home);
}

/** `TMUX`, and `TMUX_PANE` unless it is a popup. A session that is just starting gets the next id. */
export function tmuxVariables(server: TmuxServer, home: Session, pane: Pane): Record<string, string> {
  const { id } = sessionOfPane(server, home, pane) ?? { id: server.next.session };
  const { TMUX = "" } = variablesFor(server, { id, environment: {} });
  return pane.popup ? { TMUX } : { TMUX, TMUX_PANE: `%${paneIdOf(server, pane)}` };
}

/** What a pane of this girih session starts with. In an ordinary one, only tmux's own commands and `tmux_shim` change that. */
export function programStart(server: TmuxServer, home: Session, pane: Pane): ProgramStart | undefined {
  const session = sessionOfPane(server, home, pane);
  if (!session || session.isOrdinary) {
    const isWanted = spawning.has(server) || home.config.options.tmux_shim;
    return isWanted ? { added: tmuxVariables(server, home, pane) } : undefined;
  }
  const added = tmuxVariables(server, home, pane);
  const inherited = variablesFor(server, session);
  const { TERM = "", TERM_PROGRAM = "", TERM_PROGRAM_VERSION = "" } = inherited;
  const shell = option(server, "default-shell", session);
  return { loginShell: shell, inherited, added: { ...added, TERM, TERM_PROGRAM, TERM_PROGRAM_VERSION, SHELL: shell } };
}

/** As in tmux, a missing program only ends its pane. But tmux would have run a command whose directory is missing. */
function isError({ program }: Pane, { message }: Error): boolean {
  return program.kind === "shell" || /no such directory: /i.test(message);
}

/** Resolves when a pane's program has taken the launcher's place, so that the next command sees it. */
export async function started({ window, pane }: TmuxPane): Promise<void> {
  const launching = window.home.paneRuntime.launchingPanes().filter((each) => each === pane);
  const [failure] = (await awaitLaunches(window.home, launching, isError)).values();
  if (failure) throw failure;
}

/** Starts a pane in a window. `place` gives it its cell and its tile, or throws. */
export function spawnPane(
  server: TmuxServer,
  window: TmuxWindow,
  spawn: Spawn,
  position: number,
  place: (pane: TmuxPane) => void,
): TmuxPane {
  const { home, tab, layout } = window;
  const { tiling } = tab;
  const pane = addPane(server, window, createPane(home, tab, specOf(server, spawn), "/"), position);
  pane.startCommand = startCommandOf(server, spawn);
  try {
    place(pane);
    if (isEmptyCommand(spawn.command)) leaveEmpty(pane);
    else spawningFor(server, spawn.session, () => startPanes(home, tab, [pane.pane]));
  } catch (error) {
    [window.layout, tab.tiling] = [layout, tiling];
    removePane(server, pane);
    discardPane(home, pane.pane);
    throw error;
  }
  markChanged(home);
  return pane;
}

export interface WindowRequest extends Spawn {
  name: string | undefined;
  size: Size;
}

/** Makes a window of the tab that has just been opened for a request. */
export function windowOf(server: TmuxServer, home: Session, request: WindowRequest): TmuxWindow {
  const command = startCommandOf(server, request);
  const name = request.name ?? nameForCommand(command[0] ?? option(server, "default-shell", request.session));
  const window = createWindow(server, home, home.tabs.at(-1)!, name);
  if (request.name !== undefined) window.options["automatic-rename"] = false;
  window.active.startCommand = command;
  markChanged(home);
  return window;
}

/** Opens a window, which the caller has to link. In an ordinary session it has the bars of that session's tabs. */
export function spawnWindow(server: TmuxServer, request: WindowRequest): TmuxWindow {
  const { session, size } = request;
  const home = session.home ?? session.current.window.home;
  const pane = specOf(server, request);
  const spec = changeFirstTerminal({ ...home.newTab, name: undefined }, () => pane);
  spawningFor(server, session, () => openTab(home, { spec, swaps: home.swaps, size, cwd: session.cwd }));
  return windowOf(server, home, request);
}
