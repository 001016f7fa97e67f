import { expect, test } from "bun:test";
import { startHeadless, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin, writePlugin } from "../../support/plugin.ts";

const answering = (body) =>
  showingPlugin(`export function pipe(message) {
    const { pipeId } = message.source;
    const say = (output) => girih.cliPipeOutput({ pipeId, output });
    ${body}
  }`);
const SHOUTING = answering(`say(message.payload?.toUpperCase() ?? "END");`);

test("each line of input is a message, and the end of input is one more", async () => {
  await using mux = await startHeadless();
  const url = writePlugin(mux.home, SHOUTING);
  const lines = Array.from({ length: 200 }, (_, index) => `line ${index} é\n`).join("");
  const result = await mux.run(["pipe", "--plugin", url], { stdin: `${lines}last` });
  expect(result).toEqual({ status: 0, stdout: `${lines.toUpperCase()}LASTEND`, stderr: "" });
  expect((await mux.run(["action", "pipe", "--plugin", url, "--", "one"])).stdout).toBe("ONE");
  expect((await mux.panes()).filter((pane) => pane.is_plugin)).toHaveLength(1);
});

test("a message says its name and arguments, and whether it was for all", async () => {
  await using mux = await startHeadless();
  const id = await openPlugin(mux, answering("say(JSON.stringify([message.name, message.args, message.isPrivate]));"));
  const heard = async (...words) => JSON.parse((await mux.run(["pipe", ...words, "--", "x"])).stdout);
  expect(await heard("--name", "news", "--args", "a=1,b=2")).toEqual(["news", { a: "1", b: "2" }, false]);
  expect(await heard("-n", "n", "--plugin-id", id.replace("plugin_", ""))).toEqual(["n", {}, true]);
});

test("another configuration is another plugin, and so is a forced launch", async () => {
  await using mux = await startHeadless({ columns: 200, rows: 60 });
  const url = writePlugin(mux.home, SHOUTING);
  for (const flags of [[], [], ["-c", "a=1"], ["-c", "a=1"], ["--force-launch-plugin"]])
    expect(await mux.action("pipe", "--plugin", url, ...flags, "--", "x")).toBe("X");
  expect((await mux.panes()).filter((pane) => pane.is_plugin)).toHaveLength(3);
});

test("a blocked pipe reads no more until it is unblocked, which wins over blocking in the same call", async () => {
  await using mux = await startSession();
  const body = `if (message.source.kind === "key") { girih.unblockCliPipeInput(held); return; }
    held = pipeId;
    show("got " + message.payload);
    if (message.payload !== "a\\n") girih.unblockCliPipeInput(pipeId);
    girih.blockCliPipeInput(pipeId);`;
  await openPlugin(mux, `let held; ${answering(body)}`);
  const piping = mux.run(["pipe"], { stdin: "a\nb\n" });
  await mux.waitFor("got a");
  await mux.action("reconfigure", 'keybinds { normal { bind "F5" { MessagePlugin { name "go"; }; }; }; }');
  expect(mux.text()).not.toContain("got b");
  mux.press("F5");
  expect((await piping).status).toBe(0);
  await mux.waitFor("got b");
});

test.each([
  ["closes", "girih.closeSelf();"],
  ["fails", 'throw new Error("no");'],
])("a plugin that %s lets go of the pipe it has blocked", async (_, ending) => {
  await using mux = await startHeadless();
  const url = writePlugin(mux.home, answering(`girih.blockCliPipeInput(pipeId); say("bye"); ${ending}`));
  expect(await mux.run(["pipe", "-p", url, "--", "x"])).toMatchObject({ status: 0, stdout: "bye" });
});

test("a plugin starts another by sending it a message", async () => {
  await using mux = await startSession({ columns: 120 });
  const hearing = showingPlugin(
    "export function pipe({ source, payload }) { show(source.paneId + ' says ' + payload); }",
  );
  const url = writePlugin(mux.home, hearing, { name: "other.ts" });
  const message = JSON.stringify({ url, name: "greeting", payload: "hello", newPlugin: { floating: false } });
  const id = await openPlugin(mux, showingPlugin(`function start() { girih.messageToPlugin(${message}); }`));
  await mux.waitFor(`${id} says hello`);
});

test("a line that is too long is refused, and a pipe with no listener ends at once", async () => {
  await using mux = await startHeadless();
  expect(await mux.run(["pipe", "--", "anyone?"])).toEqual({ status: 0, stdout: "", stderr: "" });
  const { status, stderr } = await mux.run(["pipe"], { stdin: "x".repeat(3 * 1024 * 1024) });
  expect([status, stderr]).toEqual([2, "A line of a pipe's input is at most 2 MiB.\n"]);
});
