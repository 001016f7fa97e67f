/**
 * Measures what watchers cost the person who types: the time from a key to its echo in one pane while another
 * floods, first with no watchers, then with read-only ones through `girih web`, one of which never reads.
 *
 *   bun bench/watchers.ts [--executable dist/girih] [--watchers 50] [--sizes 1] [--seconds 30]
 *
 * Each half takes `seconds`. With `sizes` above 1, the watchers' windows have that many different widths.
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { SessionInfo } from "../src/protocol/info.ts";
import { totalMegabytes } from "./support/memory.ts";
import { PtyProgram } from "./support/pty-program.ts";
import { Sandbox } from "./support/sandbox.ts";
import { percentile } from "./support/statistics.ts";
import type { Traffic, WatcherOptions } from "./web-watchers.ts";

const SESSION = "bench";
const WINDOW = { columns: 200, rows: 50 };
/** These keys alternate. Erasing a key and typing the same one within a frame would not change the screen. */
const KEYS = ["λ", "μ"];
const ERASE = "\x7f";
const WARM_UP_SECONDS = 3;
const MEMORY_SAMPLES = 10;
/** The pause between keys is this long on average, and random, so that they do not fall in step with the frames. */
const PAUSE_MS = 10;
const FLOOD_LINES = 50_000;

const LAYOUT = `layout {
  pane size=1 borderless=true { plugin location="tab-bar"; }
  pane split_direction="vertical" {
    pane command="cat" focus=true
    pane command="sh" { args "-c" "while cat flood.txt; do :; done"; }
  }
  pane size=1 borderless=true { plugin location="status-bar"; }
}`;

/** Lines like a build's log, no two alike, so that every frame differs from the last all over. */
function floodText(): string {
  const line = (_: unknown, index: number): string =>
    `\x1b[3${1 + (index % 6)}mflood\x1b[m ${Bun.SHA256.hash(`${index}`, "hex").slice(index % 24)}\n`;
  return Array.from({ length: FLOOD_LINES }, line).join("");
}

async function timeEchoes(typist: PtyProgram, seconds: number): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
    for (const key of KEYS) {
      times.push(await typist.timeEcho(key));
      typist.type(ERASE);
      await Bun.sleep(PAUSE_MS * (0.5 + Math.random()));
    }
  }
  return times;
}

/** Prints the echo times and how the servers' memory went, and returns the 99th percentile. */
async function measure(
  title: string,
  typist: PtyProgram,
  pids: Record<string, number>,
  seconds: number,
): Promise<number> {
  const times: number[] = [];
  const memory = Object.entries(pids).map(([name, pid]) => ({ name, pid, samples: [] as string[] }));
  for (let sample = 0; sample < MEMORY_SAMPLES; sample++) {
    times.push(...(await timeEchoes(typist, seconds / MEMORY_SAMPLES)));
    for (const { pid, samples } of memory) samples.push(totalMegabytes([pid]).toFixed(1));
  }
  const figures = [50, 90, 99].map((percent) => `p${percent} ${percentile(times, percent).toFixed(2)}`);
  console.log(`${title}\n  echo, ms: ${figures.join(", ")} (${times.length} keys)`);
  for (const { name, samples } of memory) console.log(`  ${name}, MB: ${samples.join(" ")}`);
  return percentile(times, 99);
}

async function startWebServer(sandbox: Sandbox): Promise<{ server: Bun.Subprocess; url: string }> {
  const server = Bun.spawn([sandbox.executable, "web", "--port", "0"], { ...sandbox.spawnOptions, stdout: "pipe" });
  const { value } = await server.stdout.getReader().read();
  const port = /port (\d+)/.exec(new TextDecoder().decode(value))?.[1];
  if (port === undefined) throw new Error("The web server did not say which port it has.");
  return { server, url: `http://127.0.0.1:${port}` };
}

function startWatchers(options: WatcherOptions): AsyncDisposable & { traffic(): Promise<Traffic> } {
  let answer = Promise.withResolvers<Traffic>();
  const child = Bun.spawn([process.execPath, join(import.meta.dir, "web-watchers.ts")], {
    ipc: (traffic: Traffic) => answer.resolve(traffic),
    onExit: () => answer.reject(new Error("The watchers' process has ended.")),
  });
  return {
    traffic(): Promise<Traffic> {
      answer = Promise.withResolvers();
      child.send(options);
      return answer.promise;
    },
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}

const { values: flags } = parseArgs({
  options: {
    executable: { type: "string", default: join(import.meta.dir, "../dist/girih") },
    watchers: { type: "string", default: "50" },
    sizes: { type: "string", default: "1" },
    seconds: { type: "string", default: "30" },
  },
});
const [count, sizes, seconds] = [Number(flags.watchers), Number(flags.sizes), Number(flags.seconds)];

await using sandbox = new Sandbox(flags.executable);
sandbox.write("flood.txt", floodText());
const start = ["-c", sandbox.write("config.kdl", 'web_sharing "on"'), "-n", sandbox.write("layout.kdl", LAYOUT)];
await using typist = new PtyProgram([sandbox.executable, ...start, "-s", SESSION], sandbox.spawnOptions, WINDOW);
await typist.waitFor("flood");
const web = await startWebServer(sandbox);
await using webServer = web.server;
const [session] = JSON.parse(sandbox.run("list-sessions", "--json")) as SessionInfo[];
const pids = { "session's server": session!.server_pid!, "web server": webServer.pid };

await timeEchoes(typist, WARM_UP_SECONDS);
const alone = await measure("No watchers", typist, pids, seconds);

const token = /[\da-f-]{36}/.exec(sandbox.run("web", "--create-read-only-token"))![0];
await using watchers = startWatchers({ url: web.url, token, session: SESSION, count, sizes, ...WINDOW });
await watchers.traffic();
await timeEchoes(typist, WARM_UP_SECONDS);
await watchers.traffic();
const watched = await measure(`${count} watchers, one never reading`, typist, pids, seconds);
const { messages, bytes, open } = await watchers.traffic();
const rate = `${(messages / seconds).toFixed(1)} messages and ${(bytes / 1024 / seconds).toFixed(0)} KB a second`;
console.log(`  each watcher: ${rate}; ${open} still connected`);
console.log(`Echo p99 with watchers is ${(watched / alone).toFixed(2)} times what it is with none.`);
