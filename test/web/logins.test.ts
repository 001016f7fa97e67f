import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import jsQR from "jsqr";
import { CLOSE_REASONS } from "../../src/protocol/web.ts";
import { Chromium, logIn, screenRows, visit } from "../support/browser.ts";
import { createHome, eventually, needs } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

const TOKENS = ".local/share/girih/web/tokens.json";
const REFUSED = { code: 4001, reason: "No shared session of that name is running." };

/** A web server, and the sessions that a full token has made through it. */
async function start(...names: string[]) {
  const home = createHome();
  home.write(".config/girih/config.kdl", "show_startup_tips false");
  const web = await startWeb(home);
  const cookie = await web.login();
  const owners = [];
  for (const name of names) owners.push(await web.connect(name, { cookie }));
  for (const owner of owners) await owner.waitForPrompt();
  const act = async (session: string, ...words: string[]) =>
    expect(await home.run(["-s", session, "action", ...words])).toMatchObject({ status: 0 });
  return {
    home,
    web,
    cookie,
    owners,
    act,
    listed: async (cookie: string) => (await web.sessions(cookie)).map(({ name }) => name),
    async guest(...flags: string[]) {
      const { stdout } = await home.run(["web", "--create-read-only-token", ...flags]);
      return web.login(/[\da-f-]{36}/.exec(stdout)![0]);
    },
    [Symbol.asyncDispose]: () => home[Symbol.asyncDispose](),
  };
}

/** Reads the blocks as a camera would see them in light text on a dark terminal. */
function scan(printed: string): string {
  const SCALE = 4;
  const rows = printed.split("\n").filter((row) => /^[█▀▄ ]+$/.test(row));
  const [width, height] = [rows[0]!.length * SCALE, rows.length * 2 * SCALE];
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, index) => {
    const [x, y] = [(index >> 2) % width, (index >> 2) / width].map((at) => Math.floor(at / SCALE)) as [number, number];
    return (y % 2 ? "█▄" : "█▀").includes(rows[y >> 1]![x]!) ? 255 : 0;
  });
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })!.data;
}

test("a session made or resurrected from the web cannot be watched until its owner says so", async () => {
  await using it = await start("work");
  const cookie = await it.guest();
  const expectPrivate = async () => {
    expect(await it.listed(cookie)).toEqual([]);
    expect(await (await it.web.connect("work", { cookie })).waitForClose()).toEqual(REFUSED);
  };
  await expectPrivate();
  await it.act("work", "share-session");
  const watcher = await it.web.connect("work", { cookie });
  await watcher.waitForPrompt();

  await it.act("work", "save-session");
  await it.home.run(["kill-session", "work"]);
  expect(await watcher.waitForClose()).toMatchObject({ reason: CLOSE_REASONS.quit });
  await (await it.web.connect("work", { cookie: it.cookie })).waitFor("(work)");
  await expectPrivate();
});

test("a watched session says so in its bar and in the lists, until the watcher is sent away", async () => {
  await using it = await start("work");
  const owner = it.owners[0]!;
  await it.act("work", "share-session");
  const watcher = await it.web.connect("work", { readOnly: true });
  await owner.waitFor("1 watching");
  expect(await it.web.sessions(it.cookie)).toMatchObject([{ watchable: true, watchers: 1 }]);
  expect((await it.home.run(["list-sessions", "-n"])).stdout).toContain("(1 watching)");

  await it.act("work", "share-session", "--no-watchers");
  expect(await watcher.waitForClose()).toEqual({ code: 4001, reason: CLOSE_REASONS.unwatchable });
  await eventually(() => expect(owner.text()).not.toContain("watching"));
  expect(owner.closure).toBeUndefined();
});

test("whether a session can be watched survives an upgrade", async () => {
  await using it = await start("open", "closed");
  await it.act("open", "share-session");
  const cookie = await it.guest();
  expect(await it.home.run(["upgrade-session", "--all"])).toMatchObject({ status: 0 });
  expect(await it.listed(cookie)).toEqual(["open"]);
});

test("a token for named sessions sees no other, nor follows one to a new name", async () => {
  await using it = await start("demo", "other");
  for (const name of ["demo", "other"]) await it.act(name, "share-session");
  const cookie = await it.guest("--only-session", "demo", "--only-session", "later");
  expect((await it.home.run(["web", "--list-tokens"])).stdout).toContain('[READ-ONLY] [ONLY "demo", "later"]');
  expect(await it.listed(cookie)).toEqual(["demo"]);
  expect(await (await it.web.connect("other", { cookie })).waitForClose()).toEqual(REFUSED);
  const watcher = await it.web.connect("demo", { cookie });
  await watcher.waitForPrompt();
  await it.act("demo", "rename-session", "secret");
  expect(await watcher.waitForClose()).toEqual({ code: 4001, reason: CLOSE_REASONS.renamed });
  for (const name of ["demo", "secret"])
    expect(await (await it.web.connect(name, { cookie })).waitForClose()).toEqual(REFUSED);
});

test("a token that expires disconnects its watcher", async () => {
  await using it = await start("work");
  await it.act("work", "share-session");
  const cookie = await it.guest("--expires-in", "3s");
  const watcher = await it.web.connect("work", { cookie });
  expect(await watcher.waitForClose()).toEqual({ code: 4001, reason: CLOSE_REASONS.expired });
  expect((await it.web.fetch("/session-list", { headers: { cookie } })).status).toBe(401);
  expect((await it.home.run(["web", "--list-tokens"])).stdout).toContain("[EXPIRED ");
});

