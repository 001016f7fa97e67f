import { constants } from "node:fs";
import { adopt, close } from "./descriptor.ts";
import { bind, check, cString, SystemError, stringTable } from "./libc.ts";
import { system } from "./system.ts";
import { enableUtf8, openTty, setWindowSize, type WindowSize } from "./tty.ts";

const libc = bind({
  posix_openpt: { args: ["i32"], returns: "i32" },
  grantpt: { args: ["i32"], returns: "i32" },
  unlockpt: { args: ["i32"], returns: "i32" },
  ptsname: { args: ["i32"], returns: "cstring" },
  tcgetsid: { args: ["i32"], returns: "i32" },
  getpgid: { args: ["i32"], returns: "i32" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
  posix_spawn: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  posix_spawnattr_init: { args: ["ptr"], returns: "i32" },
  posix_spawnattr_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawnattr_setflags: { args: ["ptr", "i16"], returns: "i32" },
  posix_spawnattr_setsigdefault: { args: ["ptr", "ptr"], returns: "i32" },
  posix_spawnattr_setsigmask: { args: ["ptr", "ptr"], returns: "i32" },
  posix_spawn_file_actions_init: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_addopen: { args: ["ptr", "i32", "ptr", "i32", "u32"], returns: "i32" },
  posix_spawn_file_actions_adddup2: { args: ["ptr", "i32", "i32"], returns: "i32" },
  posix_spawn_file_actions_addchdir_np: { args: ["ptr", "ptr"], returns: "i32" },
});

const [POSIX_SPAWN_SETSIGDEF, POSIX_SPAWN_SETSIGMASK] = [0x04, 0x08];
/** More than any of the opaque structures takes. */
const OPAQUE_BYTES = 512;
const ALL_SIGNALS = new Uint8Array(128).fill(0xff);
const NO_SIGNALS = new Uint8Array(128);

export interface Launch {
  /** The program's full path. */
  file: string;
  argv: readonly string[];
  cwd: string;
  env: Readonly<Record<string, string>>;
}

/** Opens a PTY and returns its non-blocking master. */
export function openPty(size: WindowSize): number {
  const master = adopt(check(libc.posix_openpt(constants.O_RDWR | system.constants.O_NOCTTY)));
  try {
    check(libc.grantpt(master));
    check(libc.unlockpt(master));
  } catch (error) {
    close(master);
    throw error;
  }
  enableUtf8(master);
  setWindowSize(master, size);
  return master;
}

/** Starts a program as the leader of a new session whose controlling terminal is the PTY. Returns its pid. */
export function spawnOnPty(master: number, { file, argv, cwd, env }: Launch): number {
  const attributes = new Uint8Array(OPAQUE_BYTES);
  const actions = new Uint8Array(OPAQUE_BYTES);
  libc.posix_spawnattr_init(attributes);
  libc.posix_spawn_file_actions_init(actions);
  try {
    // Without these the child would inherit the runtime's ignored SIGPIPE.
    libc.posix_spawnattr_setsigdefault(attributes, ALL_SIGNALS);
    libc.posix_spawnattr_setsigmask(attributes, NO_SIGNALS);
    const flags = system.constants.POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    libc.posix_spawnattr_setflags(attributes, flags);
    // A session leader that opens a terminal takes it as its controlling terminal.
    libc.posix_spawn_file_actions_addopen(actions, 0, cString(String(libc.ptsname(master))), constants.O_RDWR, 0);
    libc.posix_spawn_file_actions_adddup2(actions, 0, 1);
    libc.posix_spawn_file_actions_adddup2(actions, 0, 2);
    libc.posix_spawn_file_actions_addchdir_np(actions, cString(cwd));

    const pid = new Int32Array(1);
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const failure = libc.posix_spawn(
      pid,
      cString(file),
      actions,
      attributes,
      stringTable(argv),
      stringTable(variables),
    );
    if (failure !== 0) throw new SystemError(failure);
    return pid[0]!;
  } finally {
    libc.posix_spawn_file_actions_destroy(actions);
    libc.posix_spawnattr_destroy(attributes);
  }
}

/** Opens the program's side of a PTY, without making it our controlling terminal. */
export function openProgramSide(master: number): number | undefined {
  return openTty(String(libc.ptsname(master)));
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
