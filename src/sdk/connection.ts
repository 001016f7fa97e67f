import { AllSessionsClient } from "../directory/all-sessions/client.ts";
import { notRunning } from "../directory/refusals.ts";
import type { ActionCall, Json } from "../protocol/action-call.ts";
import { callerIn } from "../rpc/caller.ts";
import type { CallOptions, RpcClient } from "../rpc/client.ts";
import { readGivenLayout } from "../rpc/given-layout.ts";
import { openNodeChannel } from "../rpc/node-channel.ts";
import { currentFolder } from "../storage/paths.ts";
import { createClient, usualSession } from "./dial.ts";
import { GirihError, toGirihError } from "./error.ts";

type Client = RpcClient | AllSessionsClient;

/** Runs actions in one session, or in all. It keeps the process alive only while a call is open. */
export class Connection implements AsyncDisposable {
  private readonly shared: RpcClient | undefined;
  /** Those of streams and of calls to all sessions, each of which serves one call. */
  private readonly others = new Set<Client>();
  private isClosed = false;

  /** With no session, every call is to all sessions. */
  constructor(readonly session: string | undefined) {
    this.shared = session === undefined ? undefined : createClient(session);
  }

  static async open(session: string | undefined): Promise<Connection> {
    try {
      const connection = new Connection(session ?? (await usualSession()));
      await reach(connection.shared!);
      return connection;
    } catch (error) {
      throw toGirihError(error);
    }
  }

  async request(action: ActionCall, signal?: AbortSignal): Promise<Json | undefined> {
    if (this.shared && action.args?.allSessions !== true) return call(this.shared, action, { signal });
    const client = this.addClient(action);
    return call(client, action, { signal }).finally(() => this.others.delete(client));
  }

  /**
   * A stream has a socket of its own, which is not read while items wait to be taken. So a slow consumer holds the
   * server back instead of filling memory, and can still make calls from inside its loop.
   */
  async *stream(action: ActionCall, signal?: AbortSignal): AsyncGenerator<Json, void> {
    const client = this.addClient(action);
    const items: Json[] = [];
    let wake = (): void => {};
    let isOver = false;
    const onItem = (item: Json): void => {
      items.push(item);
      client.setReading(false);
      wake();
    };
    const outcome = call(client, action, { signal, onItem });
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
            client.setReading(true);
          });
        }
      }
    } finally {
      this.others.delete(client);
      client.close();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const client of [this.shared, ...this.others]) client?.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }

  private addClient({ args }: ActionCall): Client {
    if (this.isClosed) throw new GirihError({ code: "failed", message: "The client has been closed." });
    const client =
      this.session === undefined || args?.allSessions === true
        ? new AllSessionsClient(openNodeChannel, (message) => process.emitWarning(message))
        : createClient(this.session);
    this.others.add(client);
    return client;
  }
}

async function reach(client: RpcClient): Promise<void> {
  if (!(await client.connect())) throw await notRunning(client.name);
}

async function call(client: Client, action: ActionCall, options: CallOptions): Promise<Json | undefined> {
  try {
    if (client instanceof AllSessionsClient) return await client.request(action, options);
    await reach(client);
    const layout = await readGivenLayout(action.args?.layout, currentFolder());
    return await client.request(action, { ...callerIn(client.name), layout }, options);
  } catch (error) {
    throw options.signal?.aborted && error === options.signal.reason ? error : toGirihError(error);
  }
}
