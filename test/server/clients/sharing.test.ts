import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { encodeNesting } from "../../../src/protocol/nesting.ts";
import { Driver } from "../../plugins/command-driver.ts";
import { crash, createHome, eventually, type Session, startHeadless, startSession } from "../../support/index.ts";
import { startWeb } from "../../support/web.ts";
import { WebClient } from "./visitor.ts";

const SHARED = 'web_sharing "on"\n';
const CONFIG_FILE = ".config/girih/config.kdl";

async function listed({ home }: Pick<Session, "home">, wanted = "test") {
  const sessions = JSON.parse((await home.run(["list-sessions", "--json"])).stdout);
  return sessions.find(({ name }: { name: string }) => name === wanted) ?? {};
}

/** A command that sends a query, and then saves the answers up to that to DA1. */
function asking({ home }: Session, query: string): string {
  const script = `#!/bin/bash\nstty -echo -icanon\nprintf '${query}\\033[c'\nread -r -d c answer\necho "$answer" >part\nmv part answer`;
  return `${home.write("ask", script)}\r`;
}

test("a web client is refused until the session is shared, and sent away when that ends", async () => {
  await using mux = await startSession();
  for (const watch of [false, true]) {
    const refused = await WebClient.attach(mux, { watch });
    expect(await refused.ended()).toMatchObject({ error: { message: 'Session "test" is not shared on the web.' } });
    expect(refused.drawn).toBe("");
  }
  expect(await listed(mux)).not.toHaveProperty("web_clients_allowed");
  await mux.action("share-session");
  const visitors = [await WebClient.attach(mux), await WebClient.attach(mux, { watch: true })];
  expect(await listed(mux)).toMatchObject({ web_clients_allowed: true, web_clients: 2, clients: 2 });
  await mux.action("unshare-session");
  for (const visitor of visitors) expect(await visitor.ended()).toMatchObject({ reason: "detached" });
  expect(await listed(mux)).toMatchObject({ clients: 1 });
  expect(await (await WebClient.attach(mux)).ended()).toMatchObject({ reason: "refused" });
});

test('web_sharing "disabled" cannot be overruled', async () => {
  await using mux = await startHeadless({ config: 'web_sharing "disabled"' });
  mux.home.write(CONFIG_FILE, SHARED);
  const refusal = await mux.run(["action", "share-session"]);
  expect(refusal).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot be shared") });
  expect(await (await WebClient.attach(mux)).ended()).toMatchObject({ reason: "refused" });
});

test("a session that is started from the web is shared, unless that is disabled", async () => {
  await using home = createHome();
  const web = await startWeb(home);
  const admitted = await web.connect("fresh");
  await eventually(() => admitted.output.includes("$"));
  expect(await listed({ home }, "fresh")).toMatchObject({ web_clients_allowed: true });
  home.write(CONFIG_FILE, 'web_sharing "disabled"');
  const refused = await web.connect("other");
  await eventually(() => refused.closure !== undefined);
  expect(await listed({ home }, "other")).not.toMatchObject({ web_clients_allowed: true });
});

test.each([
  ["off", "share-session", true],
  ["on", "unshare-session", undefined],
])("with web_sharing %s, what %s did survives a crash and an upgrade", async (sharing, action, allowed) => {
  await using mux = await startHeadless({ config: `web_sharing "${sharing}"` });
  await mux.action(action);
  await crash(mux);
  expect((await listed(mux)).web_clients_allowed).toBe(allowed);
  expect(await mux.home.run(["upgrade-session", "test"])).toMatchObject({ status: 0 });
  expect((await listed(mux)).web_clients_allowed).toBe(allowed);
});

test("the page is sent the web_client block, again when it changes, and the session's new name", async () => {
  const block = `web_client { font "Iosevka"; font_size 20; cursor_blink true; cursor_style "bar"
    cursor_inactive_style "no_style"; mac_option_is_meta false; theme { background 1 2 3; bright_red "#ff0001"; }; }`;
  await using mux = await startHeadless({ config: SHARED + block });
  const visitor = await WebClient.attach(mux);
  expect(await eventually(() => visitor.controls("SetConfig")[0] ?? false)).toEqual({
    type: "SetConfig",
    font: "Iosevka",
    font_size: 20,
    cursor_blink: true,
    cursor_style: "bar",
    cursor_inactive_style: "none",
    mac_option_is_meta: false,
    theme: { background: "#010203", brightRed: "#ff0001" },
  });
  mux.home.write(CONFIG_FILE, 'web_client { font "Other"; }');
  await eventually(() => expect(visitor.controls("SetConfig").at(-1)).toMatchObject({ font: "Other" }));
  await mux.action("rename-session", "other");
  await eventually(() => expect(visitor.controls("SwitchedSession")).toMatchObject([{ new_session_name: "other" }]));
});

