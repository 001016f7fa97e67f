import { describe, expect, mock, test } from "bun:test";
import { readdirSync, renameSync, statSync } from "node:fs";
import { connect } from "node:net";
import { MAX_CONTROL_BYTES, MAX_INPUT_FRAME_BYTES, MAX_WEB_CLIENTS } from "../../src/protocol/web.ts";
import { LoginRate } from "../../src/web/login-rate.ts";
import { identifyPeer } from "../../src/web/request-auth.ts";
import type { WebSettings } from "../../src/web/settings.ts";
import type { WebSocket } from "../../src/web/web-client.ts";
import { WebClients } from "../../src/web/web-clients.ts";
import { createHome, eventually, type Home, needs, SESSION_NAME, startHeadless } from "../support/index.ts";
import { Session } from "../support/session.ts";
import { createWebToken, makeCertificate, startWeb, type Web } from "../support/web.ts";

const UPGRADE = {
  Connection: "Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": btoa("sixteen bytes ok"),
};

function serve(home: Home, config = ""): Promise<Web> {
  home.write(".config/girih/config.kdl", config);
  return startWeb(home);
}

/** The status of a request that is sent exactly as it is written, which `fetch` would tidy. */
function rawStatus(web: Web, path: string, headers: Record<string, string> = {}): Promise<number> {
  const lines = Object.entries({ Host: `127.0.0.1:${web.port}`, ...headers }).map(
    ([name, value]) => `${name}: ${value}\r\n`,
  );
  const socket = connect(web.port, "127.0.0.1");
  socket.write(`GET ${path} HTTP/1.1\r\n${lines.join("")}\r\n`);
  return new Promise((resolve) =>
    socket.once("data", (bytes) => {
      socket.destroy();
      resolve(Number(bytes.toString().split(" ")[1]));
    }),
  );
}

describe("origin", () => {
  test("a POST or an upgrade is taken from the server's own origin, a configured one or none", async () => {
    await using home = createHome();
    const web = await serve(home, 'web_server_origins "https://friend.test"');
    const token = await web.token();
    const cookie = await web.login(token);
    const statuses = async (origin: Record<string, string>) => {
      const id = (await web.admit(cookie, "work")).web_client_id;
      const login = await web.tryLogin(token, origin);
      expect([...login.headers.keys()].join()).not.toContain("access-control");
      return [
        login.status,
        (await web.fetch("/session", { method: "POST", headers: { cookie, ...origin } })).status,
        await rawStatus(web, `/ws/control?web_client_id=${id}`, { ...UPGRADE, cookie, ...origin }),
      ];
    };
    for (const origin of [{}, { Origin: web.url }, { Origin: "https://friend.test" }])
      expect(await statuses(origin)).toEqual([200, 200, 101]);
    for (const Origin of [
      "null",
      "https://other.test",
      `http://127.0.0.1:${web.port + 1}`,
      web.url.replace("http", "https"),
    ])
      expect(await statuses({ Origin })).toEqual([403, 403, 403]);
  });

  test("a login must be JSON", async () => {
    await using home = createHome();
    const web = await serve(home);
    const token = await web.token();
    for (const type of ["text/plain", "application/x-www-form-urlencoded", "text/plain; application/json"])
      expect((await web.tryLogin(token, { "Content-Type": type })).status).toBe(415);
    for (const body of ["", "{", "null", '{"auth_token": 7}']) {
      const headers = { "Content-Type": "application/json; charset=utf-8" };
      expect((await web.fetch("/command/login", { method: "POST", headers, body })).status).toBe(400);
    }
  });
});

