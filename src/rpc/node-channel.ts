import { createConnection } from "node:net";
import type { Channel, ChannelListener } from "./transport.ts";

function connectTo(path: string, listener: ChannelListener): Promise<Channel | undefined> {
  return new Promise((resolve) => {
    const socket = createConnection(path, () => {
      socket.unref();
      socket.on("data", (bytes: Buffer) => listener.data(bytes));
      socket.on("close", () => listener.closed());
      resolve({
        write: (bytes) => void socket.write(bytes),
        close: () => void socket.destroy(),
        setReading: (isReading) => void (isReading ? socket.resume() : socket.pause()),
        setKeepAlive: (keepsAlive) => void (keepsAlive ? socket.ref() : socket.unref()),
      });
    });
    // A later error also closes the socket, which the listener hears of.
    socket.on("error", () => resolve(undefined));
  });
}

/** A Unix socket of `node:net`, to the first of the paths at which something listens. */
export async function openNodeChannel(
  paths: Iterable<string>,
  listener: ChannelListener,
): Promise<Channel | undefined> {
  for (const path of paths) {
    const channel = await connectTo(path, listener);
    if (channel) return channel;
  }
  return undefined;
}
