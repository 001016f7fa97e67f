import type { Children } from "../os/process/children.ts";
import { Launcher } from "../os/process/launcher.ts";

/** Undefined if none can be started. The first pane then tries again, and reports why it cannot. */
export function tryLauncher(): Launcher | undefined {
  try {
    return new Launcher();
  } catch {
    return undefined;
  }
}

/** A launcher that starts while a new session's config is read, so that the first pane does not wait for it. */
export class SpareLauncher {
  private launcher: Launcher | undefined;

  constructor(private readonly children: Children) {}

  /** Starts one, unless it is given one or has one. */
  start(started?: Launcher): void {
    const launcher = this.launcher ? undefined : (started ?? tryLauncher());
    if (!launcher) return;
    this.launcher = launcher;
    this.children.onExit(launcher.pid, () => this.launcher === launcher && this.dismiss());
  }

  take(): Launcher | undefined {
    const { launcher } = this;
    this.launcher = undefined;
    return launcher;
  }

  dismiss(): void {
    this.take()?.close();
  }
}
