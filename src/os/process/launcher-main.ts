// The launcher: a short-lived girih process that turns into a pane's program. It does all that could wait on a
// user's path, and all that posix_spawn cannot do on every system. Its start delays each pane, so it loads little.

import { bind, check, cString, Errno, errno } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { writeAll } from "../ipc/write-all.ts";
import {
  LAUNCH_VERSION,
  type LaunchFailure,
  type LaunchRequest,
  PIPED_SOCKET_FLAG,
  type Shims,
} from "./launch-request.ts";
import { applyLimits } from "./limits.ts";
import { exists, runProgramHere } from "./program-search.ts";
import { withHook } from "./shell-hook.ts";

const libc = bind({
  read: { args: ["i32", "ptr", "u32"], returns: "i32" },
  open: { args: ["ptr", "i32"], returns: "i32" },
  // It is variadic, but macOS reads no third argument for TIOCSCTTY.
  ioctl: { args: ["i32", "u64", "i64"], returns: "i32" },
  dup2: { args: ["i32", "i32"], returns: "i32" },
  setsid: { args: [], returns: "i32" },
  chdir: { args: ["ptr"], returns: "i32" },
  realpath: { args: ["ptr", "ptr"], returns: "ptr" },
  umask: { args: ["u32"], returns: "u32" },
  signal: { args: ["i32", "i64"], returns: "i32" },
  sigprocmask: { args: ["i32", "ptr", "ptr"], returns: "i32" },
  _exit: { args: ["i32"], returns: "void" },
});

const IS_MACOS = process.platform === "darwin";
const [STDIN, STDOUT, STDERR] = [0, 1, 2];
const [O_RDWR, F_SETFD, F_SETFL, FD_CLOEXEC] = [2, 2, 4, 1];
const TIOCSCTTY = IS_MACOS ? 0x20007461 : 0x540e;
const SIG_SETMASK = IS_MACOS ? 3 : 2;
const [SIGINT, SIGQUIT, SIGPIPE, SIGXFSZ, SIG_DFL, SIG_IGN] = [2, 3, 13, 25, 0, 1];
/** The runtime's own descriptors take the lowest numbers, and it has fewer than this. */
const RUNTIME_FDS = 32;
const [READ_BYTES, PATH_MAX, SIGSET_BYTES, NEWLINE] = [64 * 1024, 4096, 128, 10];

/** Undefined if the server has gone, or has no use for this launcher. */
function readRequest(socket: number): LaunchRequest | undefined {
  const buffer = new Uint8Array(READ_BYTES);
  const decoder = new TextDecoder();
  for (let text = ""; ; ) {
    const length = libc.read(socket, buffer, buffer.length);
    if (length < 0 && errno() === Errno.EINTR) continue;
    if (length <= 0) return undefined;
    text += decoder.decode(buffer.subarray(0, length), { stream: true });
    if (buffer[length - 1] === NEWLINE) return JSON.parse(text) as LaunchRequest;
  }
}

function takeTerminal(path: string): void {
  check(libc.setsid());
  const terminal = check(libc.open(cString(path), O_RDWR | system.constants.O_NOCTTY | system.constants.O_CLOEXEC));
  check(libc.ioctl(terminal, TIOCSCTTY, 0));
  for (const fd of [STDIN, STDOUT, STDERR]) check(libc.dup2(terminal, fd));
}

function isCurrentFolder(path: string): boolean {
  const [there, here] = [new Uint8Array(PATH_MAX), new Uint8Array(PATH_MAX)];
  if (!libc.realpath(cString(path), there) || !libc.realpath(cString("."), here)) return false;
  // realpath may leave scraps of its work after the path's end.
  return here.subarray(0, here.indexOf(0) + 1).every((byte, index) => byte === there[index]);
}

