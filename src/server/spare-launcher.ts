import type { Children } from "../os/process/children.ts";
import { Launcher } from "../os/process/launcher.ts";

/** A launcher that starts while a new session's config is read, so that the first pane does not wait for it. */
export class SpareLauncher {
  private launcher: Launcher | undefined;

  constructor(private readonly children: Children) {}

  start(): void {
    if (this.launcher) return;
    try {
      const launcher = new Launcher();
      this.launcher = launcher;
      this.children.onExit(launcher.pid, () => this.launcher === launcher && this.dismiss());
    } catch {
      // The first pane tries again, and reports why it cannot.
    }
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
