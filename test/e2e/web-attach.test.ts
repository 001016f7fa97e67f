import { expect, test } from "bun:test";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { readWebAddress } from "../../src/cli/remote/web-address.ts";
import { FlakyLink } from "../support/flaky-link.ts";
import {
  crash,
  createHome,
  EXECUTABLE,
  eventually,
  type Home,
  needs,
  type Screen,
  SESSION_NAME,
  startHeadless,
} from "../support/index.ts";
import { makeCertificate, startWeb, Web } from "../support/web.ts";

const SHARED = 'web_sharing "on"';
const LOGINS = ".local/share/girih/remote-logins.json";

async function attach(web: Web, flags?: string[], name = SESSION_NAME) {
  const screen = web.home.open(["attach", `${web.url}/${name}`, ...(flags ?? ["--token", await web.token()])]);
  await screen.waitFor(/^[$#]( |$)/m);
  return screen;
}

async function expectWorking(screen: Screen, word: string) {
  screen.type(`echo ${word}-$((6 * 7))\r`);
  await screen.waitFor(`${word}-42`);
}

async function expectExit(screen: Screen, status: number, words: string) {
  expect(await screen.exited).toBe(status);
  expect(screen.lines().join("")).toContain(words.replaceAll("\n", ""));
  expect(screen.modes).toMatchObject({ alternateScreen: false, mouseTrackingMode: "none", bracketedPasteMode: false });
}

function openWide(home: Home, args: string[], env = {}) {
  return home.open(["attach", ...args], { columns: 200, env });
}

test("a terminal that comes through the web can leave a stuck server", async () => {
  await using mux = await startHeadless({ config: SHARED });
  const web = await startWeb(mux.home);
  const screen = await attach(web);
  const pid = await mux.serverPid();
  process.kill(pid, "SIGSTOP");
  screen.type("x");
  await screen.waitFor("No answer");
  screen.type("\x03");
  await expectExit(screen, 1, "not answering");
  process.kill(pid, "SIGCONT");
});

/** Stands in for a web server, and notes what it is asked. */
function mock(answer: (request: Request) => Response) {
  const asked: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) => {
      asked.push(new URL(request.url).pathname);
      return answer(request);
    },
  });
  return { asked, url: server.url.origin, [Symbol.dispose]: () => void server.stop(true) };
}

test("a terminal attaches by URL, types, resizes and detaches", async () => {
  await using session = await startHeadless({ config: SHARED });
  const screen = await attach(await startWeb(session.home));
  await expectWorking(screen, "héllo");
  screen.resize(100, 30);
  await eventually(async () => (await session.panes()).some((pane) => !pane.is_plugin && pane.pane_columns === 100));

  screen.press("Ctrl o", "d");
  await expectExit(screen, 0, `Detached from session "test" on 127.0.0.1:`);
  expect(existsSync(join(session.home.path, LOGINS))).toBe(false);
});

test("a name that is not running is started, and quitting it ends the client", async () => {
  await using home = createHome();
  const screen = await attach(await startWeb(home), undefined, "two%20words");
  await screen.waitFor("two words");
  screen.type("exit\r");
  await expectExit(screen, 0, "Bye from girih!");
});

test("a signal detaches, and puts the terminal in order", async () => {
  await using session = await startHeadless({ config: SHARED });
  const screen = await attach(await startWeb(session.home));
  process.kill(screen.pid, "SIGTERM");
  await expectExit(screen, 0, "Detached");
});

test("a session that is not shared is refused once, in the server's words", async () => {
  await using session = await startHeadless();
  const web = await startWeb(session.home);
  const screen = openWide(session.home, [`${web.url}/test`, "-t", await web.token()]);
  await expectExit(screen, 1, "is not shared");
  expect(screen.output.split("is not shared")).toHaveLength(2);
});

