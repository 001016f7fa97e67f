import { expect, test } from "bun:test";
import { wasmDialect } from "../../../src/plugins/zellij/wasm-dialect.ts";
import { decode } from "../../../src/protocol/protobuf.ts";
import { bool, message, only, optional, uint } from "../../../src/protocol/shape.ts";
import { Driver } from "../../plugins/command-driver.ts";
import { WebClient } from "../../server/clients/visitor.ts";
import { eventually, type Session, startSession } from "../../support/index.ts";
import { createWebToken, freePort } from "../../support/web.ts";

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

async function openShare(config = "") {
  const port = freePort();
  const mux = await startSession({ config: `web_server_port ${port}\n${config}`, columns: 100, rows: 30 });
  mux.press("Ctrl o", "s");
  await mux.waitFor("not running");
  return { mux, url: `http://127.0.0.1:${port}` };
}

async function tokenList({ home }: Session): Promise<string> {
  return (await home.run(["web", "--list-tokens"])).stdout;
}

test("the share manager starts the server, shares the session, and undoes both", async () => {
  const { mux, url } = await openShare();
  await using _ = mux;
  mux.press("w");
  await mux.waitFor(`running at ${url}`);
  expect((await fetch(`${url}/info/version`)).status).toBe(200);
  mux.press("s");
  await mux.waitFor(`${url}/test`);
  const visitor = await WebClient.attach(mux, { watch: true });
  await mux.waitFor("shared, 1 web client");
  mux.press("s", "y");
  expect(await visitor.ended()).toMatchObject({ reason: "detached" });
  mux.press("w", "y");
  await mux.waitFor("not running");
  await expect(fetch(`${url}/info/version`)).rejects.toThrow();
});

test("it keeps watchers out of a shared session, and lets them in again", async () => {
  const { mux } = await openShare('web_sharing "on"');
  await using _ = mux;
  await mux.home.run(["web", "--create-read-only-token", "--only-session", "test"]);
  await mux.waitFor("read-only for test");
  const watcher = await WebClient.attach(mux, { watch: true });
  await mux.waitFor("1 web client, 1 watching");
  mux.press("a");
  expect(await watcher.ended()).toMatchObject({ cause: "unwatchable" });
  await mux.waitFor("open to full tokens only");
  mux.press("a");
  await mux.waitFor(/Session +shared/);
});

test("it makes a token that is shown once and can be copied, and renames and revokes tokens", async () => {
  const { mux } = await openShare('copy_command "tee copied"');
  await using _ = mux;
  mux.press("n");
  mux.type("guest\t\r");
  await mux.waitFor(UUID);
  mux.press("c");
  await eventually(() => expect(mux.home.read("copied")).toBe(UUID.exec(mux.text())![0]));
  mux.press("Esc");
  await mux.waitFor(/guest +read-only/);
  expect(mux.text()).not.toMatch(UUID);
  mux.type("nguest\r");
  await mux.waitFor("already a token");
  mux.press("Esc");
  await mux.waitFor("Login token");
  mux.type("rs\r");
  await mux.waitFor(/guests +read-only/);
  await mux.home.run(["web", "--create-token"]);
  await mux.waitFor(/token_2 +full/);
  mux.press("x", "y");
  await mux.waitFor("Revoked guests");
  expect(await tokenList(mux)).not.toContain("guests");
  mux.press("Ctrl x", "y");
  await mux.waitFor("No login tokens");
  expect(await tokenList(mux)).not.toContain("token_2");
});

test("a new full token is kept from watchers until its maker asks to see it", async () => {
  const { mux } = await openShare('web_sharing "on"\ncopy_command "tee copied"');
  await using _ = mux;
  await createWebToken(mux.home, { readOnly: true });
  const watcher = await WebClient.attach(mux, { watch: true });
  mux.type("n\r");
  await mux.waitFor("Hidden");
  await eventually(() => watcher.drawn.includes("Hidden"));
  mux.press("c");
  const token = await eventually(() => UUID.exec(mux.home.read("copied"))![0]);
  expect(watcher.drawn).not.toContain(token.slice(0, 8));
  mux.press("v");
  await mux.waitFor(token);
});

test("it says why the server cannot start, under the manual's spelling of the option too", async () => {
  const { mux } = await openShare('enforce_https_on_localhost true\nweb_sharing "disabled"');
  await using _ = mux;
  await mux.waitFor('web_sharing "disabled"');
  mux.press("w");
  await mux.waitFor(/certificate/i);
  await mux.waitFor("not running");
  expect(mux.text()).not.toContain("<s>");
});

test("web_server true starts the web server with the session, and a second session leaves it be", async () => {
  const port = freePort();
  await using mux = await startSession({ config: `web_server true\nweb_server_port ${port}` });
  await eventually(async () => (await fetch(`http://127.0.0.1:${port}/info/version`)).ok);
  expect(await mux.home.run(["attach", "-b", "second"])).toMatchObject({ status: 0 });
  expect(mux.home.log()).not.toContain("did not start");
});

test("a web server that cannot start costs the session nothing but a message", async () => {
  using taken = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  await using mux = await startSession({ config: `web_server true\nweb_server_port ${taken.port}` });
  await eventually(() => expect(mux.home.log()).toContain("The web server did not start"));
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
});

test("a plugin keeps tokens and runs the web server", async () => {
  const port = freePort();
  await using mux = await startSession({ config: `web_server_port ${port}` });
  const driver = await new Driver(mux).open();
  expect(await driver.send("GenerateWebLoginToken")).toEqual({ name: "token_1", token: expect.stringMatching(UUID) });
  await driver.send("GenerateWebLoginToken", { name: "guest", readOnly: true });
  await driver.send("RenameWebLoginToken", { name: "guest", newName: "friend" });
  await driver.send("RevokeWebLoginToken", "token_1");
  expect(await driver.send("ListWebLoginTokens")).toMatchObject([{ name: "friend", readOnly: true }]);
  expect((await driver.attempt("RevokeWebLoginToken", "guest")).refusal).toContain("no token called");
  await driver.send("RevokeAllWebLoginTokens");
  expect(await driver.send("ListWebLoginTokens")).toEqual([]);
  await driver.send("Subscribe", ["WebServerStatus"]);
  await driver.send("StartWebServer");
  await driver.send("StopWebServer");
  expect(await driver.event("WebServerStatus")).toMatchObject({ state: "online", detail: `http://127.0.0.1:${port}` });
  expect(await driver.event("WebServerStatus", 1)).toEqual({ state: "offline" });
});

test("a plugin built for SDK 0.42 is not sent the fields of a session that it would take for a list", () => {
  const session = { name: "a", isShared: true, webClients: 2 };
  const sent = (version: string) =>
    Buffer.concat(wasmDialect(version).event("SessionUpdate", { live: [session], exited: [] })!);
  const manifest = only(13, only(1, message({ isShared: [8, optional(bool)], webClients: [9, optional(uint)] })));
  expect(decode(manifest, sent("0.43.0"))).toEqual({ isShared: true, webClients: 2 });
  expect(decode(manifest, sent("0.42.2"))).toEqual({});
});
