// What a read-only token is told, and who is told of it.

import { expect, test } from "bun:test";
import type { TextQuery } from "../../src/protocol/web.ts";
import { eventually, SESSION_NAME, startHeadless } from "../support/index.ts";
import { createTmux } from "../support/tmux.ts";
import { startWeb, type WebClient } from "../support/web.ts";

let lastId = 0;

function read(client: WebClient, unit: TextQuery["unit"], from: TextQuery["from"], to = from) {
  const id = ++lastId;
  client.send({ type: "ReadText", id, unit, from, to });
  return client.waitForControl("Text", (answer) => answer.id === id);
}

function cellOf(client: WebClient, word: string): TextQuery["from"] {
  const rows = client.text().split("\n");
  const y = rows.findIndex((row) => row.includes(word));
  return { x: rows[y]!.indexOf(word), y };
}

async function start() {
  const session = await startHeadless({ config: 'web_sharing "on"' });
  const web = await startWeb(session.home);
  const size = { columns: 80, rows: 24 };
  const owner = await web.connect(SESSION_NAME, size);
  await owner.waitForPrompt();
  const watcher = await web.connect(SESSION_NAME, { ...size, readOnly: true });
  const act = async (...words: string[]) =>
    expect(await session.home.run(["-s", SESSION_NAME, "action", ...words])).toMatchObject({ status: 0 });
  return { home: session.home, owner, watcher, act, [Symbol.asyncDispose]: () => session[Symbol.asyncDispose]() };
}

test("a watcher reads nothing that a floating pane covers", async () => {
  await using it = await start();
  const { owner, watcher } = it;
  const line = `left http://a.test/${"SECRET".repeat(4)} right`;
  it.home.write("text", `first http://b.test/\n\n\n\n${line}\n\n\n\n\n\nlast\n`);
  owner.type("clear; cat ~/text\r");
  await watcher.waitFor("last");
  const { x, y } = cellOf(watcher, "SECRET");
  const place = ["--x", `${x}`, "--y", `${y - 2}`, "--width", "24", "--height", "6"];
  await it.act("new-pane", "--floating", ...place, "--", "cat");
  await eventually(() => expect(watcher.text()).not.toContain("SECRET"));

  const [first, last, address] = ["first", "last", "a.test"].map((word) => cellOf(watcher, word));
  const selected = await read(watcher, "line", first!, last!);
  expect(selected.text).toBe("first http://b.test/\n\n\n\n\n\nleft http://a.test/\n right\n\n\n\n\n\n\n\n\nlast");
  expect(await read(watcher, "pane", first!)).toMatchObject({
    text: expect.stringContaining(selected.text),
    links: ["http://b.test/"],
  });
  expect((await read(watcher, "word", address!)).text).toEndWith("a.test/");
  expect((await read(watcher, "link", address!)).links).toEqual([]);
  expect((await read(owner, "line", address!)).text).toBe(line);
});

test("a watcher gets no link whose start has scrolled away", async () => {
  await using it = await start();
  const { owner, watcher } = it;
  const link = `http://a.test/SECRET/${"0".repeat(80 * 30)}/end`;
  it.home.write("text", `${link}\n`);
  owner.type("clear; cat ~/text\r");
  await watcher.waitFor("/end");
  const cell = cellOf(watcher, "/end");
  expect((await read(owner, "link", cell)).links).toEqual([link]);
  for (const unit of ["link", "word", "line", "pane", "focused"] as const)
    expect(JSON.stringify(await read(watcher, unit, cell))).not.toContain("SECRET");
});

test("a watcher is not told the message of a pane in another tab", async () => {
  await using it = await start();
  await it.act("new-tab");
  await it.act("set-pane-state", "--pane-id", "0", "blocked", "--message", "SECRET");
  const panes = [it.owner, it.watcher].map(async (client) => {
    client.send({ type: "DescribeDevice", is_phone: true });
    const { payload } = await client.waitForControl("MobileState", (each) => each.payload.panes.length > 1);
    return payload.panes.filter(({ state }) => state === "blocked").map((pane) => pane.state_message);
  });
  expect(await Promise.all(panes)).toEqual([["SECRET"], [null]]);
});

test("tmux's status line says that its session is watched, for as long as it is", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "open", "cat");
  await tmux.ok("set", "-g", "status-right", "the-end");
  await tmux.home.run(["-s", "open", "action", "share-session"]);
  const web = await startWeb(tmux.home);
  const owner = await web.connect("open");
  await owner.waitFor("the-end");
  const watcher = await web.connect("open", { readOnly: true });
  await owner.waitFor(/^\[open\].*the-end 1 watching/m);
  watcher.close();
  await eventually(() => expect(owner.text()).not.toContain("watching"));
});
