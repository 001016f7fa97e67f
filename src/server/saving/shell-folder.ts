import { system } from "../../os/system.ts";
import { isAtPrompt } from "../../session/foreground.ts";
import type { ProcessInfo } from "../../session/host.ts";
import { unlessRemoved } from "../../session/programs.ts";
import type { Session } from "../../session/state.ts";

const MAX_NESTING = 8;

export function parentOf(pid: number, ancestor: number, generations: number = MAX_NESTING): number | undefined {
  const children = generations > 0 ? system.childrenOf(ancestor) : [];
  if (children.includes(pid)) return ancestor;
  return children
    .values()
    .map((child) => parentOf(pid, child, generations - 1))
    .find((parent) => parent !== undefined);
}

/**
 * The directory of the shell that the user is typing at, if that is not the pane's own but one started from it.
 * A command's own directory would not do: `make -C sub` has left the one that its arguments start from.
 */
export function innerShellFolder(session: Session, info: ProcessInfo | undefined): string | undefined {
  if (!info || info.foregroundPid === info.pid) return undefined;
  const { pid, foregroundPid } = info;
  const shell = isAtPrompt(session, info) ? foregroundPid : parentOf(foregroundPid, pid);
  const folder = shell === undefined || shell === pid ? undefined : system.directoryOf(shell);
  return unlessRemoved(folder);
}
