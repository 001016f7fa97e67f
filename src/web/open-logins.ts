// The logins that have a connection open: keeps them from expiring, and ends their connections when they end.

import { CLOSE_REASONS } from "../protocol/web.ts";
import { type Holder, isExpired, isRevoked, keepAlive } from "../storage/tokens.ts";

/** A watch on the tokens can miss a change, as on a network file system, so they are also polled while any is open. */
const RECHECK_MS = 400;
/** So that a file which cannot be written does not fill the log. */
const RETRY_MS = 30_000;

export interface Credentials {
  holder: Holder;
  cookie: string;
}

interface Use {
  credentials: Credentials;
  end(reason: string): void;
}

export class OpenLogins {
  private readonly uses = new Set<Use>();
  private rechecks: ReturnType<typeof setInterval> | undefined;
  private nextRenewal = 0;

  /** `end` is called if the login ends. Returns the function to call when the connection has closed. */
  hold(credentials: Credentials, end: Use["end"]): () => void {
    const use = { credentials, end };
    if (this.uses.size === 0) this.rechecks = setInterval(() => this.recheck(), RECHECK_MS);
    this.uses.add(use);
    return () => {
      this.uses.delete(use);
      if (this.uses.size === 0) clearInterval(this.rechecks);
    };
  }

  loggedOut(cookie: string): void {
    for (const { credentials, end } of this.uses) if (credentials.cookie === cookie) end(CLOSE_REASONS.loggedOut);
  }

  recheck(): void {
    for (const { credentials, end } of this.uses) {
      if (isExpired(credentials.holder)) end(CLOSE_REASONS.expired);
      else if (isRevoked(credentials.holder)) end(CLOSE_REASONS.revoked);
    }
    if (this.uses.size === 0 || performance.now() < this.nextRenewal) return;
    this.nextRenewal = performance.now() + RETRY_MS;
    // The process logs a failure, and goes on.
    void keepAlive([...this.uses].map(({ credentials }) => credentials.cookie)).then(() => (this.nextRenewal = 0));
  }
}
