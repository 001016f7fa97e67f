import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { encodeFrame, encodeMessage, FrameKind, FrameReader } from "../../src/protocol/frames.ts";
import { createHome, eventually, type Home } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

const MEBIBYTE = 1024 * 1024;
/** Far more than the system's socket buffers hold. */
const FLOOD_BYTES = 96 * MEBIBYTE;

/** A shared session's server, played by the test so that it can see what the web server takes from it. */
function playSession(home: Home, onAttach: (socket: Bun.Socket<FrameReader>) => void) {
  const session = { typed: 0, drained: () => {} };
  const listener = Bun.listen<FrameReader>({
    unix: `${home.mkdir(".sockets/girih")}/played.sock`,
    socket: {
      open(socket) {
        socket.data = new FrameReader(2 * MEBIBYTE, {
          message({ type, id }) {
            if (type === "attach") onAttach(socket);
            else
              socket.write(encodeMessage({ type: "reply", id, result: { name: "played", web_clients_allowed: true } }));
          },
          terminal(bytes) {
            session.typed += bytes.length;
          },
        });
      },
      data: (socket, bytes) => socket.data.feed(bytes),
      drain: () => session.drained(),
    },
  });
  return Object.assign(session, { [Symbol.dispose]: () => listener.stop(true) });
}

/** Waits until a count has stopped changing. */
async function settled(count: () => number): Promise<number> {
  const seen: number[] = [];
  await eventually(() => seen.push(count()) > 10 && seen.at(-1)! > 0 && seen.at(-1) === seen.at(-10));
  return count();
}

test("output is text, and a character that the session cuts in two arrives whole", async () => {
  await using home = createHome();
  const text = "\ufeffaé漢😀";
  using _session = playSession(home, (socket) => {
    for (const byte of Buffer.from(text)) socket.write(encodeFrame(FrameKind.terminal, Uint8Array.of(byte)));
  });
  const client = await (await startWeb(home)).connect("played");
  await eventually(() => expect(client.output).toBe(text));
});

test("a session is not read while its client is stuck, others are served, and nothing is lost", async () => {
  await using home = createHome();
  const frame = encodeFrame(FrameKind.terminal, Buffer.alloc(MEBIBYTE, "😀"));
  const total = (FLOOD_BYTES / MEBIBYTE) * frame.length;
  const attached = Promise.withResolvers<Bun.Socket<FrameReader>>();
  using session = playSession(home, attached.resolve);
  const web = await startWeb(home);
  const stuck = await web.connect("played");
  let [sent, received] = [0, 0];
  stuck.terminalSocket.onmessage = ({ data }) => {
    received += Buffer.byteLength(data);
  };
  stuck.terminalSocket.pause();
  const socket = await attached.promise;
  session.drained = () => {
    for (let taken = 1; taken > 0 && sent < total; sent += taken)
      taken = socket.write(frame.subarray(sent % frame.length));
  };
  session.drained();
  expect(await settled(() => sent)).toBeLessThan(FLOOD_BYTES / 4);

  await (await web.connect("other")).waitForPrompt();
  stuck.terminalSocket.resume();
  await eventually(() => expect(received).toBe(FLOOD_BYTES));
});

test("a client is not read while its session takes no input, and nothing is lost", async () => {
  await using home = createHome();
  const attached = Promise.withResolvers<Bun.Socket<FrameReader>>();
  using session = playSession(home, attached.resolve);
  const client = await (await startWeb(home)).connect("played");
  const socket = await attached.promise;
  socket.pause();
  for (let sent = 0; sent < FLOOD_BYTES; sent += MEBIBYTE) client.type(new Uint8Array(MEBIBYTE));
  expect(await settled(() => client.terminalSocket.bufferedAmount)).toBeGreaterThan(FLOOD_BYTES / 2);
  socket.resume();
  await eventually(() => expect(session.typed).toBe(FLOOD_BYTES));
});

test("a reader that has fallen behind a flood ends on the true screen", async () => {
  await using home = createHome();
  const client = await (await startWeb(home)).connect("work");
  await client.waitForPrompt();
  client.terminalSocket.pause();
  client.type("seq 300000; echo done-$((1+1)); touch finished\r");
  await eventually(() => existsSync(`${home.path}/finished`));
  client.terminalSocket.resume();
  await client.waitFor(/300000.*\n.*done-2/);
});
