import { expect, test } from "bun:test";
import { encodeFrame, FrameKind } from "../../src/protocol/frames.ts";
import { namespaced } from "../../src/server/alerts/notifications.ts";
import { connect, onTerminalText } from "../server/peer.ts";
import { eventually, expectLayout, expectPaneText, type Session, startHeadless } from "../support/index.ts";

const DA1 = "\x1b[?62;22c";
const ASK_BACKGROUND = "\x1b]11;?\x1b\\\x1b[c";
const background = (shade: string) => `\x1b]11;rgb:${shade}/${shade}/${shade}\x1b\\`;

/** A terminal that says only what the test makes it say. */
async function scriptedHost(session: Session, env = {}) {
  const peer = await connect(session);
  let unread = "";
  onTerminalText(peer, (text) => {
    unread += text;
  });
  peer.send({ type: "attach", protocol: 1, window: { columns: 200, rows: 30 }, env });
  const host = {
    say: (text: string) => peer.socket.write(encodeFrame(FrameKind.terminal, Buffer.from(text))),
    async hears(text: string) {
      await eventually(() => expect(unread).toContain(text));
      unread = unread.slice(unread.indexOf(text) + text.length);
    },
    unread: () => unread,
    [Symbol.dispose]: () => void peer.socket.destroy(),
  };
  await host.hears("\x1b[c");
  host.say(DA1);
  return host;
}

/** Opens a pane that runs `first`, prints `text` and then shows all that it is sent. */
async function ask(session: Session, text: string, first = "true"): Promise<string> {
  const script = `stty raw -echo; ${first}; printf "%s<" "$1"; cat -v`;
  return (await session.action("new-pane", "--no-focus", "--", "sh", "-c", script, "sh", text)).trim();
}

const reads = (session: Session, pane: string, text: string) =>
  eventually(async () => expect(await session.action("dump-screen", "-p", pane)).toBe(`<${text}\n`));

