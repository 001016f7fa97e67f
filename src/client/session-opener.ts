import { failed, UserError } from "../base/errors.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import { canInspect } from "../os/process/identity.ts";
import type { ServerMessage } from "../protocol/messages.ts";
import { SERVER_LISTENS } from "../protocol/roles.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { Link } from "../rpc/link.ts";
import type { ServerRequest } from "../server/server-requests.ts";
import type { StartupConfig } from "../server/startup.ts";
import { serverLogPath } from "../storage/log.ts";
import { serverSocketPath } from "../storage/server-sockets.ts";
import { firstWords, type SpawnedServer, spawnServer } from "./spawn-server.ts";

/** A stuck server is replaced sooner than this, unless its keeper is stuck too. */
const PREPARE_TIMEOUT_MS = 15_000;
/** The server of a name may be starting or exiting at this moment, or be replaced before it answers. */
const MAX_ATTEMPTS = 12;
const PAUSE_STEP_MS = 5;

type Reply = Extract<ServerMessage, { type: "reply" }>;

/** Finds or starts a server that can hold a session, and opens the session there. */
export class SessionOpener {
  private readonly link: Link;
  private serverName: string;
  private reply: PromiseWithResolvers<Reply | undefined> | undefined;
  private started: SpawnedServer | undefined;
  private preparing: Promise<boolean | undefined> | undefined;

  /** `serverNames` are tried in turn. */
  constructor(
    private readonly serverNames: Iterator<string>,
    private readonly defaults: ProcessDefaults,
  ) {
    this.serverName = serverNames.next().value;
    this.link = new Link((listener) => BunChannel.open([serverSocketPath(this.serverName) ?? []].flat(), listener), {
      opened: () => {},
      message: (message) => this.reply?.resolve(message.type === "reply" ? message : undefined),
      lost: () => this.reply?.resolve(undefined),
      refused: () => {},
      failed: (error) => this.reply?.reject(error),
    });
  }

  /** Tells the server that a session is coming, or starts one. It waits for neither. */
  async begin(): Promise<void> {
    if (await this.link.open()) this.preparing = this.prepare(false);
    else this.started = spawnServer(this.serverName, this.defaults.variables);
  }

  /** False if another session has the name. */
  async open(startup: StartupConfig): Promise<boolean> {
    const key = crypto.randomUUID().slice(-12);
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; ) {
      const canHold = await this.serverCanHold();
      const reply = canHold ? await this.ask({ type: "open-session", id: 2, key, startup }) : undefined;
      if (reply?.error && reply.error.code !== "conflict") throw new UserError(reply.error);
      if (reply) return !reply.error;
      this.close();
      const next = canHold === false ? this.serverNames.next().value : undefined;
      if (next) this.serverName = next;
      else await Bun.sleep(attempt++ * PAUSE_STEP_MS);
      await this.begin();
    }
    throw failed("The server stopped while it was starting.", `There may be more in ${serverLogPath()}.`);
  }

  close(): void {
    this.link.disconnect();
    this.reply?.resolve(undefined);
    void this.started?.stdin.end();
    this.started = undefined;
    this.preparing = undefined;
  }

  /** Undefined if the server has gone. */
  private async serverCanHold(): Promise<boolean | undefined> {
    if (this.preparing) return this.preparing;
    // A new server says that it listens, or prints an error. It says nothing if another has just taken its name.
    const said = this.started && (await firstWords(this.started));
    if (said && said !== SERVER_LISTENS) throw new UserError(JSON.parse(said));
    return (await this.link.open()) ? this.prepare(said === SERVER_LISTENS) : undefined;
  }

  private async prepare(isOwn: boolean): Promise<boolean | undefined> {
    const pid = isOwn ? undefined : process.pid;
    const asking = this.ask({ type: "prepare-session", id: 1, pid, limits: this.defaults.limits });
    const timeout = setTimeout(() => this.reply?.resolve({ type: "reply", id: 1, result: false }), PREPARE_TIMEOUT_MS);
    const reply = await asking.finally(() => clearTimeout(timeout));
    return reply && typeof reply.result === "number" && (isOwn || canInspect(reply.result));
  }

  /** Undefined if the connection is lost first. */
  private async ask(request: ServerRequest): Promise<Reply | undefined> {
    if (!this.link.isOpen) return undefined;
    this.reply = Promise.withResolvers();
    this.link.send(request);
    return this.reply.promise;
  }
}
