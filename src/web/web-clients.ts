import type { ConfigPlace } from "../protocol/messages.ts";
import { CLOSE_NO_RECONNECT, MAX_WEB_CLIENTS } from "../protocol/web.ts";
import { FleetFeed } from "./fleet-feed.ts";
import { createDirectory } from "./listing.ts";
import type { Credentials } from "./login.ts";
import { OpenLogins } from "./open-logins.ts";
import { Refusal } from "./responses.ts";
import { CloseCode, WebClient } from "./web-client.ts";
import { WELCOME_LAYOUT, Welcomes } from "./welcomes.ts";

/** A `web_client_id` expires if its terminal socket is not opened in this time. Pings are as far apart, well within the minute that proxies allow. */
const PING_MS = 20_000;

/** Everyone who has been given a `web_client_id` and has not left. */
export class WebClients {
  readonly directory = createDirectory();
  readonly logins = new OpenLogins();
  readonly fleet = new FleetFeed(this.directory, this.logins);
  private readonly welcomes = new Welcomes(this.directory);
  private readonly byId = new Map<string, WebClient>();

  constructor(
    readonly place: ConfigPlace | undefined,
    private readonly pingMs: number = PING_MS,
  ) {}

  /** With `showsWelcome`, the session is started with the welcome screen. */
  admit(credentials: Credentials, name: string, showsWelcome: boolean): WebClient {
    if (this.byId.size >= MAX_WEB_CLIENTS) this.makeRoom(credentials);
    const offered = { name, layout: showsWelcome ? { name: WELCOME_LAYOUT } : {} };
    const client = new WebClient(credentials, offered, this, () => {
      clearInterval(pings);
      this.byId.delete(client.id);
      release();
      if (showsWelcome && !credentials.holder.readOnly) this.welcomes.add(name);
      this.welcomes.sweepSoon();
    });
    const pings = setInterval(() => {
      if (client.isOpen("terminal")) client.ping();
      else client.close(CloseCode.goingAway, "No terminal socket was opened.");
    }, this.pingMs);
    const release = this.logins.hold(credentials, (reason) => client.close(CLOSE_NO_RECONNECT, reason));
    this.byId.set(client.id, client);
    return client;
  }

  /** An id is of use only with the cookie that it was given to. */
  find(id: string | null, { cookie }: Credentials): WebClient {
    const client = this.byId.get(id ?? "");
    if (client && Bun.SHA256.hash(client.credentials.cookie, "hex") === Bun.SHA256.hash(cookie, "hex")) return client;
    throw new Refusal(403, "That web_client_id is not yours, or has expired.");
  }

  async closeAll(): Promise<void> {
    for (const client of this.byId.values()) client.close(CloseCode.goingAway, "The web server is stopping.");
    for (const page of this.fleet.followers) page.close(CloseCode.goingAway, "The web server is stopping.");
    await this.welcomes.sweep();
  }

  /** Watchers must not be able to keep the owner out. */
  private makeRoom({ holder }: Credentials): void {
    const full = `The web server has its limit of ${MAX_WEB_CLIENTS} clients.`;
    const watcher = [...this.byId.values()].findLast((client) => client.credentials.holder.readOnly);
    if (holder.readOnly || !watcher) throw new Refusal(503, full);
    watcher.close(CloseCode.goingAway, full);
  }
}