describe("host", () => {
  test("only loopback names and configured ones are answered, whatever a stranger says it has forwarded", async () => {
    await using home = createHome();
    const web = await serve(home, 'web_server_hosts "Box.test"');
    for (const Host of ["localhost", "localhost:1", "[::1]:80", "127.0.0.2", "box.test:443"])
      expect(await rawStatus(web, "/", { Host, "X-Forwarded-Host": "other.test" })).toBe(200);
    for (const Host of [
      "other.test",
      "localhost.other.test",
      "127.0.0.1.other.test",
      "other.test@localhost",
      "192.0.2.1",
    ])
      expect(await rawStatus(web, "/", { Host, "X-Forwarded-Host": "localhost" })).toBeOneOf([400, 403]);
  });

  test.if(needs("openssl"))("so are the names in the certificate", async () => {
    await using home = createHome();
    const web = await startWeb(home, { certificate: await makeCertificate(home) });
    const status = async (Host: string) =>
      (await web.fetch("/", { headers: { Host }, tls: { rejectUnauthorized: false } })).status;
    expect([await status("girih.test"), await status("other.test")]).toEqual([200, 403]);
  });

  test("a configured proxy is believed, but not what its client told it", () => {
    const settings = { ip: "192.0.2.1", hosts: ["box.test"], proxies: ["192.0.2.2"] } as unknown as WebSettings;
    const headers = new Headers({
      Host: "192.0.2.1:8082",
      "X-Forwarded-Host": "box.test",
      "X-Forwarded-Proto": "https",
      "X-Forwarded-For": "192.0.2.99, 192.0.2.7",
    });
    expect(identifyPeer(headers, "::ffff:192.0.2.2", settings)).toEqual({
      address: "192.0.2.7",
      origin: "https://box.test",
    });
    expect(identifyPeer(headers, "192.0.2.3", settings)).toEqual({
      address: "192.0.2.3",
      origin: "http://192.0.2.1:8082",
    });
  });
});

describe("tokens", () => {
  test("neither a token nor a cookie is kept or logged, and the file of hashes is private", async () => {
    await using home = createHome();
    const web = await serve(home);
    const token = await web.token();
    const cookie = await web.login(token);
    await (await web.connect("work", { cookie })).waitForPrompt();
    const folder = `${home.env.XDG_DATA_HOME}/girih/web`;
    expect([statSync(folder).mode & 0o777, statSync(`${folder}/tokens.json`).mode & 0o777]).toEqual([0o700, 0o600]);
    const found = await home.run(["-rlF", "-D", "skip", "-e", token, "-e", cookie.split("=")[1]!, "."], {
      program: "grep",
    });
    expect(found).toMatchObject({ status: 1, stdout: "" });
  });

  test("the cookie is out of scripts' reach, is needed, and is cleared when it is wrong", async () => {
    await using home = createHome();
    const web = await serve(home);
    const token = await web.token();
    const cookieFor = async (remember: boolean) => (await web.tryLogin(token, {}, remember)).headers.get("Set-Cookie");
    expect(await cookieFor(false)).toMatch(/^session_token=[\da-f-]{36}; HttpOnly; SameSite=Strict; Path=\/$/);
    expect(await cookieFor(true)).toEndWith("; Max-Age=2419200");
    for (const path of ["/session-list", "/ws/control", "/ws/terminal/work"])
      expect((await web.fetch(path)).status).toBe(401);
    const wrong = await web.fetch("/session", { method: "POST", headers: { cookie: `session_token=${token}` } });
    expect([wrong.status, wrong.headers.get("Set-Cookie")]).toEqual([401, expect.stringContaining("Max-Age=0")]);
  });

  test("a client id works only with the cookie that made it, and for one socket of each kind", async () => {
    await using home = createHome();
    const web = await serve(home);
    const token = await web.token();
    const [cookie, other] = [await web.login(token), await web.login(token)];
    const path = `/ws/terminal/work?web_client_id=${(await web.connect("work", { cookie })).admission.web_client_id}`;
    expect(await rawStatus(web, path, { ...UPGRADE, cookie: other })).toBe(403);
    expect(await rawStatus(web, path, { ...UPGRADE, cookie })).toBe(409);
  });
});

