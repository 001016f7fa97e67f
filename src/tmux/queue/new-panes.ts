// tmux runs a whole command line before it hears from a program, so `split-window true ; set remain-on-exit on` keeps
// the pane. Here a command may take several turns of the loop, so a new pane is suspended until the commands are done.

import type { Timer } from "../../os/loop/loop.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";

/** Long enough for a queue that has run out of its slice to go on. */
const SETTLE_MS = 1;
/** A command may be waiting for a mount that has hung. */
const MAX_SUSPENDED_MS = 1000;

interface NewPanes {
  /** The commands that are running, other than those that wait for a person or a process. */
  busy: number;
  /** Each with its pane as `TMUX_PANE` names it. */
  readonly resumes: Map<() => void, string>;
  readonly settle: Timer;
  readonly deadline: Timer;
}

const states = new WeakMap<TmuxServer, NewPanes>();

function resumeWhere({ resumes }: NewPanes, isChosen: (pane: string) => boolean): void {
  for (const [resume, pane] of resumes) {
    if (!isChosen(pane)) continue;
    resumes.delete(resume);
    resume();
  }
}

function stateOf(server: TmuxServer): NewPanes {
  return states.getOrInsertComputed(server, () => {
    const { loop } = server.host;
    const resumeAll = (): void => {
      state.deadline.cancel();
      resumeWhere(state, () => true);
    };
    const settle = loop.timer(() => {
      if (state.busy === 0) resumeAll();
    });
    const state: NewPanes = { busy: 0, resumes: new Map(), settle, deadline: loop.timer(resumeAll) };
    return state;
  });
}

/** A new program that runs a command of its own expects that to see what it has printed. */
export function commandBegan(server: TmuxServer, client: TmuxClient | undefined): void {
  const state = stateOf(server);
  state.busy++;
  if (state.resumes.size === 0) return;
  const { TMUX, TMUX_PANE } = client?.defaults.variables ?? {};
  if (TMUX?.startsWith(`${server.host.socketPath},`) !== false) resumeWhere(state, (pane) => pane === TMUX_PANE);
}

export function commandEnded(server: TmuxServer): void {
  const state = stateOf(server);
  if (--state.busy === 0 && state.resumes.size > 0) state.settle.setIn(SETTLE_MS);
}

export function suspendIfBusy(server: TmuxServer, home: Session, pane: Pane): void {
  const { busy, resumes, deadline } = stateOf(server);
  if (busy === 0) return;
  resumes.set(home.paneRuntime.suspend(pane), `%${server.paneIds[pane.uid]}`);
  if (!deadline.isSet) deadline.setIn(MAX_SUSPENDED_MS);
}