test("a page that turns light gets the light theme's colours, and other pages do not", async () => {
  await using mux = await startHeadless({ config: `${SHARED}theme_dark "dracula"\ntheme_light "catppuccin-latte"` });
  const [turning, other] = [await WebClient.attach(mux), await WebClient.attach(mux)];
  turning.control({ type: "SetDark", dark: false });
  await eventually(() => expect(turning.controls("SetConfig")).toHaveLength(2));
  await other.ask();
  expect(other.controls("SetConfig")).toHaveLength(1);
});

test("a control message with a wrong field is refused, and one of an unknown type is ignored", async () => {
  await using mux = await startHeadless({ config: SHARED });
  const visitor = await WebClient.attach(mux);
  for (const unknown of [null, 7, [], { type: "constructor" }, { type: ["NewTab"] }]) visitor.control(unknown);
  const wrong = [
    { type: "FocusPane", pane_id: "0", is_plugin: false },
    { type: "NewPaneInTab", tab_id: -1 },
    { type: "Pan", columns: 1e9, rows: 0 },
    { type: "SetDark" },
    { type: "SoftKeyboardVisibilityChanged", visible: 1 },
    { type: "SetMobileRenderPreferences", single_pane: true, fit: "yes" },
    { type: "DescribeDevice", is_phone: true, wants_mobile: {} },
    { type: "NestedSessionFrameFromHost", payload_bytes: [256] },
  ];
  for (const control of wrong) visitor.control(control);
  await visitor.ask();
  expect(visitor.controls("LogError").map(({ lines }) => lines)).toEqual(
    wrong.map(({ type }) => [expect.stringMatching(`^${type}\\..* is (missing|not)`)]),
  );
  expect(await mux.tabs()).toHaveLength(1);
});

test("frames from a session around a remote terminal are answered, unless it only watches", async () => {
  await using mux = await startHeadless({ config: SHARED });
  for (const watch of [false, true]) {
    const visitor = await WebClient.attach(mux, { watch });
    for (const frame of [
      { type: "welcome" as const, ancestry: ["outer"], descendKeys: [] },
      { type: "ping" as const },
    ]) {
      const payload_bytes = [...Buffer.from(encodeNesting(frame).slice("\x1bP26661n".length, -2), "base64")];
      visitor.control({ type: "NestedSessionFrameFromHost", payload_bytes });
    }
    await visitor.ask();
    expect(visitor.drawn.includes(encodeNesting({ type: "pong" }))).toBe(!watch);
  }
});

test("nothing that a watcher sends changes the session", async () => {
  await using mux = await startSession({ config: `${SHARED}on_force_close "quit"` });
  await mux.action("new-pane");
  const places = async () =>
    (await mux.panes()).map(({ id, is_focused, pane_columns, pane_rows }) => [id, is_focused, pane_columns, pane_rows]);
  const before = await places();
  const watcher = await WebClient.attach(mux, { watch: true, window: { columns: 30, rows: 10 } });
  watcher.type("touch typed\r\x1b[200~touch pasted\r\x1b[201~\x1bn\x1b[<0;2;3M\x1b[<0;2;3m\x1b]99;i=p0r.x;\x1b\\");
  watcher.send({ type: "resize", window: { columns: 20, rows: 8 } });
  watcher.control({ type: "DescribeDevice", is_phone: true });
  watcher.control({ type: "SetMobileRenderPreferences", single_pane: true, fit: true });
  watcher.control({ type: "NewTab" });
  watcher.control({ type: "NewPaneInTab", tab_id: 0 });
  watcher.control({ type: "FocusPane", pane_id: 0, is_plugin: false });
  for (const request of [
    { type: "request", action: { name: "new-tab" } },
    { type: "command", name: "dump-screen", words: [] },
    { type: "upgrade", executable: "/bin/false" },
  ])
    expect(await watcher.ask(request)).toMatchObject({ error: { message: expect.stringContaining("only watches") } });
  expect(await places()).toEqual(before);
  watcher.send({ type: "leave" });
  expect(await watcher.ended()).toMatchObject({ reason: "detached" });
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
  for (const file of ["typed", "pasted"]) expect(existsSync(`${mux.home.path}/${file}`)).toBe(false);
});

