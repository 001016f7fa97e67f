import { expect, test } from "bun:test";
import { encodeFrame, FrameKind } from "../../src/protocol/frames.ts";
import { eventually, startHeadless, startSession } from "../support/index.ts";
import { connect } from "./peer.ts";

test("an oversized or malformed frame costs only its own connection", async () => {
  await using session = await startSession();
  for (const [bytes, reason] of [
    [Uint8Array.of(0xff, 0xff, 0xff, 0xff, 0), /over the limit/],
    [Buffer.from("GET / HTTP/1.1\r\n\r\n"), /over the limit/],
    [encodeFrame(FrameKind.message, Buffer.from("{")), /JSON object/],
    [encodeFrame(FrameKind.message, Buffer.from("null")), /JSON object/],
  ] as const) {
    using peer = await connect(session);
    peer.socket.write(bytes);
    expect(await peer.next("ended")).toMatchObject({
      error: { code: "invalid", message: expect.stringMatching(reason) },
    });
    await eventually(() => peer.socket.destroyed);
  }
  session.type("echo alive-$?\r");
  await session.waitFor("alive-0");
});

test("unknown frames and messages are skipped, and a bad request gets an error", async () => {
  await using session = await startHeadless();
  using peer = await connect(session);
  peer.socket.write(encodeFrame(9, Buffer.from("later")));
  peer.send({ type: "later" });
  for (const action of [undefined, 7, { name: "constructor" }, { name: "write-chars", args: { chars: {} } }]) {
    peer.send({ type: "request", id: 5, action });
    expect(await peer.next("reply")).toMatchObject({ id: 5, error: { code: "invalid" } });
  }
  expect((await peer.request("list-tabs")).error).toBeUndefined();
});

test("a client that describes itself badly gets defaults, and is forgotten when it goes", async () => {
  await using session = await startHeadless();
  for (const fields of [
    {},
    { window: null, env: null, tty: null },
    { window: { columns: "wide", rows: -1, width: 1e300, height: "tall" }, env: { TERM: 5, COLORTERM: [] } },
    { window: { columns: 80, rows: 24 }, tty: { path: `${session.home.path}/absent` } },
  ]) {
    using peer = await connect(session);
    peer.send({ type: "attach", ...fields });
    expect(await peer.next("attached")).toMatchObject({ direct: false });
    peer.send({ type: "resize" });
    expect((await peer.request("list-tabs")).error).toBeUndefined();
  }
  await eventually(async () => JSON.parse((await session.home.run(["ls", "--json"])).stdout)[0].clients === 0);
});
