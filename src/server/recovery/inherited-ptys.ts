import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { type PtyOwner, ptyOwner, unscoped } from "./messages.ts";

export interface InheritedPty extends PtyOwner {
  master: number;
  sessionKey: string | undefined;
}

/** The PTYs that the last server left, until panes have taken them. */
export class InheritedPtys {
  private readonly byPid = new Map<number, InheritedPty>();
  private readonly byUid = new Map<string | undefined, InheritedPty>();

  constructor(descriptors: Descriptors) {
    for (const [name, master] of descriptors) {
      const owner = ptyOwner(name);
      if (!owner) continue;
      // The server died while it moved the pane, when the keeper had the PTY for both sessions.
      const twin = this.byPid.get(owner.pid);
      if (twin) close(twin.master);
      const pty = { ...owner, master, sessionKey: unscoped(name).sessionKey };
      this.byPid.set(owner.pid, pty);
      this.byUid.set(owner.pane?.uid, pty);
    }
  }

  /** Takes the PTY of the pid in the checkpoint, or else the PTY of a command that was rerun in the pane since. */
  take(uid: string, pid: number | undefined): InheritedPty | undefined {
    const again = this.byUid.get(uid);
    const pty = this.byPid.get(pid ?? 0) ?? (again && system.isRunning(again.pid) ? again : undefined);
    return pty && this.byPid.delete(pty.pid) ? pty : undefined;
  }

  /** Returns the session's PTYs that no pane has taken. */
  straysOf(sessionKey: string): InheritedPty[] {
    return [...this.byPid.values()].filter((pty) => pty.sessionKey === sessionKey);
  }
}
