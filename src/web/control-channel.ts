import type { Directory } from "../directory/directory.ts";
import type { ListedSession, MobileState, ServerControl } from "../protocol/web.ts";
import type { Holder } from "../storage/tokens.ts";
import { listFor } from "./listing.ts";

/** Sends a client its control messages. While its socket is not open, or is behind, the latest of each type waits. */
export class ControlChannel {
  socket: Bun.ServerWebSocket<unknown> | undefined;
  private readonly waiting = new Map<string, ServerControl>();
  private mobileState: MobileState | undefined;
  private sessions: ListedSession[] = [];
  /** Set while the page shows its mobile view, whose switcher lists the sessions. */
  private following: AbortController | undefined;

  constructor(
    private readonly directory: Directory,
    private readonly holder: Holder,
  ) {}

  send(control: ServerControl): void {
    if (control.type !== "MobileState") this.queue(control);
    else {
      this.mobileState = control.payload;
      this.setFollowing(control.payload.is_mobile);
      this.sendMobileState();
    }
  }

  /** The last session's state is dropped. */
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

  close(): void {
    this.setFollowing(false);
  }

  private setFollowing(isWanted: boolean): void {
    if (isWanted === (this.following !== undefined)) return;
    this.following?.abort();
    this.following = isWanted ? new AbortController() : undefined;
    this.sessions = isWanted ? listFor(this.directory.listing, this.holder) : [];
    if (this.following) this.directory.follow(() => this.sessionsChanged(), this.following.signal);
  }

  private sessionsChanged(): void {
    const before = this.sessions;
    this.sessions = listFor(this.directory.listing, this.holder);
    const ageless = (sessions: ListedSession[]): object[] =>
      sessions.map((each) => ({ ...each, creation_secs_ago: 0 }));
    if (!Bun.deepEquals(ageless(before), ageless(this.sessions))) this.sendMobileState();
  }

  private sendMobileState(): void {
    const { sessions } = this;
    if (this.mobileState) this.queue({ type: "MobileState", payload: { ...this.mobileState, sessions } });
  }

  private queue(control: ServerControl): void {
    this.waiting.delete(control.type);
    this.waiting.set(control.type, control);
    this.flush();
  }
}