test("a watcher's terminal has no say in the answers that a pane gets", async () => {
  await using mux = await startSession({ config: SHARED });
  const query = String.raw`\033]11;?\a\033[16t\033[?996n\033_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\033\\`;
  const answers = async (): Promise<string> => {
    await mux.home.run(["-f", "answer"], { program: "rm" });
    mux.type(asking(mux, query));
    return eventually(() => mux.home.read("answer"));
  };
  const before = await answers();
  const watcher = await WebClient.attach(mux, { watch: true });
  watcher.type("\x1b]11;rgb:1212/3434/5656\x07\x1b[6;33;17t\x1b[?997;2n\x1b_Gi=31;OK\x1b\\\x1b[?62;4c");
  await watcher.ask();
  expect(await answers()).toBe(before);
});

test("a web client is never asked for its clipboard", async () => {
  await using mux = await startHeadless({ config: `${SHARED}dangerously_enable_paste_buffer_read true` });
  const visitor = await WebClient.attach(mux);
  visitor.type(asking(mux, String.raw`\033]52;c;?\a`).replace("\r", "; echo done >done\r"));
  await eventually(() => mux.home.read("done"));
  expect(visitor.drawn).not.toContain("\x1b]52;");
});

test("a web client's copy goes to its page, and to no program on this machine", async () => {
  await using mux = await startHeadless({ config: `${SHARED}copy_command "touch copied"` });
  const xclip = mux.home.write("bin/xclip", "#!/bin/sh\n: >copied");
  const visitor = await WebClient.attach(mux, { env: { DISPLAY: ":7", PATH: `${xclip.slice(0, -6)}:/bin:/usr/bin` } });
  visitor.type(`printf '\\033]52;c;aGk=\\a'\r`);
  await eventually(() => visitor.drawn.includes("\x1b]52;c;aGk="));
  await mux.action("new-pane", "--", "sh", "-c", "echo done >done");
  await eventually(() => mux.home.read("done"));
  expect(existsSync(`${mux.home.path}/copied`)).toBe(false);
});

test("a web client changes no pane's environment, and its going does not quit the session", async () => {
  await using mux = await startSession({ config: `${SHARED}on_force_close "quit"`, env: { DISPLAY: ":1" } });
  const visitor = await WebClient.attach(mux, { env: { DISPLAY: ":2" } });
  await mux.action("new-pane", "--", "sh", "-c", "echo display $DISPLAY");
  await mux.waitFor("display :1");
  visitor.send({ type: "leave" });
  expect(await visitor.ended()).toMatchObject({ reason: "detached" });
  expect(await listed(mux)).toMatchObject({ exited: false, clients: 1 });
});

test("a plugin shows its web client's soft keyboard, hears of it, and is told of the sharing", async () => {
  await using mux = await startHeadless({ config: SHARED });
  const visitor = await WebClient.attach(mux);
  const driver = await new Driver(mux).open();
  await driver.send("Subscribe", ["SoftKeyboardVisibilityChanged", "ModeUpdate", "SessionUpdate"]);
  await driver.send("SetSoftKeyboard", true);
  await eventually(() => expect(visitor.controls("SetSoftKeyboard")).toEqual([{ type: "SetSoftKeyboard", on: true }]));
  visitor.control({ type: "SoftKeyboardVisibilityChanged", visible: true });
  await eventually(() => expect<unknown>(driver.events("SoftKeyboardVisibilityChanged")).toEqual([true]));
  expect(await driver.event("ModeUpdate")).toMatchObject({
    webClientsAllowed: true,
    webSharing: "on",
    isWebClient: true,
    hasWebServer: true,
  });
  expect(await driver.event("SessionUpdate")).toMatchObject({ live: [{ isShared: true, webClients: 1 }] });
});

test("disable_session_metadata keeps a session's tabs and panes from other sessions", async () => {
  await using mux = await startSession();
  await mux.home.run(["attach", "-b", "open"]);
  await mux.home.run(["attach", "-b", "private", "options", "--disable-session-metadata", "true"]);
  const driver = await new Driver(mux).open();
  expect(await driver.send("GetSessionList")).toMatchObject({
    live: [{ name: "test" }, { name: "open", tabs: [{}] }, { name: "private", tabs: [], panes: [], plugins: [] }],
  });
});
