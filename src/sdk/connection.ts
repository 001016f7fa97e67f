import type { ActionCall, Json } from "../protocol/action-call.ts";
import { Channel } from "./channel.ts";
import { dial, usualSession } from "./dial.ts";
import { GirihError } from "./error.ts";

function closedError(): GirihError {
  return new GirihError({ code: "failed", message: "The client has been closed." });
}

/** Runs actions in one session. If the server is replaced, calls in flight fail and the next one reaches the new server. */
export class Connection implements AsyncDisposable {
  private readonly channels = new Set<Channel>();
  private shared: Channel | undefined;
  private opening: Promise<Channel> | undefined;
  private isClosed = false;

  private constructor(readonly session: string) {}

  static async open(session: string | undefined): Promise<Connection> {
    const connection = new Connection(session ?? (await usualSession()));
    await connection.sharedChannel();
    return connection;
  }

  async request(action: ActionCall, signal?: AbortSignal): Promise<Json | undefined> {
    return (await this.sharedChannel()).request(action, signal);
  }

  /**
   * A stream has a socket of its own, which is not read while items wait to be taken. So a slow consumer holds the
   * server back instead of filling memory, and can still make calls from inside its loop.
   */
  async *stream(action: ActionCall, signal?: AbortSignal): AsyncGenerator<Json, void> {
    const channel = await this.openChannel();
    const items: Json[] = [];
    let wake = (): void => {};
    let isOver = false;
    const outcome = channel.request(action, signal, (item) => {
      items.push(item);
      channel.socket.pause();
      wake();
    });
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
            channel.socket.resume();
          });
        }
      }
    } finally {
      channel.close(closedError());
    }
  }

  close(): void {
    this.isClosed = true;
    for (const channel of this.channels) channel.close(closedError());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }

  private async sharedChannel(): Promise<Channel> {
    if (this.shared && !this.shared.isClosed) return this.shared;
    this.opening ??= this.openChannel().finally(() => {
      this.opening = undefined;
    });
    this.shared = await this.opening;
    return this.shared;
  }

  private async openChannel(): Promise<Channel> {
    if (this.isClosed) throw closedError();
    const channel = new Channel(this.session, await dial(this.session));
    this.channels.add(channel);
    channel.socket.on("close", () => this.channels.delete(channel));
    if (this.isClosed) channel.close(closedError());
    return channel;
  }
}
