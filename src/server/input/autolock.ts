import { basename } from "node:path";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { Client, Session } from "../../session/state.ts";

/** A program that takes or leaves the foreground is looked for this long after its pane prints. */
const AFTER_OUTPUT_MS = 40;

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

  constructor(
    private readonly runtime: AutolockServices,
    private readonly client: Client,
  ) {
    this.timer = runtime.loop.timer(() => this.check());
  }

  /** Something has happened that may have changed the foreground program. */
  checkSoon(): void {
    if (this.isInUse && !this.timer.isSet) this.timer.setIn(AFTER_OUTPUT_MS);
  }

  check(): void {
    if (!this.isInUse || this.runtime.isEnding) return;
    const { runtime, client } = this;
    const pane = focusedPane(runtime.session, client);
    const program = pane && runtime.session.processes.inspect(pane)?.foreground?.[0];
    const wanted = program !== undefined && client.config.options.autolock.includes(basename(program));
    const { baseMode } = client.config;
    // In another mode the user is busy with girih, and is left to finish.
    if (wanted === this.engaged || (client.mode !== baseMode && client.mode !== "locked")) return;
    this.engaged = wanted;
    runtime.run(client, [{ name: "switch-mode", args: { mode: wanted ? "locked" : baseMode } }]);
  }

  stop(): void {
    this.timer.cancel();
  }

  private get isInUse(): boolean {
    return this.engaged || this.client.config.options.autolock.length > 0;
  }
}
