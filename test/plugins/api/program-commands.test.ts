import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { readAliases, readLoadPlugins } from "../../../src/config/blocks.ts";
import { parseKdl } from "../../../src/config/kdl/index.ts";
import { Warnings } from "../../../src/config/kdl/warnings.ts";
import { MAX_ANSWER_BYTES, MAX_JOBS } from "../../../src/plugins/host/jobs.ts";
import { backgroundPlugins } from "../../../src/session/panes/background.ts";
import { fakeSession } from "../../session/support.ts";
import { eventually, type Session, startSession } from "../../support/index.ts";
import { Driver } from "../command-driver.ts";

const sh = (script: string) => ({ path: "sh", args: ["-c", script] });
const context = { job: "7" };

async function subscribed(mux: Session, ...events: string[]): Promise<Driver> {
  const driver = await new Driver(mux).open("--floating", "--no-focus");
  await driver.send("Subscribe", events);
  return driver;
}

test("a plugin hears of each run of its command panes and editors, and of no other's", async () => {
  await using mux = await startSession({ config: 'scrollback_editor "false"' });
  const events = ["CommandPaneOpened", "CommandPaneExited", "CommandPaneReRun", "EditPaneOpened", "EditPaneExited"];
  const driver = await subscribed(mux, ...events, "PaneClosed");
  await mux.action("run", "--block-until-exit", "--", "true");

  const paneId = await driver.send("OpenCommandPaneBackground", { command: sh("exit 4"), context });
  expect(await driver.event("CommandPaneOpened")).toEqual({ paneId, context });
  expect(await driver.event("CommandPaneExited")).toEqual({ paneId, exitCode: 4, context });
  await driver.send("RerunCommandPane", paneId);
  expect(await driver.event("CommandPaneReRun")).toEqual({ paneId, context });
  expect(await driver.event("CommandPaneExited", 1)).toEqual({ paneId, exitCode: 4, context });
  await driver.send("OpenCommandPaneBackground", { command: { path: "no-such-program" } });
  expect(await driver.event("CommandPaneExited", 2)).toMatchObject({ exitCode: 127 });

  const editor = await driver.send("OpenFile", { file: { path: "notes" }, context });
  expect(await driver.event("EditPaneOpened")).toEqual({ paneId: editor, context });
  expect(await driver.event("EditPaneExited")).toEqual({ paneId: editor, exitCode: 1, context });
  expect<unknown>(await driver.event("PaneClosed")).toBe(editor);
  expect(driver.events("EditPaneExited")).toHaveLength(1);
});

test("a plugin follows a terminal's directory and command", async () => {
  await using mux = await startSession();
  const driver = await subscribed(mux, "CwdChanged", "CommandChanged");
  const [paneId, focusedClients] = ["terminal_0", [1]];
  mux.type("cd /; sleep 100\r");
  expect(await driver.event("CwdChanged")).toEqual({ paneId, cwd: "/", focusedClients });
  const command = ["sleep", "100"];
  await eventually(() =>
    expect(driver.events("CommandChanged").at(-1)).toEqual({ paneId, command, isForeground: true, focusedClients }),
  );
  expect(await driver.send("GetPaneCwd", paneId)).toBe("/");
  expect(await driver.send("GetPaneRunningCommand", paneId)).toEqual(command);
  expect(await driver.send("GetPanePid", paneId)).toBe((await mux.panes()).find((pane) => !pane.is_plugin)!.pid);
  expect((await driver.attempt("GetPanePid", driver.paneId)).refusal).toContain("has no process");
  mux.press("Ctrl c");
  await eventually(() => expect(driver.events("CommandChanged").at(-1)).toMatchObject({ isForeground: false }));
});

test.each([
  ["SendSigintToPaneId", 130],
  ["SendSigkillToPaneId", 137],
])("%s ends a pane's command", async (name, exitCode) => {
  await using mux = await startSession();
  const driver = await subscribed(mux, "CommandPaneExited");
  await driver.send(name, await driver.send("OpenCommandPane", { command: { path: "sleep", args: ["100"] } }));
  expect(await driver.event("CommandPaneExited")).toMatchObject({ exitCode });
});