test("the token is asked for without being shown, up to three times", async () => {
  await using session = await startHeadless({ config: SHARED });
  const web = await startWeb(session.home);
  const answer = async (screen: Screen, tokens: string[]) => {
    for (const [index, token] of tokens.entries()) {
      await screen.waitFor(() => screen.text().split("Token for").length === index + 2);
      screen.type(`${token}\r`);
    }
  };
  const token = await web.token();
  const lucky = session.home.open(["attach", `${web.url}/test`]);
  await answer(lucky, ["mistaken", `${token}x\x7f`]);
  await lucky.waitForPrompt();
  expect(lucky.output).not.toMatch(new RegExp(`mistaken|${token}`));

  const unlucky = session.home.open(["attach", `${web.url}/test`]);
  await answer(unlucky, ["a", "b", "c"]);
  await expectExit(unlucky, 1, "does not accept the token");
});

test("Ctrl c at the prompt gives up, and the terminal echoes again", async () => {
  await using home = createHome();
  using server = mock(() => new Response());
  const screen = home.open(["-c", `"$0" attach ${server.url}/test; stty -a`, EXECUTABLE], { program: "sh" });
  await screen.waitFor("Token for");
  screen.press("Ctrl c");
  await screen.waitFor(/ echo /);
  expect(server.asked).toEqual(["/info/version"]);
});

test("a remembered login is kept in a 0600 file, without the token, until it is forgotten", async () => {
  await using session = await startHeadless({ config: SHARED });
  const { home } = session;
  const web = await startWeb(home);
  const token = await web.token();
  await attach(web, ["--token", token, "--remember"]);
  expect(statSync(join(home.path, LOGINS)).mode & 0o777).toBe(0o600);
  expect(home.read(LOGINS)).not.toContain(token);
  await expectWorking(await attach(web, []), "remembered");

  await home.open(["attach", `${web.url}/test`, "--forget"]).waitFor("Token for");
  expect(JSON.parse(home.read(LOGINS)).logins).toEqual({});
});

test("revoking the token sends the client away, and its saved login is dropped", async () => {
  await using session = await startHeadless({ config: SHARED });
  const web = await startWeb(session.home);
  const screen = await attach(web, ["--token", await web.token(), "--remember"]);
  await session.home.run(["web", "--revoke-all-tokens"]);
  await expectExit(screen, 1, "revoked");

  await session.home.open(["attach", `${web.url}/test`]).waitFor(/expired or been revoked.\nToken for/);
});

test("saved logins of format 1 are read and kept, and a later format is left alone", async () => {
  await using home = createHome();
  const cookies: unknown[] = [];
  using server = mock(({ headers }) => {
    cookies.push(headers.get("Cookie"));
    return new Response(null, { status: 401 });
  });
  const fixture = await Bun.file(join(import.meta.dir, "../fixtures/remote-logins-1.json")).text();
  home.write(LOGINS, fixture.replace("https://example.org", server.url));
  await home.open(["attach", `${server.url}/terminals/work`]).waitFor("Token for");
  expect(server.asked).toEqual(["/terminals/session"]);
  expect(cookies).toEqual(["session_token=c4b7a2d9-18e6-4f35-b0ac-63e95d7f2a48"]);
  expect(Object.keys(JSON.parse(home.read(LOGINS)).logins)).toEqual(["https://build.example:8082"]);

  home.write(LOGINS, '{"format": 2}');
  await expectExit(openWide(home, [`${server.url}/work`, "--forget"]), 1, "not in format 1");
  expect(home.read(LOGINS)).toBe('{"format": 2}');
});

test.skipIf(!needs("openssl"))("HTTPS needs the certificate's authority, or --insecure", async () => {
  await using session = await startHeadless({ config: SHARED });
  const { home } = session;
  const [certificate, other] = [await makeCertificate(home), await makeCertificate(home, "other")];
  const web = await startWeb(home, { certificate });
  const login = ["--token", await web.token()];

  await expectExit(openWide(home, [`${web.url}/test`, ...login]), 1, "is not trusted");
  // With no token given, it is said before one is asked for.
  await expectExit(openWide(home, [`${web.url}/test`]), 1, "is not trusted");
  await expectExit(openWide(home, [`${web.url}/test`, ...login, "--ca-cert", other.cert]), 1, "is not trusted");
  await expectExit(openWide(home, [`${web.url}/test`, ...login, "--ca-cert", other.key]), 2, "not a certificate");
  await expectWorking(await attach(web, [...login, "--ca-cert", certificate.cert]), "trusted");
  await expectWorking(await attach(web, [...login, "--insecure"]), "unchecked");
});

