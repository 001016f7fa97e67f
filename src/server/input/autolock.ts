import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { foregroundNames } from "../../session/activity/foreground-names.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Client, PaneId, Session } from "../../session/state.ts";

/** A burst of changes to the session, any of which may have moved the focus, gets one check after this long. */
const DEBOUNCE_MS = 40;

export interface AutolockServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly isEnding: boolean;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Locks a client while one of its `autolock` programs has the focused pane, and unlocks it afterwards. */
export class Autolock {
  /** The pane that has been locked for. The user can unlock it by hand, until the focus moves or a mode is used. */
  private lockedFor: PaneId | undefined;
  /** A lock that the user has made is not undone. */
  private ownsLock = false;
  /** After a crash or an upgrade the client comes back locked, and that lock is taken to be ours. */
  private isFirstLook = true;
  private readonly timer: Timer;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly runtime: AutolockServices,
    private readonly client: Client,
  ) {
    this.timer = runtime.loop.timer(() => this.check());
    this.unsubscribe = runtime.session.events.subscribe((event) => {
      if (event.type === "pane_inspected" && this.isInUse && event.pane === focusedPane(runtime.session, client))
        this.follow(event.pane.id, event.process);
    });
  }

  sessionChanged(): void {
    if (!this.isInUse) return;
    if (this.isBusy) this.lockedFor = undefined;
    else if (!this.timer.isSet) this.timer.setIn(DEBOUNCE_MS);
  }

  /** Looks at once, for a key that must not wait for the process watch. */
  check(): void {
    if (!this.isInUse || this.runtime.isEnding) return;
    const { session } = this.runtime;
    const pane = this.isBusy ? undefined : focusedPane(session, this.client);
    this.follow(pane?.id, pane && session.processes.inspect(pane));
  }

  private follow(paneId: PaneId | undefined, process: ProcessInfo | undefined): void {
    const { runtime, client } = this;
    const { lockedFor, isBusy } = this;
    const { baseMode, options } = client.config;
    const names = process && !isBusy ? foregroundNames(runtime.session, process) : undefined;
    const wanted = options.autolock.some((program) => names?.has(program));
    this.lockedFor = wanted ? paneId : undefined;
    if (isBusy || baseMode === "locked") return;
    const isLocked = client.mode === "locked";
    const switches = wanted ? !isLocked && paneId !== lockedFor : isLocked && this.ownsLock;
    this.ownsLock = wanted && (this.ownsLock || switches || this.isFirstLook);
    this.isFirstLook = false;
    if (switches) runtime.run(client, [{ name: "switch-mode", args: { mode: wanted ? "locked" : baseMode } }]);
  }

  stop(): void {
    this.timer.cancel();
    this.unsubscribe();
  }

  /** In another mode the user is busy with girih, and is left to finish. */
  private get isBusy(): boolean {
    const { mode, config } = this.client;
    return mode !== config.baseMode && mode !== "locked";
  }

  private get isInUse(): boolean {
    return this.ownsLock || this.client.config.options.autolock.length > 0;
  }
}
