import { UserError } from "../base/errors.ts";
import { InputQueue } from "../protocol/input-queue.ts";
import { LEAVE_TTY } from "../protocol/tty.ts";
import type { Transport } from "./transport.ts";
import { WebBridge } from "./web-bridge.ts";
import { isUnauthorized, quote, WebFailure, type WebSite } from "./web-site.ts";

/** Reaches a session through a web server. Call `open` before the terminal client is given it. */
export class WebTransport implements Transport {
  readonly isLocal = false;
  /** Set if the login token is at hand: a session token may have expired by the time that the link breaks. */
  renewLogin: (() => Promise<void>) | undefined;
  input: InputQueue | undefined;
  private bridge: WebBridge | undefined;
  private sessionId: string | undefined;

  constructor(
    private readonly site: WebSite,
    /** It follows switches and renames. With none, the server chooses. */
    private session: string | undefined,
  ) {}

  get label(): string {
    return `${this.session === undefined ? "the session" : `session "${quote(this.session)}"`} on ${this.site.host}`;
  }

  /** Resolves once the session has started to draw. */
  async open(): Promise<void> {
    const { site, session } = this;
    const ticket = await site.admit(session);
    this.session ??= ticket.offered;
    const isReturning = this.bridge !== undefined;
    this.hangUp();
    if (ticket.countsInput && !isReturning) this.input = new InputQueue(crypto.randomUUID());
    const input = ticket.countsInput ? this.input : undefined;
    const query = {
      ...(input && { stream: input.stream, offset: `${input.offset}` }),
      ...(isReturning && { returning: "true" }),
    };
    this.bridge = new WebBridge(
      site,
      ticket,
      { session, query },
      {
        switched: (name) => {
          this.session = name;
        },
        attached: (id) => {
          this.sessionId = id;
        },
      },
    );
    // The session sets the terminal up from the start.
    if (isReturning) this.bridge.draw(Buffer.from(LEAVE_TTY));
    await this.bridge.opened;
  }

  async connect(attempt: number): Promise<number | undefined> {
    try {
      if (attempt > 0) await this.reopen().catch((error) => this.reopenWithNewLogin(error));
      return this.bridge?.takeSocket();
    } catch (error) {
      if (error instanceof WebFailure && error.kind === "outage") return undefined;
      throw error;
    }
  }

  hangUp(): void {
    this.bridge?.discard();
  }

  /** Checks first that the session is running, since attaching to one that has ended would start it again. */
  private async reopen(): Promise<void> {
    const name = this.session && (await this.site.findAgain(this.session, this.sessionId));
    if (this.session !== undefined && name === undefined)
      throw new UserError({ code: "no_session", message: `The ${this.label} is no longer running, or not shared.` });
    this.session = name;
    await this.open();
  }

  private async reopenWithNewLogin(error: unknown): Promise<void> {
    if (!isUnauthorized(error) || !this.renewLogin) throw error;
    await this.renewLogin();
    await this.reopen();
  }
}
