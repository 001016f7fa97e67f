import { basename } from "node:path";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Client, Session } from "../../session/state.ts";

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
  /** Only a change acts, so the user can still unlock by hand while the program runs. */
  private engaged = false;
  private readonly timer: Timer;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly runtime: AutolockServices,
    private readonly client: Client,
  ) {
    this.timer = runtime.loop.timer(() => this.check());
    this.unsubscribe = runtime.session.events.subscribe((event) => {
      if (event.type === "pane_inspected" && this.isInUse && event.pane === focusedPane(runtime.session, client))
        this.follow(event.process);
    });
  }

  sessionChanged(): void {
    if (this.isInUse && !this.timer.isSet) this.timer.setIn(DEBOUNCE_MS);
  }

  /** Looks at once, for a key that must not wait for the process watch. */
  check(): void {
    if (!this.isInUse || this.runtime.isEnding) return;
    const { session } = this.runtime;
    const pane = focusedPane(session, this.client);
    this.follow(pane && session.processes.inspect(pane));
  }

  private follow(process: ProcessInfo | undefined): void {
    const { runtime, client } = this;
    const program = process?.foreground?.[0];
    const wanted = program !== undefined && client.config.options.autolock.includes(basename(program));
    const { baseMode } = client.config;
    // In another mode the user is busy with girih, and is left to finish.
    if (wanted === this.engaged || (client.mode !== baseMode && client.mode !== "locked")) return;
    this.engaged = wanted;
    runtime.run(client, [{ name: "switch-mode", args: { mode: wanted ? "locked" : baseMode } }]);
  }

  stop(): void {
    this.timer.cancel();
    this.unsubscribe();
  }

  private get isInUse(): boolean {
    return this.engaged || this.client.config.options.autolock.length > 0;
  }
}