test("plain HTTP to anything but loopback is refused as the address is read", async () => {
  for (const host of ["build.invalid", "192.0.2.1", "127.0.0.1.invalid", "localhost.invalid", "[2001:db8::1]"]) {
    expect(() => readWebAddress(`http://${host}/work`, false)).toThrow("plain HTTP");
    expect(readWebAddress(`http://${host}/work`, true).session).toBe("work");
    expect(readWebAddress(`https://${host}/work`, false).session).toBe("work");
  }
  for (const host of ["localhost", "127.0.0.1:8080", "[::1]"])
    expect(readWebAddress(`http://${host}/a/b/work`, false)).toEqual({ base: `http://${host}/a/b`, session: "work" });

  // Without a terminal nothing would be contacted in any case, so this shows which refusal comes first.
  await using home = createHome();
  const { status, stderr } = await home.run(["attach", "http://build.invalid/work", "--token", "secret"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("plain HTTP")]);
});

test("no redirect is followed, and no proxy from the environment is used", async () => {
  await using home = createHome();
  using elsewhere = mock(() => new Response());
  using server = mock(() => Response.redirect(`${elsewhere.url}/command/login`, 307));
  const proxies = { http_proxy: elsewhere.url, HTTP_PROXY: elsewhere.url };
  await expectExit(openWide(home, [`${server.url}/work`, "-t", "secret"], proxies), 1, "redirects to");
  expect([server.asked, elsewhere.asked]).toEqual([["/command/login"], []]);

  const web = await startWeb(home);
  await openWide(home, [`${web.url}/work`, "-t", await web.token()], proxies).waitForPrompt();
  expect(elsewhere.asked).toEqual([]);
});

test("a server's words in an error stay text", async () => {
  await using home = createHome();
  using server = mock(() => Response.json({ message: "\x1b]0;owned\x07go away" }, { status: 403 }));
  const screen = openWide(home, [`${server.url}/work`, "-t", "secret"]);
  await expectExit(screen, 1, "go away");
  expect(screen.output).not.toContain("\x1b");
});

test("a secret in the URL is refused and not repeated", () => {
  for (const url of ["https://ana:secret@host/work", "https://host/work?token=secret", "https://secret:x/"])
    expect(() => readWebAddress(url, false)).toThrow(/^(?!.*secret)/);
});

test("a read-only token watches, cannot type, and leaves with Ctrl c", async () => {
  await using session = await startHeadless({ config: SHARED });
  const web = await startWeb(session.home);
  const screen = await attach(web, ["--token", await web.token({ readOnly: true })]);
  await session.action("write-chars", "from the host");
  await screen.waitFor("from the host");
  screen.type("intrusion");
  screen.press("Ctrl c");
  await expectExit(screen, 0, "Detached");
  expect(await session.action("dump-screen")).not.toContain("intrusion");
});

test("the client comes back after a restart of the web server, to the session that it had switched to", async () => {
  await using session = await startHeadless({ config: SHARED });
  const { home } = session;
  const web = await startWeb(home);
  const screen = await attach(web);
  await session.action("switch-session", "second");
  await screen.waitFor("(second)");
  await screen.waitForPrompt();
  await expectWorking(screen, "before");

  await home.run(["web", "--stop"]);
  await screen.waitFor("Reconnecting");
  await startWeb(home, { port: web.port });
  await screen.waitFor(() => screen.text().includes("before-42") && !screen.text().includes("Reconnecting"));
  await expectWorking(screen, "after");
  screen.press("Ctrl o", "d");
  await expectExit(screen, 0, 'Detached from session "second"');
  // Each title that was saved has been put back.
  expect(screen.output.split("\x1b[22;2t").length).toBe(screen.output.split("\x1b[23;2t").length);
});

test("reconnecting does not start a session that has ended meanwhile, and Ctrl c gives up", async () => {
  await using session = await startHeadless({ config: SHARED });
  const { home } = session;
  const web = await startWeb(home);
  const [patient, impatient] = [await attach(web), await attach(web)];
  await home.run(["web", "--stop"]);
  await impatient.waitFor("Reconnecting");
  impatient.press("Ctrl c");
  await expectExit(impatient, 1, "was lost");

  await home.run(["kill-session", SESSION_NAME]);
  await startWeb(home, { port: web.port });
  await expectExit(patient, 1, "no longer running");
});