describe("login rate", () => {
  test("after five failures an address must wait, even if it tries all at once, and cookies go on working", async () => {
    await using home = createHome();
    const web = await serve(home);
    const token = await web.token();
    const cookie = await web.login(token);
    const tries = await Promise.all(
      Array.from({ length: 20 }, (_, n) => web.tryLogin("wrong", { "X-Forwarded-For": `192.0.2.${n}` })),
    );
    expect(tries.filter(({ status }) => status === 401)).toHaveLength(5);
    const right = await web.tryLogin(token);
    expect(right.status).toBe(429);
    expect(Number(right.headers.get("Retry-After"))).toBeWithin(1, 61);
    expect(await web.sessions(cookie)).toEqual([]);
  });

  test("sixty failures hold everyone back, until the oldest is a minute old", () => {
    const rate = new LoginRate();
    for (let n = 0; n < 60; n++) {
      expect(rate.secondsToWait(`address ${n}`, n * 100)).toBe(0);
      rate.noteFailure(`address ${n}`, n * 100);
    }
    expect([rate.secondsToWait("new", 10_000), rate.secondsToWait("new", 60_000)]).toEqual([50, 0]);
  });
});

describe("revocation", () => {
  test("another process closes that token's sockets with 4001 within a second, and nobody else's", async () => {
    await using home = createHome();
    const web = await serve(home);
    const cookie = await web.login({ name: "guest" });
    const [guest, owner] = [await web.connect("work", { cookie }), await web.connect("work")];
    await guest.waitForPrompt();
    await home.run(["web", "--revoke-token", "guest"]);
    await eventually(() => expect([guest.closure?.code, guest.controlClosure?.code]).toEqual([4001, 4001]), 1000);
    expect((await web.fetch("/session-list", { headers: { cookie } })).status).toBe(401);
    owner.type("echo still-$((1+1))\r");
    await owner.waitFor("still-2");
  });

  test("it is noticed even when the system does not report the change", async () => {
    await using home = createHome();
    const token = await createWebToken(home);
    const web = await serve(home);
    const client = await web.connect("work", { cookie: await web.login(token) });
    // Nothing happens in the folder that is watched when one above it is moved.
    renameSync(`${home.path}/.local/share`, `${home.path}/moved`);
    expect((await client.waitForClose()).code).toBe(4001);
  });

  test("a cookie's expiry does not cut an open socket, which renews the login", async () => {
    await using home = createHome();
    const web = await serve(home);
    const cookie = await web.login();
    const client = await web.connect("work", { cookie });
    const file = ".local/share/girih/web/tokens.json";
    renameSync(
      home.write("expired.json", home.read(file).replace(/"expires": ?\d+/, '"expires":1')),
      `${home.path}/${file}`,
    );
    await eventually(() => !/"expires": ?1\b/.test(home.read(file)));
    expect((await web.fetch("/session-list", { headers: { cookie } })).status).toBe(200);
    await client.waitForPrompt();
    client.type("echo still-$((1+1))\r");
    await client.waitFor("still-2");
  });
});

