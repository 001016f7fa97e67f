// The tmux socket of an ordinary server, which is made when a session first wants one.

import { failed } from "../../base/errors.ts";
import type { TmuxStart } from "../../protocol/tmux.ts";
import type { Session } from "../../session/state.ts";
import { fitsSocketAddress, socketFolders } from "../../storage/paths.ts";
import { listenAsTmux } from "../../storage/tmux-socket.ts";

/** No tmux config is read, since the user's was not written for these sessions. */
export function listenAsGuest({ cwd, defaults, config }: Session): { socket: number; start: TmuxStart } {
  const name = `tmux-${crypto.randomUUID().slice(-8)}`;
  // `TMUX` ends the path with a comma.
  const socketPath = socketFolders()
    .map((folder) => `${folder}/${name}`)
    .findLast((path) => fitsSocketAddress(path) && !path.includes(","));
  if (socketPath === undefined)
    throw failed("No folder of girih's has room for a tmux socket.", "Set ZELLIJ_SOCKET_DIR to a shorter one.");
  const shell = config.options.default_shell || defaults.variables.SHELL || "/bin/sh";
  const start = { socketPath, configFiles: [], cwd, defaults, shell, isVerbose: false, isGuest: true };
  return { socket: listenAsTmux(socketPath), start };
}