test("logging out ends that login and its sockets, and no other of the token", async () => {
  await using it = await start();
  const token = await it.web.token();
  const [cookie, other] = [await it.web.login(token), await it.web.login(token)];
  const [leaving, staying] = [
    await it.web.connect("work", { cookie }),
    await it.web.connect("work", { cookie: other }),
  ];
  await leaving.waitForPrompt();
  const logOut = (headers = {}) => it.web.fetch("/command/logout", { method: "POST", headers: { cookie, ...headers } });
  expect((await logOut({ Origin: "https://elsewhere.test" })).status).toBe(403);
  expect((await logOut()).headers.get("Set-Cookie")).toContain("Max-Age=0");
  expect(await leaving.waitForClose()).toEqual({ code: 4001, reason: CLOSE_REASONS.loggedOut });
  await eventually(() => leaving.controlClosure !== undefined);
  expect((await it.web.fetch("/session-list", { headers: { cookie } })).status).toBe(401);
  expect((await logOut()).status).toBe(200);
  staying.type("echo here$?\r");
  await staying.waitFor("here0");
});

test("a limit that cannot be kept, or a link that cannot work, is refused and makes no token", async () => {
  await using home = createHome();
  for (const [flags, reason] of [
    ["web --create-token --only-session demo", "Only a read-only token"],
    ["-s demo web --create-read-only-token", "--only-session"],
    ["web --create-read-only-token --only-session a/b", "name"],
    ["web --create-token --expires-in 0", "more than 0"],
    ["web --create-token --expires-in 999999999d", "at most"],
    ["web --create-token --qr", "No web server is running"],
    ["web --create-token --qr --url http://girih.test", "must be https"],
    ["web --create-token --qr --url https://girih.test/#a", "address of the page"],
    ["web --create-token --url https://girih.test", "is for --qr"],
  ] as const)
    expect(await home.run(flags.split(" "))).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  expect((await home.run(["web", "--list-tokens"])).stdout).toBe("");
});

describe.if(needs("chromium"))("the page", () => {
  let browser: Chromium;
  beforeAll(async () => {
    browser = await Chromium.launch();
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  const waitForPrompt = (page) => eventually(async () => expect((await screenRows(page)).join("\n")).toMatch(/\$/));

  test("keeps its login while it is open, and logs out", async () => {
    await using it = await start();
    await using tab = await browser.openTab();
    const { page } = tab;
    await logIn(page, `${it.web.url}/work`, await it.web.token());
    await waitForPrompt(page);
    const stored = JSON.parse(it.home.read(TOKENS));
    stored.tokens.at(-1).logins[0].expires = Date.now();
    it.home.write(`${TOKENS}.new`, JSON.stringify(stored));
    await it.home.run(
      [`${TOKENS}.new`, TOKENS].map((path) => `${it.home.path}/${path}`),
      { program: "mv" },
    );
    const logins = () => JSON.parse(it.home.read(TOKENS)).tokens.at(-1).logins;
    await eventually(() => expect(logins()[0].expires).toBeGreaterThan(Date.now() + 4 * 60_000));
    await page.reload();
    await waitForPrompt(page);

    await page.evaluate("girih.logOut()");
    await page.getByLabel("Login token").waitFor();
    expect([logins(), await page.context().cookies(), tab.problems]).toEqual([[], [], []]);
  });

  test("shows a watcher nothing of a session made from the page, and says why the watching ends", async () => {
    await using it = await start("work");
    await using tab = await browser.openTab();
    const { page } = tab;
    await visit(page, it.web, "work", { readOnly: true });
    await page.getByRole("paragraph").getByText(REFUSED.reason).waitFor();
    await it.act("work", "share-session");
    await page.reload();
    await waitForPrompt(page);
    await it.act("work", "unshare-session");
    await page.getByText(CLOSE_REASONS.unshared).waitFor();
  });

  test("logs in once by the QR code, whose secret stays out of requests' addresses, the tab's history and the files", async () => {
    await using it = await start("work");
    await using tab = await browser.openTab();
    const { page } = tab;
    const { stdout } = await it.home.run(["web", "--create-token", "--qr"]);
    const link = scan(stdout);
    const [address, secret] = link.split("#login=") as [string, string];
    expect(address).toBe(`${it.web.url}/`);
    const requested: string[] = [];
    page.on("request", (request) => requested.push(request.url()));
    await page.goto(link);
    await page.getByRole("link", { name: "work" }).first().waitFor();
    const entries = await page.evaluate("navigation.entries().map(({ url }) => url)");
    expect(entries).toEqual([address]);
    expect([stdout, requested, it.home.read(TOKENS), it.home.log()].join()).not.toContain(secret);
    expect((await page.context().cookies())[0]!.expires).toBeGreaterThan(Date.now() / 1000 + 27 * 86_400);

    await page.context().clearCookies();
    await page.goto(link);
    await page.getByText("That login link has expired or has been used").waitFor();
  });
});

test.if(needs("chromium"))("a phone's bar says that its session is watched, and its menu logs out", async () => {
  await using it = await start("work");
  await using browser = await Chromium.launch({
    viewport: { width: 390, height: 720 },
    isMobile: true,
    hasTouch: true,
  });
  await using tab = await browser.openTab();
  const { page } = tab;
  await visit(page, it.web, "work");
  await it.act("work", "share-session");
  await it.web.connect("work", { readOnly: true });
  await page.getByRole("navigation").getByText("1 watching").waitFor();
  await page.getByRole("button", { name: "Menu", exact: true }).tap();
  await page.getByRole("button", { name: "Log out" }).tap();
  await page.getByLabel("Login token").waitFor();
});