test("RunCommand brings back a program's output, or why it has none", async () => {
  await using mux = await startSession();
  const driver = await subscribed(mux, "RunCommandResult");
  const cases: [object, object][] = [
    [
      { command: ["sh", "-c", "echo $A; pwd; echo no >&2; exit 3"], env: { A: "b" } },
      { exitCode: 3, stdout: `b\n${driver.folder}\n`, stderr: "no\n" },
    ],
    [{ command: ["sh", "-c", "sleep 100 & echo left"] }, { exitCode: 0, stdout: "left\n" }],
    [{ command: ["no-such-program"] }, { exitCode: 2, stderr: "Command not found: no-such-program" }],
    [{ command: [] }, { exitCode: 2, stderr: "The command is empty." }],
    [
      { command: ["pwd"], cwd: "missing" },
      { exitCode: 2, stderr: expect.stringContaining("no such directory") },
    ],
    [{ command: ["yes"] }, { stderr: "Stopped after more than 16 MiB of output." }],
  ];
  for (const [index, [job, result]] of cases.entries()) {
    await driver.send("RunCommand", { ...job, context });
    expect(await driver.event("RunCommandResult", index)).toMatchObject({ ...result, context });
  }
});

test("a plugin's programs are limited in number, and end with it", async () => {
  await using mux = await startSession();
  const driver = await subscribed(mux, "RunCommandResult");
  const sleeping = () => mux.home.processes().filter(({ command }) => command.endsWith("sleep 4321")).length;
  for (let count = 0; count <= MAX_JOBS; count++) driver.post("RunCommand", { command: ["sleep", "4321"] });
  expect(await driver.event("RunCommandResult")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching("at most"),
  });
  await eventually(() => expect(sleeping()).toBe(MAX_JOBS));
  await mux.action("close-pane", "--pane-id", driver.paneId);
  await eventually(() => sleeping() === 0);
});

test("WebRequest brings back the response, or why there is none", async () => {
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.url.endsWith("/large")) return new Response(new Uint8Array(MAX_ANSWER_BYTES + 1));
      const echo = `${request.method} ${request.headers.get("x-in")} ${await request.text()}`;
      return new Response(echo, { status: 201, headers: { "x-out": "yes" } });
    },
  });
  await using mux = await startSession();
  const driver = await subscribed(mux, "WebRequestResult");
  const url = server.url.href;
  const cases: [object, object][] = [
    [{ url }, { status: 201, body: "GET null " }],
    [
      { url, method: "PUT", headers: { "x-in": "a" }, body: "b" },
      { body: "PUT a b", headers: { "x-out": "yes" } },
    ],
    [{ url: `${url}large` }, { status: 400, body: "Stopped after more than 16 MiB of output." }],
    [
      { url: `file://${mux.home.write("private", "text")}` },
      { status: 400, body: expect.stringMatching("not an http") },
    ],
  ];
  for (const [index, [request, result]] of cases.entries()) {
    await driver.send("WebRequest", { ...request, context });
    expect(await driver.event("WebRequestResult", index)).toMatchObject({ ...result, context });
  }
});

test("ExecCmd runs only for a plugin that the user has declared with _allow_exec_host_cmd", async () => {
  await using mux = await startSession();
  const layoutOf = ({ url, folder }: Driver) =>
    `layout { pane { plugin location="${url}" { _allow_exec_host_cmd true; cwd "${folder}"; }; }; }`;
  const [configured, byPlugin, declared] = [new Driver(mux), new Driver(mux), new Driver(mux)];
  await configured.open("--configuration", "_allow_exec_host_cmd=true,mayExec=true");
  await configured.send("NewTabsWithLayout", layoutOf(byPlugin));
  for (const driver of [configured, byPlugin])
    expect((await driver.attempt("ExecCmd", ["touch", "made"])).refusal).toContain("_allow_exec_host_cmd");
  await mux.action("new-tab", "--layout-string", layoutOf(declared));
  await declared.send("ExecCmd", ["touch", "made"]);
  await eventually(() => existsSync(`${declared.folder}/made`));
});

test("an alias or load_plugins in the config allows ExecCmd", () => {
  const node = "{ _allow_exec_host_cmd true; }";
  const document = parseKdl(
    `plugins { a location="file:/a" ${node}; }; load_plugins { "file:/b" ${node}; a; c; }`,
    "config",
  );
  const { session } = fakeSession();
  const [aliases, loaded] = document.nodes;
  session.config = {
    ...session.config,
    aliases: readAliases(aliases!, new Warnings()),
    loadPlugins: readLoadPlugins(loaded!),
  };
  session.background = undefined;
  expect(backgroundPlugins(session).map(({ program }) => "mayExec" in program)).toEqual([true, true, false]);
});
