import { expect, test } from "bun:test";
import { encodeFrame, FrameKind } from "../../src/protocol/frames.ts";
import { connect, onTerminalText } from "../server/peer.ts";
import { eventually, type Session, startHeadless } from "../support/index.ts";

const PLAIN = "\x1b[?62;22c";
const SIXEL = "\x1b[?62;4;22c";
const KITTY = `\x1b_Gi=31;OK\x1b\\${PLAIN}`;
const SIXEL_START = '\x1bP0;1q"1;1;';
/** Each is red, and two cells of 10 by 18 pixels wide. */
const PICTURES = {
  Sixel: '\x1bP0;1q"1;1;20;18#1;2;100;0;0!20~-!20~-!20~\x1b\\',
  kitty: "\x1b_Ga=T,f=24,s=1,v=1,c=2,r=1,q=2;/wAA\x1b\\",
};

/** A terminal that gives these answers to the first questions. */
async function hostThatSays(session: Session, answers: string, cell = { width: 10, height: 18 }) {
  const peer = await connect(session);
  let heard = "";
  onTerminalText(peer, (text) => {
    heard += text;
  });
  const window = { columns: 80, rows: 24, width: 80 * cell.width, height: 24 * cell.height };
  peer.send({ type: "attach", protocol: 1, window, env: {} });
  const host = {
    say: (text: string) => peer.socket.write(encodeFrame(FrameKind.terminal, Buffer.from(text))),
    hears: (text: string) => eventually(() => expect(heard).toContain(text)),
    heard: () => heard,
    forget() {
      heard = "";
    },
    [Symbol.dispose]: () => void peer.socket.destroy(),
  };
  await host.hears("\x1b[c");
  host.say(answers);
  return host;
}

const show = (session: Session, text: string) =>
  session.action("new-pane", "--", "sh", "-c", 'printf "%s\\nshown\\n" "$1"; cat', "sh", text);

test.each(Object.entries(PICTURES))(
  "a %s picture reaches each client in a form that it can show",
  async (_, picture) => {
    await using mux = await startHeadless();
    using sixel = await hostThatSays(mux, SIXEL);
    await show(mux, picture);
    await sixel.hears(`${SIXEL_START}20;18#0;2;100;0;0`);

    using plain = await hostThatSays(mux, PLAIN);
    using kitty = await hostThatSays(mux, KITTY);
    using small = await hostThatSays(mux, SIXEL, { width: 5, height: 12 });
    await kitty.hears("\x1b_Ga=p,");
    await small.hears(`${SIXEL_START}10;12#`);
    await plain.hears("shown");
    expect(plain.heard() + kitty.heard()).not.toContain(SIXEL_START);
    expect(plain.heard() + sixel.heard()).not.toContain("\x1b_Ga=");
  },
);

test("a picture is left alone by typing, and comes back with its tab", async () => {
  await using mux = await startHeadless();
  using host = await hostThatSays(mux, SIXEL);
  await show(mux, PICTURES.Sixel);
  await host.hears(SIXEL_START);
  host.forget();
  // One character, since an echo of several may be drawn in parts.
  host.say("^");
  await host.hears("^");
  await mux.action("new-tab", "--name", "second");
  await host.hears("second");
  expect(host.heard()).not.toContain(SIXEL_START);

  await mux.action("go-to-tab", "1");
  await host.hears(SIXEL_START);
});

test("a client that leaves has its pictures freed and its cursor's colour reset", async () => {
  await using mux = await startHeadless();
  using host = await hostThatSays(mux, KITTY);
  await show(mux, `${PICTURES.kitty}\x1b]12;#00ff00\x07`);
  await host.hears("\x1b_Ga=p,");
  await host.hears("\x1b]12;rgb:0000/ffff/0000");
  host.say("\x0fd");
  await host.hears("\x1b_Ga=d,d=I,");
  await host.hears("\x1b]112\x1b\\");
});

test("kitty graphics are neither asked about nor used when they are switched off", async () => {
  await using mux = await startHeadless({ config: "support_kitty_graphics_protocol false" });
  using host = await hostThatSays(mux, `\x1b_Gi=31;OK\x1b\\${SIXEL}`);
  await show(mux, PICTURES.Sixel);
  await host.hears(SIXEL_START);
  expect(host.heard()).not.toContain("\x1b_G");
});

test("the question about kitty graphics is followed by a clearing of the screen, for terminals that print it", async () => {
  await using mux = await startHeadless();
  using host = await hostThatSays(mux, PLAIN);
  await eventually(() => expect(host.heard()).toMatch(/\x1b_G.*\x1b\[2J.*\x1b\]0;/s));
});