describe("read-only", () => {
  test("nothing sent on either channel types, clicks, resizes or changes anything", async () => {
    await using home = createHome();
    const [web, session] = [await serve(home), new Session(home)];
    const owner = await web.connect(SESSION_NAME);
    await owner.waitForPrompt();
    await session.action("new-pane", "--direction", "right");
    const shape = async () =>
      (await session.panes()).map((pane) => [
        pane.id,
        pane.is_focused,
        pane.is_fullscreen,
        pane.pane_columns,
        pane.pane_rows,
      ]);
    const before = await shape();

    await web.home.run(["-s", SESSION_NAME, "action", "share-session"]);
    const watcher = await web.connect(SESSION_NAME, { readOnly: true, columns: 50, rows: 12 });
    expect(watcher.admission.is_read_only).toBe(true);
    await watcher.waitForPrompt();
    watcher.type(
      "touch typed\r\x1b[200~touch pasted\r\x1b[201~\x1b[<0;5;5M\x1b[<0;5;5m\x1bn\x1b[?997;2n\x1b]52;c;eAo=\x07",
    );
    watcher.resize(30, 8);
    watcher.send({ type: "DescribeDevice", is_phone: true, wants_mobile: true });
    watcher.send({ type: "SetMobileRenderPreferences", single_pane: true, fit: true });
    watcher.send({ type: "FocusPane", pane_id: 0, is_plugin: false });
    watcher.send({ type: "NewPaneInTab", tab_id: 0 });
    watcher.send({ type: "NewTab" });
    // Each channel keeps its order, so the answer to its last message shows that the others have been dealt with.
    watcher.send({ type: "Pan", columns: 0.5, rows: 0 });
    await watcher.waitForControl("LogError");
    expect(await shape()).toEqual(before);
    watcher.press("Ctrl q");
    await watcher.waitForClose();

    owner.type("echo only-$((1+1))\r");
    await owner.waitFor("only-2");
    expect(owner.text()).not.toMatch(/touch|typed|pasted/);
    expect(await shape()).toEqual(before);
  });

  test("it starts nothing, and cannot tell a private session from an exited or an absent one", async () => {
    await using session = await startHeadless();
    const { home } = session;
    await home.run(["attach", "-b", "ended"]);
    await home.run(["kill-session", "ended"]);
    const listed = async () => (await home.run(["list-sessions", "--json"])).stdout;
    const [web, before] = [await startWeb(home), await listed()];
    const cookie = await web.login({ readOnly: true });
    const answers = new Set();
    for (const name of [SESSION_NAME, "ended", "absent", ""]) {
      const client = await web.connect(name, { cookie });
      await eventually(() => client.closure !== undefined && client.controlClosure !== undefined);
      answers.add(
        JSON.stringify([client.closure, client.output, client.controls, await (await web.fetch(`/${name}`)).text()]),
      );
    }
    expect([...answers]).toEqual([expect.stringContaining("No shared session")]);
    expect(await listed()).toBe(before);
  });
});

test("content policy: every answer allows only the server's own scripts and connections, and no framing", async () => {
  await using home = createHome();
  const web = await serve(home);
  for (const path of ["/", "/assets/page.js", "/no/such", "/session-list"]) {
    const { headers } = await web.fetch(path);
    expect(headers.get("Content-Security-Policy")!.split("; ")).toContainValues([
      "default-src 'none'",
      "script-src 'self' 'wasm-unsafe-eval'",
      "font-src 'self'",
      `connect-src 'self' ws://127.0.0.1:${web.port}`,
      ...["object-src", "base-uri", "form-action", "frame-ancestors"].map((name) => `${name} 'none'`),
    ]);
    expect(headers.toJSON()).toMatchObject({ "x-content-type-options": "nosniff", "x-frame-options": "DENY" });
  }
  expect(await (await web.fetch("/")).text()).not.toMatch(/<script(?![^>]* src=)|https?:|<base/);
});

