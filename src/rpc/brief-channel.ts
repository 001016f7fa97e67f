import { BriefSocket } from "../os/ipc/brief-socket.ts";
import type { Channel, ChannelListener } from "./transport.ts";

/** How long a blocking read waits for the answer, before reading goes on in the runtime's loop. */
const BLOCKING_MS = 20;

/** A channel for one call, in a process that then exits. Undefined if it cannot be had this way. */
export function openBriefChannel(path: string, listener: ChannelListener): Channel | undefined {
  const socket = BriefSocket.connect(path);
  if (!socket) return undefined;
  let isReading = false;
  const read = async (): Promise<void> => {
    isReading = true;
    for (const until = performance.now() + BLOCKING_MS; listener.isAwaited() && performance.now() < until; ) {
      const bytes = socket.read(Math.ceil(until - performance.now()));
      if (bytes.length === 0) break;
      listener.data(bytes);
    }
    if (!listener.isAwaited()) return;
    try {
      for await (const bytes of socket.rest()) listener.data(bytes);
    } catch {
      // A server that exits with our request unread resets the connection, which is as good as closing it.
    }
    listener.closed();
  };
  return {
    write(bytes): void {
      socket.write(bytes);
      if (!isReading) void read();
    },
    // It is closed by the process's exit.
    close(): void {},
  };
}
