import type { Channel, ChannelListener } from "./transport.ts";

/** A Unix socket on Bun's own loop, which starts sooner than one of `node:net`. */
export class BunChannel implements Channel {
  queued = 0;
  private socket: Bun.Socket | undefined;
  private readonly unsent: Uint8Array[] = [];

  private constructor(readonly path: string) {}

  /** Connects to the first of the paths at which something listens. */
  static async open(paths: Iterable<string>, listener: ChannelListener): Promise<BunChannel | undefined> {
    for (const unix of paths) {
      const channel = new BunChannel(unix);
      channel.socket = await Bun.connect({
        unix,
        socket: {
          data: (_, bytes) => listener.data(bytes),
          drain: () => {
            channel.flush();
            if (channel.queued === 0) listener.drained();
          },
          close: () => listener.closed(),
          error: (socket) => socket.terminate(),
        },
      }).catch(() => undefined);
      if (channel.socket) return channel;
    }
    return undefined;
  }

  write(bytes: Uint8Array): void {
    this.queued += bytes.length;
    if (this.unsent.push(bytes) === 1) this.flush();
  }

  setReading(isReading: boolean): void {
    if (isReading) this.socket?.resume();
    else this.socket?.pause();
  }

  close(): void {
    this.socket?.terminate();
  }

  private flush(): void {
    for (let bytes = this.unsent[0]; bytes; bytes = this.unsent[0]) {
      const taken = Math.max(0, this.socket?.write(bytes) ?? 0);
      this.queued -= taken;
      if (taken < bytes.length) {
        this.unsent[0] = bytes.subarray(taken);
        return;
      }
      this.unsent.shift();
    }
  }
}