describe("sizes", () => {
  test("a login, a control message, an input frame and a window each have a limit", async () => {
    await using home = createHome();
    const web = await serve(home);
    expect((await web.tryLogin("x".repeat(4096))).status).toBe(413);
    const wordy = await web.connect(SESSION_NAME);
    await wordy.waitForPrompt();
    expect(wordy.terminalSocket.extensions).toBe("");
    for (const junk of ["", "[", "null", '{"payload":7}']) wordy.controlSocket.send(junk);
    wordy.send({ type: "TerminalResize", cols: 5000, rows: -3 });
    await eventually(async () =>
      expect(await new Session(home).tabs()).toMatchObject([{ display_area_columns: 1000, display_area_rows: 24 }]),
    );
    wordy.controlSocket.send(" ".repeat(MAX_CONTROL_BYTES + 1));
    expect((await wordy.waitForClose()).code).toBe(1009);
    const pasting = await web.connect(SESSION_NAME);
    pasting.type("x".repeat(MAX_INPUT_FRAME_BYTES + 1));
    expect((await pasting.waitForClose()).code).toBeOneOf([1006, 1009]);
  });

  test("there are at most 64 clients, but watchers cannot keep the owner out", async () => {
    await using home = createHome();
    const web = await serve(home);
    for (const cookie of [await web.login({ readOnly: true }), await web.login()]) {
      for (let n = 0; n < MAX_WEB_CLIENTS; n++) await web.admit(cookie, "work");
      expect((await web.fetch("/session", { method: "POST", headers: { cookie } })).status).toBe(503);
    }
  });

  test("an id that is not used is forgotten", async () => {
    const visitors = new WebClients(undefined, 1);
    const credentials = { cookie: "cookie", holder: { id: "id", readOnly: true } };
    const visitor = visitors.admit(credentials, "work", false);
    expect(visitors.find(visitor.id, credentials)).toBe(visitor);
    await eventually(() => expect(() => visitors.find(visitor.id, credentials)).toThrow("expired"));
  });

  test("a client that answers no ping is dropped, and one that answers is kept", () => {
    const credentials = { cookie: "cookie", holder: { id: "id", readOnly: true } };
    const closeCodes = [false, true].map((answers) => {
      const visitor = new WebClients(undefined).admit(credentials, "work", false);
      const socket = { data: { channel: "control" }, ping: () => answers && visitor.heard(), close: mock() };
      visitor.opened(socket as unknown as WebSocket);
      for (let beats = 0; beats < 3; beats++) visitor.ping();
      visitor.close(1000, "");
      return socket.close.mock.calls[0]![0];
    });
    expect(closeCodes).toEqual([1001, 1000]);
  });

  test("a request whose headers trickle in is cut off", async () => {
    await using home = createHome();
    const socket = connect((await serve(home)).port, "127.0.0.1")
      .on("error", () => {})
      .resume();
    socket.write("GET / HTTP/1.1\r\nHost: localhost\r\nSlow: ");
    await eventually(() => !socket.writable || !socket.write("x"), 30_000);
    expect(socket.writable).toBe(false);
  });
});

describe("names", () => {
  test("one that no session could have is refused on every route, and reaches no path", async () => {
    await using home = createHome();
    const web = await serve(home);
    const cookie = await web.login();
    const id = (await web.admit(cookie)).web_client_id;
    for (const name of ["..%2Fout", "a%2Fb", "a%00", "%1B%5B2J", "%20", "x".repeat(300)]) {
      expect((await web.fetch(`/session?session=${name}`, { method: "POST", headers: { cookie } })).status).toBe(400);
      expect(await rawStatus(web, `/ws/terminal/${name}?web_client_id=${id}`, { ...UPGRADE, cookie })).toBe(400);
      expect(await rawStatus(web, `/${name}`)).toBe(400);
    }
    expect(await rawStatus(web, "/%ff")).toBe(400);
    expect(readdirSync(home.env.ZELLIJ_SOCKET_DIR!)).toEqual([]);
  });

  test("assets come from a fixed table, and the rest is not found", async () => {
    await using home = createHome();
    const web = await serve(home);
    const etag = (await web.fetch("/assets/page.js")).headers.get("ETag")!;
    expect((await web.fetch("/assets/page.js", { headers: { "If-None-Match": etag } })).status).toBe(304);
    for (const path of [
      "/assets/",
      "/assets/none.js",
      "/assets/constructor",
      "/assets/..%2F..%2Fpackage.json",
      "/assets/../a/b",
      "//a/b",
    ])
      expect(await rawStatus(web, path)).toBe(404);
    expect((await web.fetch("/", { method: "DELETE" })).status).toBe(405);
  });
});
