// Starts a server at a tmux socket. The socket is made here, so the server never touches its folder.

import { closeSync, fstatSync, openSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { failed, UserError } from "../../base/errors.ts";
import { firstWords, spawnServer } from "../../client/spawn-server.ts";
import { isSameFile, statsOf } from "../../os/files/stats.ts";
import { BlockingSocket } from "../../os/ipc/blocking-socket.ts";
import { close, tryLock } from "../../os/ipc/descriptor.ts";
import { accountShell } from "../../os/process/account.ts";
import { callersDefaults } from "../../os/process/caller-defaults.ts";
import { SERVER_LISTENS } from "../../protocol/roles.ts";
import type { TmuxStart } from "../../protocol/tmux.ts";
import { fileOf } from "../../server/recovery/fd-messages.ts";
import { uniqueServerName } from "../../server/server-name.ts";
import { serverLogPath } from "../../storage/log.ts";
import { currentFolder } from "../../storage/paths.ts";
import { listenAsTmux } from "../../storage/tmux-socket.ts";
import { configPlace } from "../config-place.ts";
import type { CommandLine } from "./flags.ts";
import { connect, systemText } from "./socket.ts";

const LOCK_LIMIT_MS = 10_000;
const PAUSE_MS = 2;

/** tmux takes a lock of the same name, so of all who start at once only one makes the socket. */
async function lock(path: string): Promise<Disposable> {
  const file = `${path}.lock`;
  for (const deadline = performance.now() + LOCK_LIMIT_MS; performance.now() < deadline; await Bun.sleep(PAUSE_MS)) {
    const fd = openSync(file, "a", 0o600);
    if (tryLock(fd) && isSameFile(fstatSync(fd), statsOf(file))) {
      return {
        [Symbol.dispose](): void {
          rmSync(file, { force: true });
          closeSync(fd);
        },
      };
    }
    closeSync(fd);
  }
  throw failed(`Another process keeps ${file} locked.`);
}

/** Returns a connection, and the listening socket if it is new. One that was bound to `stale` is a leaving server's. */
async function claim(path: string, stale: string | undefined): Promise<{ socket: BlockingSocket; listener?: number }> {
  try {
    using _ = await lock(path);
    const socket = connect(path);
    if (socket instanceof BlockingSocket && socket.boundPath() !== stale) return { socket };
    if (socket instanceof BlockingSocket) socket.close();
    const stats = statsOf(path);
    // tmux replaces any file. An empty one is how scripts reserve a name, but another may be somebody's work.
    if (stats && !stats.isSocket() && stats.size > 0) throw failed(`error creating ${path} (File exists)`);
    const listener = listenAsTmux(resolve(currentFolder(), path));
    return { socket: new BlockingSocket(path), listener };
  } catch (error) {
    throw error instanceof UserError ? error : failed(`error creating ${path} (${systemText(error)})`);
  }
}

/** A shell that is tmux itself would start without end. */
function usersShell(): string {
  const isFit = (path: string | null | undefined): path is string =>
    path?.startsWith("/") === true && basename(path) !== "tmux" && Bun.which(path) !== null;
  const { SHELL } = process.env;
  if (isFit(SHELL)) return SHELL;
  return [accountShell()].find(isFit) ?? "/bin/sh";
}

/** Returns a connection to the new server, or to one that another has just started. */
export async function startServer(path: string, flags: CommandLine["flags"], stale?: string): Promise<BlockingSocket> {
  const { socket, listener } = await claim(path, stale);
  if (listener === undefined) return socket;
  const cwd = currentFolder();
  const start: TmuxStart = {
    socketPath: flags.S ? resolve(cwd, path) : resolve(realpathSync(dirname(path)), basename(path)),
    configFiles: (flags.f ?? []).map((file) => resolve(cwd, file)),
    cwd,
    defaults: callersDefaults(),
    shell: usersShell(),
    place: configPlace({}, undefined),
    isVerbose: flags.v !== undefined,
  };
  const file = fileOf(JSON.stringify(start));
  const server = spawnServer(uniqueServerName(), start.defaults.variables, [listener, file]);
  for (const fd of [listener, file]) close(fd);
  const said = await firstWords(server);
  void server.stdin.end();
  if (said === SERVER_LISTENS) return socket;
  throw said ? new UserError(JSON.parse(said)) : failed("server exited unexpectedly", `See ${serverLogPath()}.`);
}