test("two panes that ask at once are forwarded in turn, and each gets its own replies in order", async () => {
  await using mux = await startHeadless();
  using host = await scriptedHost(mux);
  const first = await ask(mux, "\x1b]11;?\x07\x1b[5n");
  await host.hears(ASK_BACKGROUND);
  host.say(`${background("11")}${DA1}`);
  // Neither asks until both are open, since a question waits only so long for its answer.
  const gate = "until [ -e go ]; do sleep 0.01; done";
  const both = await Promise.all([1, 2].map(() => ask(mux, "\x1b]4;1;?\x1b\\\x1b[5n", gate)));
  mux.home.write("go", "");
  for (const shade of ["aa", "bb"]) {
    await host.hears("\x1b]4;1;?\x1b\\\x1b[c");
    host.say(`\x1b]4;1;rgb:${shade}/00/00\x07${DA1}\x1bl`);
  }

  await reads(mux, first, "^[]11;rgb:1111/1111/1111^G^[[0n");
  for (const pane of both) await expectPaneText(mux, pane, /^<\^\[\]4;1;rgb:(aaaa|bbbb)\/0000\/0000\^\[\\\^\[\[0n\n$/);
  const answers = await Promise.all(both.map((pane) => mux.action("dump-screen", "-p", pane)));
  expect(answers[0]).not.toBe(answers[1]);
  await expectPaneText(mux, "0", /^\$\n$/);
});

test("with no reply the pane is answered from the cache, and a late reply goes to nobody", async () => {
  await using mux = await startHeadless();
  using host = await scriptedHost(mux);
  host.say(background("22"));
  const first = await ask(mux, "\x1b]11;?\x07\x1b[5n");
  await host.hears(ASK_BACKGROUND);
  await reads(mux, first, "^[]11;rgb:2222/2222/2222^G^[[0n");

  const second = await ask(mux, "\x1b]11;?\x07");
  await host.hears(ASK_BACKGROUND);
  host.say(`${background("33")}${DA1}${background("44")}${DA1}`);

  await reads(mux, second, "^[]11;rgb:4444/4444/4444^G");
  await reads(mux, first, "^[]11;rgb:2222/2222/2222^G^[[0n");
});

test("a pane is answered when the client goes in the middle of a query, and when there is none", async () => {
  await using mux = await startHeadless({ config: "dangerously_enable_paste_buffer_read true" });
  const host = await scriptedHost(mux);
  const pane = await ask(mux, "\x1b]52;c;?\x07\x1b]11;?\x07\x1b[14t");
  await host.hears("\x1b]52;c;?");
  host[Symbol.dispose]();
  await expectPaneText(mux, pane, /^<\^\[\]52;c;\^G\^\[\]11;rgb:0000\/0000\/0000\^G\^\[\[4;\d+;\d+t\n$/);
});

test("the clipboard is read only where that is allowed, and what a pane has set is answered locally", async () => {
  await using mux = await startHeadless();
  using host = await scriptedHost(mux);
  await reads(mux, await ask(mux, "\x1b]52;c;?\x07\x1b]11;#fff\x07\x1b]11;?\x07"), "^[]11;rgb:f0f0/f0f0/f0f0^G");
  for (const query of ["\x1b]52;", "\x1b]11;?"]) expect(host.unread()).not.toContain(query);

  await mux.action("reconfigure", "dangerously_enable_paste_buffer_read true");
  const pane = await ask(mux, "\x1b]52;p;?\x07");
  await host.hears("\x1b]52;p;?");
  host.say("\x1b]52;p;aGk=\x1b\\");
  await reads(mux, pane, "^[]52;p;aGk=^G");
});

test("a program that ends while it waits loses none of its output", async () => {
  await using mux = await startHeadless({ config: "dangerously_enable_paste_buffer_read true" });
  using _ = await scriptedHost(mux);
  await mux.action("new-pane", "--", "sh", "-c", "stty -echo; printf '\\033]52;c;?\\aafter'");
  await expectPaneText(mux, "1", "after");
});

test("a pane hears of the theme and of its size when it has asked to", async () => {
  await using mux = await startHeadless();
  using host = await scriptedHost(mux);
  host.say("\x1b[6;20;10t");
  const pane = await ask(mux, "\x1b[?2031h\x1b[?996n\x1b[?2048h");
  await reads(mux, pane, "^[[?997;1n^[[48;27;100;540;1000t");
  host.say("\x1b[?997;2n");
  await expectPaneText(mux, pane, /997;2n\n$/);
  await mux.action("toggle-no-ui-fullscreen", "-p", pane);
  await expectPaneText(mux, pane, /48;\d+;200;\d+;2000t\n$/);
  host.say("\x1b[6;24;12t");
  await expectPaneText(mux, pane, /48;\d+;200;\d+;2400t\n$/);
});

test("keys are decoded once, and encoded for the modes of each pane", async () => {
  await using mux = await startHeadless();
  using host = await scriptedHost(mux);
  host.say("\x1b[?5u");
  const [modern, legacy, eager] = [await ask(mux, "\x1b[>1u"), await ask(mux, ""), await ask(mux, "\x1b[>31u")];
  for (const pane of [modern, legacy]) {
    await reads(mux, pane, "");
    await mux.action("focus-pane-id", pane);
    host.say("\x1b[13;2u\x1b[49:33;4u");
    await reads(mux, pane, pane === modern ? "^[[13;2u^[[49;4u" : "^M^[!");
  }
  await mux.action("focus-pane-id", eager);
  await host.hears("\x1b[=31u");
  host.say("\x1b[97;;97u\x1b[97;1:3u");
  await reads(mux, eager, "^[[97;;97u^[[97;1:3u");
  await mux.action("focus-pane-id", legacy);
  await host.hears("\x1b[=5u");
});

test("a terminal with no kitty keyboard is asked to modify other keys while a pane wants Shift+Enter", async () => {
  await using mux = await startHeadless();
  using host = await scriptedHost(mux);
  const pane = await ask(mux, "\x1b[>1u");
  await mux.action("focus-pane-id", pane);
  await host.hears("\x1b[>4;2m");
  host.say("\x1b[27;2;13~");
  await reads(mux, pane, "^[[13;2u");
});

test.each([
  ["i=x:a=focus", "i=p7.x:a=focus,report"],
  ["", "i=p7.:a=report"],
  ["a=report:i=x", "a=report:i=p7r.x"],
  ["i=x:p=?", "i=p7q.x:p=?:a=report"],
])("a notification's metadata %j goes out as %j", (metadata, wanted) => {
  expect(namespaced(7, metadata)).toBe(wanted);
});

test("each client gets a notification in its own form, and a click comes back to the pane and focuses it", async () => {
  await using mux = await startHeadless();
  using plain = await scriptedHost(mux);
  using kitty = await scriptedHost(mux, { TERM: "xterm-kitty" });
  const pane = await ask(
    mux,
    "\x1b]99;i=x:a=report:d=0;Built\x1b\\\x1b]99;i=x:p=body;all well\x1b\\\x1b]9;4;1;50\x07\x1b]777;notify;T;B\x07",
  );
  await plain.hears("\x1b]9;Built: all well\x07");
  await plain.hears("\x1b]9;T: B\x07");
  await kitty.hears("\x1b]99;i=p1r.x:a=report:d=0;Built\x1b\\");
  await kitty.hears(":p=body:a=report;B\x1b\\");

  kitty.say("\x1b]99;i=bogus;\x1b\\\x1b]99;i=p1.x;\x1b\\\x1b]99;i=p1r.x;\x1b\\");

  await reads(mux, pane, "^[]99;i=x;^[\\");
  await plain[Symbol.dispose]();
  await expectLayout(mux, ["0 0,1 100x28", "1 100,1 100x28 *"]);
});

test("all parts of a notification, and its closing, go out under one id, whichever part asks for clicks", async () => {
  await using mux = await startHeadless();
  using kitty = await scriptedHost(mux, { TERM: "xterm-kitty" });
  const parts = ["i=x:a=report:d=0;T", "i=y:d=0;U", "i=x:p=body;B", "i=y:p=body:a=report;C", "i=x:p=close;"];
  const pane = await ask(mux, parts.map((part) => `\x1b]99;${part}\x1b\\`).join(""));
  for (const start of ["p1r.x:a=report:d=0", "p1.y:d=0", "p1r.x:p=body", "p1.y:p=body", "p1r.x:p=close"])
    await kitty.hears(`\x1b]99;i=${start}`);

  kitty.say("\x1b]99;i=p1.y;\x1b\\");

  await reads(mux, pane, "^[]99;i=y;^[\\");
});
