// Finds a server's socket as tmux does, and connects to it unless a real tmux is there.

import { conflict, failed, messageOf, UserError } from "../../base/errors.ts";
import { Errno, SystemError } from "../../os/ffi/libc.ts";
import { fs } from "../../os/files/fs.ts";
import { quickStat } from "../../os/files/inode.ts";
import { BlockingSocket } from "../../os/ipc/blocking-socket.ts";
import { TMUX_SOCKET_MARK } from "../../protocol/tmux.ts";
import type { CommandLine } from "./flags.ts";

const [KIND, FOLDER, OTHERS] = [0o170000, 0o040000, 0o007];

/** The system's own text, which is what tmux prints. */
export function systemText(error: unknown): string {
  const { errno } = error as { errno?: number };
  return errno === undefined ? messageOf(error) : new SystemError(Math.abs(errno)).message;
}

function socketFolder(): string {
  const uid = process.getuid?.();
  const wanted = process.env.TMUX_TMPDIR;
  let folder = `${wanted || "/tmp"}/tmux-${uid}`;
  let stats = quickStat(folder);
  if (!stats) {
    if (wanted && !fs().existsSync(wanted)) folder = `/tmp/tmux-${uid}`;
    try {
      fs().mkdirSync(folder, { mode: 0o700 });
    } catch (error) {
      if ((error as { code?: string }).code !== "EEXIST")
        throw failed(`couldn't create directory ${folder} (${systemText(error)})`);
    }
    stats = fs().lstatSync(folder);
  }
  if ((stats.mode & KIND) !== FOLDER) throw failed(`${folder} is not a directory`);
  if (stats.uid !== uid || stats.mode & OTHERS) throw failed(`directory ${folder} has unsafe permissions`);
  return folder;
}

export function socketPathFor({ S, L }: CommandLine["flags"]): string {
  if (S) return S.at(-1)!;
  const inherited = L ? undefined : process.env.TMUX?.split(",")[0];
  return inherited || `${socketFolder()}/${L?.at(-1) ?? "default"}`;
}

function heldByTmux(path: string): UserError {
  const isInside = process.env.TMUX?.startsWith(`${path},`);
  return conflict(
    `${path} belongs to a real tmux server${isInside ? ", in which this terminal runs" : ""}, and girih leaves it alone.`,
    "Use tmux itself for that server, or give girih a socket of its own with -L NAME.",
  );
}

export function noServer(path: string): UserError {
  return failed(`no server running on ${path}`);
}

/** Returns the error to print if no server is there, and throws if none could be started either. */
export function connect(path: string): BlockingSocket | UserError {
  let socket: BlockingSocket;
  try {
    socket = new BlockingSocket(path);
  } catch (error) {
    const { errno } = error as SystemError;
    if (errno === Errno.ECONNREFUSED) return noServer(path);
    const refusal = failed(`error connecting to ${path} (${messageOf(error)})`);
    if (errno === Errno.ENOENT) return refusal;
    throw refusal;
  }
  if (socket.boundPath().includes(`/${TMUX_SOCKET_MARK}`)) return socket;
  socket.close();
  throw heldByTmux(path);
}

export function isHeldByTmux(path: string): boolean {
  try {
    const socket = connect(path);
    if (socket instanceof BlockingSocket) socket.close();
    return false;
  } catch (error) {
    return error instanceof UserError && error.code === "conflict";
  }
}
