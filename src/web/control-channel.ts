import type { MobileState, ServerControl } from "../protocol/web.ts";
import type { Listing } from "./listing.ts";

/** Sends a client its control messages. While its socket is not open, or is behind, the latest of each type waits. */
export class ControlChannel {
  socket: Bun.ServerWebSocket<unknown> | undefined;
  private readonly waiting = new Map<string, ServerControl>();
  private mobileState: MobileState | undefined;
  private awaitsList = false;

  constructor(
    private readonly listing: Listing,
    private readonly isReadOnly: boolean,
  ) {}

  send(control: ServerControl): void {
    if (control.type !== "MobileState") this.queue(control);
    else {
      this.mobileState = control.payload;
      this.sendMobileState();
      if (!this.listing.isRecent) void this.sendSessionList();
    }
  }

  /** The list travels as part of the mobile state. */
  async sendSessionList(): Promise<void> {
    if (this.awaitsList) return;
    this.awaitsList = true;
    await this.listing.refresh().finally(() => {
      this.awaitsList = false;
    });
    this.sendMobileState();
  }

  /** What the last session said no longer holds. */
  switched(name: string): void {
    this.mobileState = undefined;
    this.waiting.delete("MobileState");
    this.queue({ type: "SwitchedSession", new_session_name: name });
  }

  flush(): void {
    for (const [type, control] of this.waiting) {
      if (!this.socket || this.socket.getBufferedAmount() > 0) return;
      this.waiting.delete(type);
      this.socket.sendText(JSON.stringify(control));
    }
  }

  private sendMobileState(): void {
    const sessions = this.listing.last(this.isReadOnly);
    if (this.mobileState) this.queue({ type: "MobileState", payload: { ...this.mobileState, sessions } });
  }

  private queue(control: ServerControl): void {
    this.waiting.delete(control.type);
    this.waiting.set(control.type, control);
    this.flush();
  }
}
