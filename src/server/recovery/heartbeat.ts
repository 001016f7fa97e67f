import type { MainLoop, Timer } from "../../os/loop/loop.ts";

export const BEAT_MS = 500;

/**
 * Tells the keeper's watchdog that the server's loop is running. The first beat is sent before the work that woke the
 * loop is done, in case that work never ends. An idle loop sends `idle`, and then neither side has a timer.
 */
export class Heartbeat {
  private readonly timer: Timer;
  private wakings = 0;

  constructor(
    loop: MainLoop,
    private readonly send: (state: "turning" | "idle") => void,
  ) {
    // This timer itself accounts for one wake-up.
    this.timer = loop.timer(() => (this.wakings > 1 ? this.beat() : send("idle")));
    loop.afterWait = () => {
      if (this.timer.isSet) this.wakings++;
      else this.beat();
    };
  }

  beat(): void {
    this.wakings = 0;
    this.timer.setIn(BEAT_MS);
    this.send("turning");
  }
}
