import { AllSessionsClient } from "../directory/all-sessions/client.ts";
import { notRunning } from "../directory/refusals.ts";
import type { ActionCall, Json } from "../protocol/action-call.ts";
import type { Caller } from "../protocol/messages.ts";
import type { Environment } from "../protocol/pane-variables.ts";
import { callerIn } from "../rpc/caller.ts";
import type { CallOptions, RpcClient } from "../rpc/client.ts";
import { readGivenLayout } from "../rpc/given-layout.ts";
import { openNodeChannel } from "../rpc/node-channel.ts";
import { connectToOwn, inOwnSession, type SessionFinder } from "../rpc/own-session.ts";
import { currentFolder } from "../storage/paths.ts";
import { createClient, usualSession } from "./dial.ts";
import { GirihError, toGirihError } from "./error.ts";

type Client = RpcClient | AllSessionsClient;
type ClientFor = (session: string) => RpcClient;

/** Runs actions in one session, or in all. It keeps the process alive only while a call is open. */
export class Connection implements AsyncDisposable {
  /** By session. There are several only if the caller's pane has moved. */
  private readonly shared = new Map<string, RpcClient>();
  /** Those of streams and of calls to all sessions, each of which serves one call. */
  private readonly others = new Set<Client>();
  private isClosed = false;

  /** With no session, every call is to all sessions. With `followsPane`, calls go to wherever the caller's pane is. */
  constructor(
    public session: string | undefined,
    private readonly followsPane = false,
    private readonly variables: Environment = process.env,
  ) {}

  /** `variables` name the caller's pane. */
  static async open(named: string | undefined, variables: Environment): Promise<Connection> {
    try {
      const connection = new Connection(named ?? (await usualSession(variables)), named === undefined, variables);
      connection.session = (await connection.connect(connection.sharedClient)).name;
      return connection;
    } catch (error) {
      throw toGirihError(error);
    }
  }

  request(action: ActionCall, signal?: AbortSignal): Promise<Json | undefined> {
    return this.call(action, { signal }, this.sharedClient);
  }

  /**
   * A stream has a socket of its own, which is not read while items wait to be taken. So a slow consumer holds the
   * server back instead of filling memory, and can still make calls from inside its loop.
   */
  async *stream(action: ActionCall, signal?: AbortSignal): AsyncGenerator<Json, void> {
    const clients: Client[] = [];
    const own = <Own extends Client>(client: Own): Own => {
      clients.push(this.track(client));
      return client;
    };
    const items: Json[] = [];
    let wake = (): void => {};
    let isOver = false;
    const onItem = (item: Json): void => {
      items.push(item);
      clients.at(-1)?.setReading(false);
      wake();
    };
    const outcome = this.call(action, { signal, onItem }, (name) => own(createClient(name)), own);
    const finish = (): void => {
      isOver = true;
      wake();
    };
    outcome.then(finish, finish);
    try {
      while (!this.isClosed) {
        signal?.throwIfAborted();
        if (items.length > 0) yield items.shift()!;
        else if (isOver) return void (await outcome);
        else {
          await new Promise<void>((resolve) => {
            wake = resolve;
            clients.at(-1)?.setReading(true);
          });
        }
      }
    } finally {
      for (const client of clients) {
        this.others.delete(client);
        client.close();
      }
    }
  }

  close(): void {
    this.isClosed = true;
    for (const client of [...this.shared.values(), ...this.others]) client.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }

  private readonly sharedClient: ClientFor = (session) => {
    this.refuseIfClosed();
    if (!this.shared.has(session)) this.shared.set(session, createClient(session));
    return this.shared.get(session)!;
  };

  private refuseIfClosed(): void {
    if (this.isClosed) throw new GirihError({ code: "failed", message: "The client has been closed." });
  }

  private track<Own extends Client>(client: Own): Own {
    this.refuseIfClosed();
    this.others.add(client);
    return client;
  }

  private connect(clientFor: ClientFor): Promise<RpcClient> {
    return this.followsPane
      ? connectToOwn(this.session!, ownFinder(clientFor, this.variables))
      : reach(clientFor(this.session!));
  }

  private async call(
    action: ActionCall,
    options: CallOptions,
    clientFor: ClientFor,
    track = (client: AllSessionsClient): AllSessionsClient => this.track(client),
  ): Promise<Json | undefined> {
    try {
      if (this.session === undefined || action.args?.allSessions === true) {
        const all = track(new AllSessionsClient(openNodeChannel, (message) => process.emitWarning(message)));
        return await all.request(action, options).finally(() => this.others.delete(all));
      }
      const first = await this.connect(clientFor);
      const layout = await readGivenLayout(action.args?.layout, currentFolder());
      const request = (client: RpcClient, caller: Caller): Promise<Json | undefined> => {
        this.session = client.name;
        return client.request(action, { ...caller, layout }, options);
      };
      return await (this.followsPane
        ? inOwnSession(first, ownFinder(clientFor, this.variables), request)
        : request(first, callerIn(first.name, this.variables)));
    } catch (error) {
      throw options.signal?.aborted && error === options.signal.reason ? error : toGirihError(error);
    }
  }
}

async function reach(client: RpcClient): Promise<RpcClient> {
  if (await client.connect()) return client;
  throw await notRunning(client.name);
}

function ownFinder(clientFor: ClientFor, variables: Environment): SessionFinder {
  return { connect: (name) => reach(clientFor(name)), open: openNodeChannel, variables };
}