/** Returns the name of the directory that it has entered. */
function enterFolder({ cwd, spelling, mayStartNearby, env }: LaunchRequest): string | undefined {
  const enter = (folder: string): boolean => libc.chdir(cString(folder)) === 0;
  if (enter(cwd)) return spelling !== undefined && isCurrentFolder(spelling) ? spelling : cwd;
  if (!mayStartNearby) return undefined;
  const above: string[] = [];
  for (let end = cwd.lastIndexOf("/"); end > 0; end = cwd.lastIndexOf("/", end - 1)) above.push(cwd.slice(0, end));
  return [...above, env.HOME || "/", "/"].find(enter);
}

/** Returns false if they are not there and cannot be written. */
function ensureShims(shims: Shims): boolean {
  const has = (name: string): boolean => exists(`${shims.folder}/${name}`);
  if (has("girih") && has("zellij") === shims.hasZellij && (!shims.hasTmux || has("tmux"))) return true;
  // Loading this takes 0.8 ms, which only a session's first pane has to pay.
  return (require("./shims.ts") as typeof import("./shims.ts")).writeShims(shims);
}

/** glibc's posix_spawn leaves its two own signals ignored, and its sigaction refuses to touch them. */
function resetGlibcSignals(): void {
  const [SYS_RT_SIGACTION, MASK_BYTES] = [process.arch === "x64" ? 13 : 134, 8];
  const { syscall } = bind({ syscall: { args: ["i64", "i64", "ptr", "ptr", "i64"], returns: "i32" } });
  for (const signal of [32, 33]) check(syscall(SYS_RT_SIGACTION, signal, new BigUint64Array(4), null, MASK_BYTES));
}

/** Undoes what the runtime did as it started. Limits come last, since a low one could stop the runtime itself. */
function prepareProcess({ limits, umask }: LaunchRequest): void {
  for (let fd = STDERR + 1; fd < RUNTIME_FDS; fd++) system.fcntl(fd, F_SETFD, FD_CLOEXEC);
  // The shell that started the server ignored the first two, and the runtime the others. execve resets caught ones.
  for (const signal of [SIGINT, SIGQUIT, SIGPIPE, SIGXFSZ]) check(libc.signal(signal, SIG_DFL));
  if (!IS_MACOS) resetGlibcSignals();
  check(libc.sigprocmask(SIG_SETMASK, new Uint8Array(SIGSET_BYTES), null));
  if (umask !== undefined) libc.umask(umask);
  if (limits) applyLimits(limits);
}

function launch(request: LaunchRequest): LaunchFailure {
  if (request.version !== LAUNCH_VERSION)
    return { status: 126, reason: "another version of girih has been installed, so run `girih upgrade`" };
  try {
    if (request.terminal !== undefined) takeTerminal(request.terminal);
    const folder = enterFolder(request);
    if (folder === undefined) return { status: 127, reason: `no such directory: ${request.cwd}` };
    const { shims, keepsShimsFirst, preferredArgv } = request;
    const { argv, env } = shims && ensureShims(shims) && keepsShimsFirst ? withHook(request, shims.folder) : request;
    const words = preferredArgv && exists(preferredArgv[0]!) ? preferredArgv : argv;
    return runProgramHere(words, { ...env, PWD: folder }, () => prepareProcess(request), request.isLogin);
  } catch (error) {
    return { status: 126, reason: (error as Error).message };
  }
}

export function runLauncher(): void {
  const given = process.argv.includes(PIPED_SOCKET_FLAG) ? STDERR + 1 : STDIN;
  const socket = check(system.fcntl(given, system.constants.F_DUPFD_CLOEXEC, STDERR + 1));
  check(system.fcntl(socket, F_SETFL, 0));
  const request = readRequest(socket);
  const failure = request && launch(request);
  libc.signal(SIGPIPE, SIG_IGN);
  // A server that has been replaced meanwhile sees only an exit, so the reason goes to the pane.
  if (failure && !writeAll(socket, `${JSON.stringify(failure)}\n`))
    writeAll(STDERR, `${request.argv[0]}: ${failure.reason ?? "command not found"}\n`);
  libc._exit(failure?.status ?? 1);
}
