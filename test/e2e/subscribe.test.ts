import { expect, test } from "bun:test";
import { EXECUTABLE, eventually, startHeadless } from "../support/index.ts";
import { Reader, runScript, sendLine } from "../support/reader.ts";

const shows = (reader: Reader, text: string) => eventually(() => reader.lines.some((line) => line.includes(text)));

test("each viewport comes at once and when it changes, down to its last, until all have closed", async () => {
  await using mux = await startHeadless();
  const first = await runScript(mux, "read _; echo changed; read _; echo farewell", "--close-on-exit");
  const second = await runScript(mux, "cat");
  await using reader = new Reader(mux, "subscribe", "-p", first, second, "--format", "json");
  await reader.sees({ event: "pane_update", pane_id: first, is_initial: true, scrollback: null });
  await reader.sees({ event: "pane_update", pane_id: second, is_initial: true });
  await mux.action("rename-tab", "no change to the panes");
  await sendLine(mux, first);
  await shows(reader, "changed");
  expect(reader.items.filter(({ pane_id }) => pane_id === second)).toHaveLength(1);
  await sendLine(mux, first);
  await reader.sees({ event: "pane_closed", pane_id: first });
  expect(reader.items.findLast(({ pane_id, viewport }) => pane_id === first && viewport)).toMatchObject({
    viewport: expect.arrayContaining(["farewell"]),
    is_initial: false,
  });
  await mux.action("close-pane", "-p", second);
  expect(await reader.status).toBe(0);
});

test("history goes with the first delivery, and colours are kept on request", async () => {
  await using mux = await startHeadless();
  const pane = await runScript(mux, "seq 200; printf '\\033[31mred'; cat");
  await mux.run(["wait", "-p", pane, "--text", "red"]);
  await using some = new Reader(mux, "subscribe", "-p", pane, "-s", "2", "-f", "json");
  const { scrollback, viewport } = await some.sees({ is_initial: true });
  const top = Number((viewport as string[])[0]);
  expect(scrollback).toEqual([`${top - 2}`, `${top - 1}`]);

  await using all = new Reader(mux, "subscribe", "-p", pane, "--scrollback", "--ansi");
  await shows(all, "31mred");
  expect(all.lines.slice(0, 200)).toEqual(Array.from({ length: 200 }, (_, index) => `${index + 1}`));
  await mux.home.run(["kill-session", "test"]);
  expect([await some.status, await all.status]).toEqual([0, 0]);
});

test("a plugin's text can be followed", async () => {
  await using mux = await startHeadless();
  await using reader = new Reader(mux, "subscribe", "-p", "plugin_0");
  await shows(reader, "Tab #1");
  await mux.action("rename-tab", "renamed");
  expect(await shows(reader, "renamed")).toBe(true);
});

test("a reader that stops reading slows no pane, and then gets the latest screen", async () => {
  await using mux = await startHeadless({ columns: 1000, rows: 500 });
  await using reader = new Reader(mux, "subscribe", "-p", "0");
  await shows(reader, "$");
  reader.child.kill("SIGSTOP");
  for (let round = 1; round <= 20; round++) {
    await sendLine(mux, "0", `seq -f %0990g 500; echo round $((${round})) over`);
    expect((await mux.run(["wait", "-p", "0", "--text", `round ${round} over`, "--quiet", "1m"])).status).toBe(0);
  }
  reader.child.kill("SIGCONT");
  await shows(reader, "round 20 over");
  expect(reader.lines.length).toBeLessThan(10 * 500);
});

test("a malformed id exits 2 and a missing pane 3, with nothing printed", async () => {
  await using mux = await startHeadless();
  expect(await mux.run(["subscribe", "-p", "pane"])).toMatchObject({ status: 2, stdout: "" });
  expect(await mux.run(["subscribe"])).toMatchObject({ status: 2, stdout: "" });
  expect(await mux.run(["subscribe", "-p", "0", "-p", "99"])).toMatchObject({ status: 3, stdout: "" });
});

test("a guard must hold for every pane that is followed", async () => {
  await using mux = await startHeadless();
  const pane = await runScript(mux, "cat", "--purpose", "logs");
  expect(await mux.run(["subscribe", "-p", pane, "0", "--if-purpose", "logs"])).toMatchObject({
    status: 4,
    stdout: "",
  });
  await using reader = new Reader(mux, "subscribe", "-p", pane, "--if-purpose", "logs", "-f", "json");
  expect(await reader.sees({ is_initial: true })).toMatchObject({ pane_id: pane });
});

test.each(["events", "subscribe -p plugin_0"])("a quiet `%s` ends when its reader has seen enough", async (words) => {
  await using mux = await startHeadless();
  const pipeline = `set -o pipefail; "$0" -s test ${words} | grep -q Tab`;
  expect(await mux.home.run(["-c", pipeline, EXECUTABLE], { program: "bash" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});
