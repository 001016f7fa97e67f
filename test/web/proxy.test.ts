import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createHome, eventually, type Home, needs, PROJECT_ROOT } from "../support/index.ts";
import { freePort, makeCertificate, startWeb, Web } from "../support/web.ts";

const MANUAL = readFileSync(`${PROJECT_ROOT}/docs/web-server.md`, "utf8").split("## Behind a reverse proxy")[1]!;

function example(language: string): string {
  return new RegExp(`\`\`\`${language}\n([^\`]*)`).exec(MANUAL)![1]!;
}

/** Runs the manual's example, with this in place of its `proxy_pass` address. */
async function startNginx(home: Home, upstream: string): Promise<Web> {
  const [port, { cert, key }] = [freePort(), await makeCertificate(home)];
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${home.path}/${use};`,
  );
  const config = `daemon off; master_process off; pid ${home.path}/nginx.pid; events {}
    http { access_log off; ${folders.join(" ")}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate ${cert}; ssl_certificate_key ${key};
        ${example("nginx").replace("http://127.0.0.1:8082", upstream)} } }`;
  home.open(["-e", "stderr", "-p", home.path, "-c", home.write("nginx.conf", config)], { program: "nginx" });
  const web = new Web(home, `https://127.0.0.1:${port}/girih`, home.read(cert));
  await eventually(() => web.fetch("/"));
  return web;
}

describe.if(needs("nginx", "openssl"))("behind nginx, set up as the manual says", () => {
  test.each([
    ["kept", ""],
    ["stripped", "/"],
  ])("with the prefix %s", async (_, ending) => {
    await using home = createHome();
    home.write(".config/girih/config.kdl", example("kdl"));
    const web = await startNginx(home, (await startWeb(home)).url + ending);

    const script = /src="\/girih([^"]+)"/.exec(await (await web.fetch("/work")).text())![1]!;
    expect((await web.fetch(script)).headers.get("Content-Type")).toStartWith("text/javascript");

    const token = await web.token();
    const login = (Host: string, Origin: string) =>
      web.fetch("/command/login", {
        method: "POST",
        headers: { Host, Origin, "Content-Type": "application/json" },
        body: JSON.stringify({ auth_token: token }),
        tls: { rejectUnauthorized: false },
      });
    expect((await login("example.com", "https://example.com")).headers.get("Set-Cookie")).toEndWith(
      "Path=/girih; Secure",
    );
    expect((await login("example.com", "http://example.com")).status).toBe(403);
    expect((await login("other.test", "https://other.test")).status).toBe(403);

    // A session may have the prefix's name.
    const client = await web.connect("girih");
    await client.waitForPrompt();
    client.type("echo in-$ZELLIJ_SESSION_NAME\r");
    await client.waitFor("in-girih");
  });
});
