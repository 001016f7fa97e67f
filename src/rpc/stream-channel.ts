import type { Loop } from "../os/loop/loop.ts";
import { Stream } from "../os/loop/stream.ts";
import type { Channel, ChannelListener } from "./transport.ts";

/** A channel on girih's own loop, over a connected, non-blocking descriptor. */
export function openStreamChannel(loop: Loop, fd: number, listener: ChannelListener): Channel {
  return new Stream(loop, fd, {
    data: (buffer, length) => listener.data(buffer.subarray(0, length)),
    drained: () => listener.drained(),
    ended: () => listener.closed(),
  });
}
