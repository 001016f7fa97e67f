import { constants } from "node:fs";
import { bind, check } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { adopt, close } from "../ipc/descriptor.ts";
import {
  openSameTty,
  openTerminalDevice,
  openTty,
  setUpTerminal,
  setWindowSize,
  type TtyIdentity,
  type WindowSize,
} from "./tty.ts";

const libc = bind({
  posix_openpt: { args: ["i32"], returns: "i32" },
  grantpt: { args: ["i32"], returns: "i32" },
  unlockpt: { args: ["i32"], returns: "i32" },
  ptsname: { args: ["i32"], returns: "cstring" },
  tcgetsid: { args: ["i32"], returns: "i32" },
  getpgid: { args: ["i32"], returns: "i32" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
});

export interface Pty {
  /** It does not block. */
  master: number;
  path: string;
  /** To be kept open until the program has it: macOS resets a terminal's size and settings at each first open. */
  programSide: number;
}

export function programSidePath(master: number): string {
  return String(libc.ptsname(master));
}

/** `settings` are from `saveSettings`. Without them the terminal has the system's defaults. */
export function openPty(size: WindowSize, settings?: string): Pty {
  using cleanUp = new DisposableStack();
  const master = cleanUp.adopt(check(libc.posix_openpt(constants.O_RDWR | system.constants.O_NOCTTY)), close);
  adopt(master);
  check(libc.grantpt(master));
  check(libc.unlockpt(master));
  const path = programSidePath(master);
  const programSide = cleanUp.adopt(openTerminalDevice(path), close);
  setUpTerminal(programSide, settings);
  setWindowSize(programSide, size);
  cleanUp.move();
  return { master, path, programSide };
}

/** Opens the program's side of a PTY, without making it our controlling terminal. */
export function openProgramSide(master: number): number | undefined {
  return openTty(programSidePath(master));
}

/** Whether a terminal that another process has described is the program's side of this PTY. */
export function isProgramSide(master: number, tty: TtyIdentity): boolean {
  const fd = programSidePath(master) === tty.path ? openSameTty(tty) : undefined;
  if (fd !== undefined) close(fd);
  return fd !== undefined;
}

/** How many generations below a pane's first process are searched for a member of the foreground job. */
const MAX_GENERATIONS = 8;

function findInGroup(pid: number, group: number, generations: number): number | undefined {
  if (libc.getpgid(pid) === group && system.isRunning(pid)) return pid;
  for (const child of generations > 0 ? system.childrenOf(pid) : []) {
    const found = findInGroup(child, group, generations - 1);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The leader of the job that has the terminal, or another member if that has ended, as a pipeline's first may. */
export function foregroundPid(master: number, firstPid: number): number {
  const group = libc.tcgetpgrp(master);
  if (group <= 0) return firstPid;
  if (system.isRunning(group)) return group;
  // A job whose members are hidden from us has the terminal all the same, so the first process is not at its prompt.
  return findInGroup(firstPid, group, MAX_GENERATIONS) ?? (jobExists(group) ? group : firstPid);
}

/** The process group that has the terminal. Asking reads no file, so it is cheap. */
export function foregroundJob(master: number, firstPid: number): number {
  const group = libc.tcgetpgrp(master);
  return group > 0 ? group : firstPid;
}

export function jobExists(group: number): boolean {
  try {
    return process.kill(-group, 0);
  } catch (error) {
    // One that runs as another user cannot be signalled, but it is there.
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Whether a process still leads the PTY's session, which tells it from a later one that was given the same pid. */
export function leadsSession(master: number, pid: number): boolean {
  return libc.tcgetsid(master) === pid;
}

/**
 * Goes down from a job's leader for as long as a process has just one child in the job, and hands its input or
 * output on to it. An editor that talks to a language server through pipes is no wrapper. Nor is an interactive
 * shell: its commands get jobs of their own, so a child in its job is only a helper.
 */
export function unwrap(leader: number): number {
  const group = libc.getpgid(leader);
  let pid = leader;
  for (let generation = 0; generation < MAX_GENERATIONS; generation++) {
    const [only, ...others] = system.childrenOf(pid).filter((child) => libc.getpgid(child) === group);
    if (only === undefined || others.length > 0 || !system.sharesStreams(pid, only) || system.controlsJobs(pid)) break;
    pid = only;
  }
  return pid;
}
