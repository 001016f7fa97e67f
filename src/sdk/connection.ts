import { notRunning } from "../directory/refusals.ts";
import type { ActionCall, Json } from "../protocol/action-call.ts";
import { callerIn } from "../rpc/caller.ts";
import type { CallOptions, RpcClient } from "../rpc/client.ts";
import { readGivenLayout } from "../rpc/given-layout.ts";
import { currentFolder } from "../storage/paths.ts";
import { createClient, usualSession } from "./dial.ts";
import { GirihError, toGirihError } from "./error.ts";

/** Runs actions in one session. It keeps the process alive only while a call is open. */
export class Connection implements AsyncDisposable {
  private readonly shared: RpcClient;
  private readonly streams = new Set<RpcClient>();
  private isClosed = false;

  private constructor(readonly session: string) {
    this.shared = createClient(session);
  }

  static async open(session: string | undefined): Promise<Connection> {
    try {
      const connection = new Connection(session ?? (await usualSession()));
      await connection.reach(connection.shared);
      return connection;
    } catch (error) {
      throw toGirihError(error);
    }
  }

  request(action: ActionCall, signal?: AbortSignal): Promise<Json | undefined> {
    return this.call(this.shared, action, { signal });
  }

  /**
   * A stream has a socket of its own, which is not read while items wait to be taken. So a slow consumer holds the
   * server back instead of filling memory, and can still make calls from inside its loop.
   */
  async *stream(action: ActionCall, signal?: AbortSignal): AsyncGenerator<Json, void> {
    const client = createClient(this.session);
    const items: Json[] = [];
    let wake = (): void => {};
    let isOver = false;
    if (this.isClosed) throw new GirihError({ code: "failed", message: "The client has been closed." });
    this.streams.add(client);
    const onItem = (item: Json): void => {
      items.push(item);
      client.setReading(false);
      wake();
    };
    const outcome = this.call(client, action, { signal, onItem });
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
      this.streams.delete(client);
      client.close();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const client of [this.shared, ...this.streams]) client.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }

  private async reach(client: RpcClient): Promise<void> {
    if (!(await client.connect())) throw await notRunning(this.session);
  }

  private async call(client: RpcClient, action: ActionCall, options: CallOptions): Promise<Json | undefined> {
    try {
      await this.reach(client);
      const layout = await readGivenLayout(action.args?.layout, currentFolder());
      return await client.request(action, { ...callerIn(this.session), layout }, options);
    } catch (error) {
      throw options.signal?.aborted && error === options.signal.reason ? error : toGirihError(error);
    }
  }
}
