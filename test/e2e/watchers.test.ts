import { expect, test } from "bun:test";
import { PROTOCOL_VERSION } from "../../src/protocol/messages.ts";
import { connect, onTerminalText } from "../server/peer.ts";
import { HostTerminal } from "../support/host-terminal.ts";
import { type AttachedSession, eventually, SESSION_NAME, startSession } from "../support/index.ts";

/** Paints every cell in a new colour, over and over, so that each frame is large. A line of input stops it. */
const FLOOD = `#!/bin/sh
awk 'BEGIN { for (;;) printf "\\033[38;5;%dm%c", 16 + int(rand() * 200), 97 + int(rand() * 26) }' &
read line
kill $!
wait
printf '\\033[m\\nthe flood is over\\n'
`;

/** A relayed client, whose terminal can stop reading. */
class Peer extends HostTerminal {
  received = "";
  link!: Awaited<ReturnType<typeof connect>>;

  static async attach(session: AttachedSession, { columns = 80, rows = 24, watch = true, term = "xterm-direct" } = {}) {
    const peer = new Peer(columns, rows);
    peer.link = await connect(session);
    onTerminalText(peer.link, (text) => {
      peer.received += text;
      peer.terminal.write(text);
    });
    peer.link.send({
      type: "attach",
      protocol: PROTOCOL_VERSION,
      window: { columns, rows },
      env: { TERM: term },
      watch,
    });
    await peer.shows("$");
    return peer;
  }

  resize(columns: number, rows: number) {
    this.terminal.resize(columns, rows);
    this.link.send({ type: "resize", window: { columns, rows } });
  }

  shows(text: string) {
    return eventually(() => expect(this.text()).toContain(text));
  }

  /** The pane's cells with their colours, and the cursor. */
  matches(model: HostTerminal) {
    const picture = (screen: HostTerminal) => ({
      cursor: screen.cursor,
      rows: Array.from({ length: model.rows - 3 }, (_, y) =>
        Array.from({ length: model.columns }, (_, x) => screen.cell(x, y + 1))
          .map(({ text, foreground }) => (text === " " ? text : `${text}${foreground}`))
          .join(""),
      ),
    });
    return eventually(() => expect(picture(this)).toEqual(picture(model)));
  }
}

function attachMany(session: AttachedSession, count: number, options = {}) {
  return Promise.all(Array.from({ length: count }, () => Peer.attach(session, options)));
}

async function startFlood(session: AttachedSession) {
  session.type("./flood\r");
  await session.waitFor(/[a-z]{70}/);
}

async function endFlood(session: AttachedSession) {
  session.type("\r");
  await session.waitFor("the flood is over");
  await session.waitForPrompt();
}

/** Waits until a peer that is reading has been sent this much more. */
async function flow(peer: Peer, characters: number) {
  const wanted = peer.received.length + characters;
  await eventually(() => expect(peer.received.length).toBeGreaterThan(wanted));
}

test("every watcher ends on the typist's screen, whenever it came and whoever left", async () => {
  await using session = await startSession({ files: { flood: FLOOD } });
  const [leaver, ...early] = await attachMany(session, 5);
  const larger = await Peer.attach(session, { columns: 100, rows: 30 });
  await startFlood(session);
  const late = session.home.open(["watch", SESSION_NAME]);
  await late.waitFor(/[a-z]{70}/);
  leaver!.link.socket.destroy();
  await endFlood(session);

  for (const watcher of [...early, larger]) await watcher.matches(session.screen);
  await late.waitFor((screen) => screen.lines().slice(1, -1).join() === session.lines().slice(1, -1).join());
});

test("watchers who are alike are sent the same bytes", async () => {
  await using session = await startSession({ files: { flood: FLOOD } });
  const watchers = await attachMany(session, 4);
  await startFlood(session);
  await flow(watchers[0]!, 200_000);
  await endFlood(session);

  await eventually(() => expect(new Set(watchers.map(({ received }) => received.slice(-50_000))).size).toBe(1));
});

test("a watcher whose terminal has fewer colours does not get the others' bytes", async () => {
  await using session = await startSession();
  const [rich, poor] = [await Peer.attach(session), await Peer.attach(session, { term: "xterm" })];
  session.type("printf '\\033[38;2;1;2;3m%s\\n' tin ted | tr -d '\\n'\r");
  for (const watcher of [rich, poor]) await watcher.shows("tinted");

  const { x, y } = rich.find("tinted");
  expect(rich.cell(x, y).foreground).toBe("#010203");
  expect(poor.cell(x, y).foreground).toBeNumber();
});

test("a watcher that is resized is drawn at its new size, and the others at theirs", async () => {
  await using session = await startSession();
  const [resized, other] = await attachMany(session, 2);
  resized!.resize(20, 24);
  session.type("echo $((6 * 7)) is a long way from the left edge\r");

  await other!.shows("42 is a long way from the left edge");
  await eventually(() => expect(resized!.lines()).toContain("42 is a long way fro"));
});

test("a watcher that stops reading holds up nobody, is owed little, and catches up", async () => {
  await using session = await startSession({ files: { flood: FLOOD } });
  const [stalled, ...others] = await attachMany(session, 3);
  stalled!.link.socket.pause();
  await startFlood(session);
  for (let part = 0; part < 8; part++) await flow(others[0]!, 250_000);
  await endFlood(session);
  for (const watcher of others) await watcher.matches(session.screen);

  stalled!.link.socket.resume();
  await stalled!.matches(session.screen);
  // The system's buffers hold most of this.
  expect(stalled!.received.length).toBeLessThan(1_000_000);
  session.type("echo in$((0))step\r");
  for (const watcher of [stalled!, ...others]) await watcher.shows("in0step");
});

test("a cursor colour that is taken back while a watcher is stalled is taken back from it too", async () => {
  await using session = await startSession({ files: { flood: FLOOD } });
  const [stalled, other] = await attachMany(session, 2);
  session.type("printf '\\033]12;#ff0000\\007'; ./flood; printf '\\033]112\\007'\r");
  await eventually(() => expect(stalled!.received).toContain("\x1b]12;"));
  stalled!.link.socket.pause();
  for (let part = 0; part < 4; part++) await flow(other!, 250_000);
  await endFlood(session);
  stalled!.link.socket.resume();

  await stalled!.matches(session.screen);
  for (const { received } of [stalled!, other!])
    expect(received.lastIndexOf("\x1b]112")).toBeGreaterThan(received.lastIndexOf("\x1b]12;"));
});

test("twenty clients on a flooding tab all end on the same screen", async () => {
  await using session = await startSession({ files: { flood: FLOOD } });
  const clients = await attachMany(session, 19, { watch: false });
  await startFlood(session);
  for (const client of clients) await flow(client, 1);
  await endFlood(session);

  for (const client of clients) await client.matches(session.screen);
});
