import { expect, test } from "bun:test";
import { crash, startHeadless } from "../support/index.ts";
import { type Item, Reader, runScript, sendLine } from "../support/reader.ts";

const names = (items: Item[]) => items.map(({ event }) => event);

function expectRisingMarks(items: Item[]): void {
  const marks = items.map(({ mark }) => mark as number);
  expect(marks).toEqual([...new Set(marks)].sort((a, b) => a - b));
}

test("every kind of event is told, between a snapshot and the end of the session", async () => {
  await using mux = await startHeadless();
  await using events = new Reader(mux, "events");
  expect(await events.sees({ event: "snapshot" })).toMatchObject({ tabs: [{ tab_id: 0 }], panes: expect.any(Array) });

  const folder = mux.home.mkdir("elsewhere");
  const signals = "\\033]2;busy\\a\\033]133;C\\a\\033]133;D;4\\a\\033]777;notify;Build;passed\\a";
  const pane = await runScript(mux, `read _; cd ${folder}; printf '${signals}'; read _; exit 3`, "--purpose", "job");
  const about = { pane_id: pane, tab_id: 0, purpose: "job" };
  await events.sees({ event: "pane_opened", ...about });
  await events.sees({ event: "focus_changed", client_id: null, ...about });
  await sendLine(mux, pane);
  await events.sees({ event: "pane_title", title: "busy", ...about });
  await events.sees({ event: "pane_cwd", cwd: folder, ...about });
  await events.sees({ event: "command_finished", exit_status: 4, ...about });
  await events.sees({ event: "notification", title: "Build", body: "passed", ...about });
  await mux.action("set-pane-state", "blocked", "-p", pane);
  await sendLine(mux, pane);
  await events.sees({ event: "pane_exited", exit_status: 3, ...about });
  await events.sees({ event: "pane_state", state: "exited", previous: "blocked", ...about });
  await mux.action("close-pane", "-p", pane);
  await events.sees({ event: "pane_closed", ...about });

  await mux.action("new-tab", "--name", "one");
  await mux.action("rename-tab", "two");
  await mux.action("close-tab");
  await events.sees({ event: "tab_opened", tab_id: 1, name: "one" });
  await events.sees({ event: "tab_renamed", tab_id: 1, name: "two", previous: "one" });
  await events.sees({ event: "tab_closed", tab_id: 1 });
  const screen = await mux.attach();
  await events.sees({ event: "client_attached", client_id: 1 });
  screen.close();
  await events.sees({ event: "client_detached", client_id: 1 });

  await mux.home.run(["kill-session", "test"]);
  expect(await events.status).toBe(0);
  expect([events.items[0]!.event, events.items.at(-1)!.event]).toEqual(["snapshot", "session_ended"]);
  expectRisingMarks(events.items);
  for (const { time } of events.items) expect(new Date(time as string).toISOString()).toBe(time as string);
});

test("--since replays what nobody was reading, from the start of the session", async () => {
  await using mux = await startHeadless();
  await mux.action("new-tab");
  const mark = await sendLine(mux, "0");
  await mux.action("new-tab");
  await using all = new Reader(mux, "events", "--type", "tab_opened", "--since", "0");
  await using later = new Reader(mux, "events", "--type", "tab_opened,tab_closed", "--since", mark);
  await Promise.all([all.sees({ tab_id: 2 }), later.sees({ tab_id: 2 })]);
  expect(all.items.map(({ tab_id }) => tab_id)).toEqual([undefined, 0, 1, 2]);
  expect(names(later.items)).toEqual(["snapshot", "tab_opened"]);
  expectRisingMarks(all.items);
});

test("the stream of one pane holds nothing else, and ends when that closes", async () => {
  await using mux = await startHeadless();
  const pane = await runScript(mux, "read _", "--purpose", "job", "--close-on-exit");
  await using events = new Reader(mux, "events", "--pane-purpose", "job");
  expect((await events.sees({ event: "snapshot" })).panes).toMatchObject([{ purpose: "job" }]);
  await mux.action("new-tab");
  await sendLine(mux, pane);
  expect(await events.status).toBe(0);
  expect(events.items.slice(1).filter(({ pane_id }) => pane_id !== pane)).toEqual([]);
  expect(names(events.items).slice(-2)).toEqual(["pane_exited", "pane_closed"]);
});

test("a reader that stops reading slows no pane, and then gets a gap and a new snapshot", async () => {
  await using mux = await startHeadless();
  await using events = new Reader(mux, "events");
  await events.sees({ event: "snapshot" });
  events.child.kill("SIGSTOP");
  const pane = await runScript(mux, `yes "$(printf '\\033]133;C\\a\\033]133;D;0\\a')" | head -30000; echo done; cat`);
  expect((await mux.run(["wait", "-p", pane, "--text", "done"])).status).toBe(0);
  events.child.kill("SIGCONT");
  await events.sees({ event: "gap" });
  await mux.action("new-tab");
  await events.sees({ event: "tab_opened" });
  const seen = names(events.items);
  expect(seen[seen.indexOf("gap") + 1]).toBe("snapshot");
  expect(seen.length).toBeLessThan(20_000);
  expectRisingMarks(events.items);

  await using late = new Reader(mux, "events", "--since", "0", "--type", "tab_closed");
  await late.sees({ event: "gap" });
  await mux.home.run(["kill-session", "test"]);
  expect([await late.status, names(late.items)]).toEqual([0, ["snapshot", "gap", "snapshot"]]);
});

test("a mark from before a crash gives no gap, and what was open is not announced again", async () => {
  await using mux = await startHeadless();
  const mark = await sendLine(mux, "0");
  await crash(mux);
  await using events = new Reader(mux, "events", "--since", mark, "--type", "tab_opened");
  await events.sees({ event: "snapshot" });
  await mux.action("new-tab");
  await events.sees({ tab_id: 1 });
  expect(names(events.items)).toEqual(["snapshot", "tab_opened"]);
});

test("an unknown type or pane is refused", async () => {
  await using mux = await startHeadless();
  expect(await mux.run(["events", "--type", "pane_eaten"])).toMatchObject({ status: 2, stdout: "" });
  expect(await mux.run(["events", "--pane-id", "99"])).toMatchObject({ status: 3, stdout: "" });
});
