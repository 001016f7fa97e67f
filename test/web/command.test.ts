import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { version } from "../../package.json";
import { CONTROL_FILE } from "../../src/directory/web-server.ts";
import { NameLock } from "../../src/os/ipc/name-lock.ts";
import { socketAddress } from "../../src/storage/paths.ts";
import { createHome, eventually, needs } from "../support/index.ts";
import { freePort, makeCertificate, startWeb } from "../support/web.ts";

const refusal = (text: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

test("it starts in the background, gives its status, refuses a second, and stops", async () => {
  await using home = createHome();
  const web = await startWeb(home);
  const online = `Web server online with version: ${version}. Checked: ${web.url}\n`;
  expect((await home.run(["web", "--status"])).stdout).toBe(online);
  for (const flags of [[], ["-d"]])
    expect(await home.run(["web", "--port", "0", ...flags])).toEqual(refusal(`already running at ${web.url}`));

  await using stranger = createHome();
  const status = ["web", "--status", "--port", `${web.port}`, "--timeout", "5"];
  expect((await stranger.run(status)).stdout).toBe(online);
  expect(await stranger.run(["web", "--port", `${web.port}`])).toEqual(refusal("Cannot listen on 127.0.0.1"));

  expect(await home.run(["web", "--stop"])).toEqual({ status: 0, stdout: "Stopped web server.\n", stderr: "" });
  expect(await home.run(status)).toMatchObject({ status: 0, stdout: `Web server is offline, checked: ${web.url}\n` });
  expect(await home.run(["web", "--stop"])).toMatchObject({ status: 0, stdout: "No web server is running.\n" });
});

test("in the foreground it listens where the config says, until Ctrl c", async () => {
  await using home = createHome();
  const port = freePort();
  home.write(".config/girih/config.kdl", `web_server_port ${port}`);
  const screen = home.open(["web"]);
  await screen.waitFor(`Web Server started on 127.0.0.1 port ${port}`);
  screen.press("Ctrl c");
  expect(await screen.exited).toBe(0);
});

test("logins outlast the web server, whether it is stopped or killed", async () => {
  await using home = createHome();
  const web = await startWeb(home);
  const cookie = await web.login();
  const client = await web.connect("work", { cookie });
  await client.waitForPrompt();
  client.type("echo before-$((1+1))\r");
  await client.waitFor("before-2");
  await home.run(["web", "--stop"]);
  expect((await client.waitForClose()).code).toBe(1001);

  await startWeb(home, { port: web.port });
  const daemon = () => home.processes().find(({ command }) => command.endsWith("--web-server"));
  process.kill(daemon()!.pid, "SIGKILL");
  await eventually(() => daemon() === undefined);
  await (await (await eventually(() => startWeb(home))).connect("work", { cookie })).waitFor("before-2");
});

test("a start waits for the lock of a web server that has stopped answering and is about to exit", async () => {
  await using home = createHome();
  await startWeb(home);
  await home.run(["web", "--stop"]);
  const live = join(home.path, ".local/state/girih/live");
  const lockFile = readdirSync(live, { recursive: true, encoding: "utf8" }).find((path) =>
    path.endsWith("web/control.lock"),
  );
  const folder = dirname(join(live, lockFile!));
  const lock = await eventually(() => NameLock.take(folder, CONTROL_FILE));
  const unix = socketAddress(folder, CONTROL_FILE)!;
  rmSync(unix, { force: true });
  // It goes only once the newcomer has found the lock taken, and has come to ask.
  using _dying = Bun.listen({
    unix,
    socket: {
      data(socket): void {
        if (lock.isHeld) lock.release();
        socket.end();
      },
    },
  });

  expect((await (await startWeb(home)).fetch("/info/version")).status).toBe(200);
});

test("tokens are made, listed and revoked, in Zellij's words", async () => {
  await using home = createHome();
  const web = async (...flags: string[]) => (await home.run(["web", ...flags])).stdout;
  expect(await web("--create-token")).toMatch(/^Created token successfully\n\ntoken_1: [\da-f-]{36}\n$/);
  expect(await web("--create-token", "--token-name", "mine")).toMatch(/\nmine: [\da-f-]{36}\n$/);
  expect(await web("--create-read-only-token", "--token-name", "guest")).toMatch(/\nguest: \S+ \(read-only\)\n$/);
  expect(await home.run(["web", "--create-token", "--token-name", "mine"])).toEqual(refusal("already"));
  expect(await web("--revoke-token", "token_1")).toBe("Successfully revoked token.\n");
  expect(await home.run(["web", "--revoke-token", "token_1"])).toEqual(refusal("token_1"));
  expect(await web("--list-tokens")).toMatch(/^mine: created at [\d :-]+\nguest: created at [\d :-]+ \[READ-ONLY\]\n$/);
  expect(await web("--revoke-all-tokens")).toBe("Successfully revoked all auth tokens\n");
  expect(await web("--list-tokens")).toBe("");
});

test.each([
  ["--stop --status", "--status cannot be used with --stop"],
  ["--list-tokens -d", "--daemonize cannot be used with --list-tokens"],
  ["--port 0 --token-name a", "--token-name cannot be used"],
  ["--port 65536", "a port"],
  ["--port 0 --ip example.com", "an IP address"],
  ["--port 0 --cert a.pem", "both a certificate and its key"],
  ["--port 0 -d --cert a.pem --key b.pem", "Cannot read the certificate"],
])("`web %s` is refused", async (flags, message) => {
  await using home = createHome();
  expect(await home.run(["web", ...flags.split(" ")])).toEqual(refusal(message));
});

test.each([
  ['web_client { base_url "/a;b"; }', "base_url"],
  ['web_server_origins "*"', "web_server_origins"],
  ['web_server_hosts "https://example.com"', "web_server_hosts"],
  ['web_server_proxies "proxy"', "web_server_proxies"],
  ["enforce_https_for_localhost true", "without a certificate"],
  ["enforce_https_on_localhost true", "without a certificate"],
])("it does not start with `%s`", async (config, message) => {
  await using home = createHome();
  home.write(".config/girih/config.kdl", config);
  expect(await home.run(["web", "-d", "--port", "0"])).toEqual(refusal(message));
});

test("an address that is not loopback is refused without a certificate, before anything is bound", async () => {
  await using home = createHome();
  // The port is taken, so an attempt to bind it would have failed in other words.
  using taken = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  for (const flags of [[], ["-d"]]) {
    const result = await home.run(["web", "--ip", "0.0.0.0", "--port", `${taken.port}`, ...flags]);
    expect(result).toEqual(refusal("Cannot listen on 0.0.0.0 without a certificate"));
  }
});

test.if(needs("openssl"))("with a certificate it serves HTTPS, even where that is enforced on loopback", async () => {
  await using home = createHome();
  home.write(".config/girih/config.kdl", "enforce_https_on_localhost true");
  const [certificate, other] = [await makeCertificate(home), await makeCertificate(home, "other")];
  const mismatched = ["web", "--port", "0", "--cert", certificate.cert, "--key", other.key];
  expect(await home.run(mismatched)).toEqual(refusal("is not the key of"));

  const web = await startWeb(home, { certificate });
  const login = await web.tryLogin(await web.token(), { Origin: web.url });
  expect(login.headers.get("Set-Cookie")).toContain("; Secure");
  expect(login.headers.get("Strict-Transport-Security")).toBe("max-age=31536000");
  await (await web.connect("work")).waitForPrompt();
  expect((await home.run(["web", "--status"])).stdout).toContain(`Checked: ${web.url}`);
});

test.if(needs("openssl"))("the address and the certificate may come from the config", async () => {
  await using home = createHome();
  const { cert, key } = await makeCertificate(home);
  // Only Linux has further loopback addresses from the start.
  const ip = process.platform === "linux" ? "127.0.0.2" : "127.0.0.1";
  home.write(".config/girih/config.kdl", `web_server_ip "${ip}"\nweb_server_cert "${cert}"\nweb_server_key "${key}"`);
  const { stdout } = await home.run(["web", "-d", "--port", "0"]);
  expect(stdout).toStartWith(`Web Server started on ${ip} port `);

  const response = await fetch(`https://${ip}:${/port (\d+)/.exec(stdout)![1]}/info/version`, {
    headers: { Host: "localhost" },
    tls: { ca: home.read(cert), serverName: "localhost" },
  });
  expect((await response.text()).trim()).toBe(version);
});
