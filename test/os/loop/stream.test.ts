import { expect, test } from "bun:test";
import { close } from "../../../src/os/ipc/descriptor.ts";
import { accept, connectTo, listenAt } from "../../../src/os/ipc/socket.ts";
import { Stream } from "../../../src/os/loop/stream.ts";
import { TIMEOUT_MS } from "../../support/eventually.ts";
import { createHome } from "../../support/index.ts";
import { runLoop } from "./run-loop.ts";

async function socketPair(): Promise<[number, number]> {
  await using home = createHome();
  const listener = listenAt(`${home.path}/socket`);
  const pair: [number, number] = [connectTo(`${home.path}/socket`), accept(listener)!];
  close(listener);
  return pair;
}

test("what does not fit is queued, and arrives in order before the end", async () => {
  const [near, far] = await socketPair();
  const pieces = Array.from({ length: 300 }, (_, index) => Buffer.alloc((index * 997) % 20_000, index));
  const received: Uint8Array[] = [];
  await runLoop<void>((loop, done) => {
    const writer: Stream = new Stream(loop, near, { data() {}, ended() {}, drained: () => writer.close() });
    const reader: Stream = new Stream(loop, far, {
      data: (buffer, length) => received.push(buffer.slice(0, length)),
      ended: () => done(reader.close()),
    });
    for (const piece of pieces) writer.write(piece);
    expect(writer.queued).toBeGreaterThan(0);
  });
  expect(Buffer.concat(received).equals(Buffer.concat(pieces))).toBe(true);
});

test("the queue is dropped when the other side goes", async () => {
  const [near, far] = await socketPair();
  const queued = await runLoop<number>((loop, done) => {
    const stream: Stream = new Stream(loop, near, { data() {}, ended: () => done(stream.queued) });
    stream.write(new Uint8Array(4_000_000));
    close(far);
  });
  close(near);
  expect(queued).toBe(0);
});

/** Floods a stream, begins a hush and sends one more byte. Says whether that was read before the hush ended. */
async function isReadInHush(longerByMs: number, meanwhile: (stream: Stream) => void): Promise<boolean> {
  const [near, far] = await socketPair();
  return runLoop<boolean>((loop, done) => {
    const program = new Stream(loop, far, { data() {}, ended() {} });
    const key = loop.timer(() => {
      loop.echoPriority.begin(performance.now() + longerByMs);
      program.write(Uint8Array.of(1));
      meanwhile(stream);
    });
    const stream: Stream = new Stream(loop, near, {
      data(_, length) {
        if (length > 1) return key.setIn(0);
        program.close();
        stream.close();
        done(loop.echoPriority.isOn);
      },
      ended() {},
    });
    program.write(new Uint8Array(1000));
  });
}

test("a flood waits for the end of a hush, even one that nothing answers", async () => {
  expect(await isReadInHush(0, () => {})).toBe(false);
});

test("a flood that is written to is read during the hush", async () => {
  // A hush of the usual length could be over before a busy machine gives the loop its next turn.
  expect(await isReadInHush(TIMEOUT_MS, (stream) => stream.write(Uint8Array.of(3)))).toBe(true);
});