test("the client carries on through a crash of the session's server", async () => {
  await using session = await startHeadless({ config: SHARED });
  const screen = await attach(await startWeb(session.home));
  await expectWorking(screen, "before");
  await crash(session);
  await eventually(async () => (await session.action("list-clients")).includes("terminal_0"));
  await expectWorking(screen, "after");
});

test("a long paste arrives whole", async () => {
  await using session = await startHeadless({ config: SHARED });
  const screen = await attach(await startWeb(session.home));
  const text = "añb€c".repeat(200_000);
  screen.type(`stty raw -echo; echo ready-$((1)); head -c ${Buffer.byteLength(text)} >pasted; echo done-$((1))\r`);
  await screen.waitFor("ready-1");
  screen.paste(text);
  await screen.waitFor("done-1");
  expect(session.home.read("pasted") === text).toBe(true);
});

test("a server as old as Zellij 0.43, which answers with an id alone, is refused", async () => {
  await using home = createHome();
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => Response.json({ web_client_id: "1" }, { headers: { "Set-Cookie": "session_token=old; HttpOnly" } }),
  });

  await expectExit(home.open(["attach", `${server.url}work`, "-t", "secret"]), 1, "does not answer as a web");
});

test("what is typed while the link is down arrives, in a session that has been renamed meanwhile", async () => {
  await using session = await startHeadless({ config: SHARED });
  const web = await startWeb(session.home);
  const screen = await attach(web);
  screen.type("echo one");
  await session.home.run(["web", "--stop"]);
  await screen.waitFor("Reconnecting");
  screen.type("-two$?\r");
  await session.action("rename-session", "renamed");
  await startWeb(session.home, { port: web.port });
  await screen.waitFor("one-two0");
});

test("typing whose pane has gone is dropped, and no more is taken until Ctrl y", async () => {
  await using session = await startHeadless({ config: SHARED });
  const web = await startWeb(session.home);
  const screen = await attach(web);
  screen.press("Alt n");
  await screen.waitFor("Pane #2");
  await session.home.run(["web", "--stop"]);
  await screen.waitFor("Reconnecting");
  screen.type("astray");
  await session.action("close-pane", "--pane-id", "1");
  await startWeb(session.home, { port: web.port });
  await screen.waitFor("Ctrl y resumes typing. Some of what you typed may not have arrived.");
  screen.type("blind");
  screen.press("Ctrl y");
  await screen.waitForGone("Ctrl y resumes");
  await expectWorking(screen, "meant");
  expect(screen.text()).not.toMatch(/astray|blind/);
});

test("a silent link is noticed within 5 s, and what was typed into it arrives once", async () => {
  await using session = await startHeadless({ config: SHARED });
  const web = await startWeb(session.home);
  const link = await FlakyLink.to(web.port);
  using _closing = { [Symbol.dispose]: () => link.close() };
  const screen = await attach(new Web(session.home, `http://127.0.0.1:${link.port}`));
  link.stall("down");
  const started = performance.now();
  screen.type("echo once >> got\r");
  await eventually(() => screen.output.includes("Reconnecting"));
  expect(performance.now() - started).toBeLessThan(5000);
  await expectWorking(screen, "after");
  expect(session.home.read("got")).toBe("once\n");
});

test("a server that is killed amid typing loses nothing unless the user is told, and repeats nothing", async () => {
  await using session = await startHeadless({ config: SHARED, allowLoggedErrors: true });
  const screen = await attach(await startWeb(session.home));
  screen.type("stty raw -echo; echo ready$?; cat > got\r");
  await screen.waitFor("ready0");
  let typed = "";
  const typing = setInterval(() => {
    const word = `${typed.length} `;
    typed += word;
    screen.type(word);
  }, 1);
  await crash(session).finally(() => clearInterval(typing));
  await eventually(() => session.home.read("got") === typed || screen.text().includes("Ctrl y resumes"));
  expect(typed.startsWith(session.home.read("got"))).toBe(true);
});
