// tmux runs a whole command line before it hears from a program, so `split-window true ; set remain-on-exit on` keeps
// the pane. Here a command may take several turns of the loop, so a new pane is suspended until the commands are done.

import type { Timer } from "../../os/loop/loop.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { TmuxServer } from "../model.ts";

/** Long enough for a queue that has run out of its slice to go on. */
const SETTLE_MS = 1;
/** A command may be waiting for a mount that has hung. */
const MAX_SUSPENDED_MS = 1000;

interface NewPanes {
  /** The commands that are running, other than those that wait for a person or a process. */
  busy: number;
  readonly resumes: (() => void)[];
  readonly settle: Timer;
  readonly deadline: Timer;
}

const states = new WeakMap<TmuxServer, NewPanes>();

function stateOf(server: TmuxServer): NewPanes {
  return states.getOrInsertComputed(server, () => {
    const { loop } = server.host;
    const resumeAll = (): void => {
      state.deadline.cancel();
      for (const resume of state.resumes.splice(0)) resume();
    };
    const settle = loop.timer(() => {
      if (state.busy === 0) resumeAll();
    });
    const state: NewPanes = { busy: 0, resumes: [], settle, deadline: loop.timer(resumeAll) };
    return state;
  });
}

export function commandBegan(server: TmuxServer): void {
  stateOf(server).busy++;
}

export function commandEnded(server: TmuxServer): void {
  const state = stateOf(server);
  if (--state.busy === 0 && state.resumes.length > 0) state.settle.setIn(SETTLE_MS);
}

export function suspendIfBusy(server: TmuxServer, home: Session, pane: Pane): void {
  const { busy, resumes, deadline } = stateOf(server);
  if (busy === 0) return;
  resumes.push(home.paneRuntime.suspend(pane));
  if (!deadline.isSet) deadline.setIn(MAX_SUSPENDED_MS);
}
