import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { memoryFileMegabytes } from "../../bench/support/memory.ts";
import { connect } from "../server/peer.ts";
import { eventually, needs, type Session, startHeadless, startSession } from "../support/index.ts";

const MEGABYTE = 1024;

const counter = (pid: number, file: string, name: string) =>
  Number(readFileSync(`/proc/${pid}/${file}`, "utf8").match(new RegExp(`^${name}:\\s*(\\d+)`, "m"))![1]);
const memory = (pid: number) => counter(pid, "status", "RssAnon") + memoryFileMegabytes([pid]) * MEGABYTE;
const descriptors = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;
const children = (pid: number) => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");

/** Waits for a stretch in which the server's loop neither runs nor writes. One that polls or spins never has one. */
function expectRest(pid: number): Promise<void> {
  const activity = () => [readFileSync(`/proc/${pid}/schedstat`, "utf8"), counter(pid, "io", "syscw")];
  return eventually(async () => {
    const before = activity();
    await Bun.sleep(400);
    expect(activity()).toEqual(before);
  });
}

/** A server starts to watch its config a moment after it has started, and keeps a descriptor for that. */
function expectWatching(pid: number): Promise<boolean> {
  const folder = `/proc/${pid}/fd`;
  return eventually(() => readdirSync(folder).some((fd) => readlinkSync(`${folder}/${fd}`).includes("inotify")));
}

async function runToEnd(session: Session, command: string, mark: string): Promise<void> {
  await session.action("write-chars", `${command}; echo ${mark}-$?\r`);
  await eventually(async () => (await session.action("dump-screen")).includes(`${mark}-0`));
}

describe.if(process.platform === "linux")("a server", () => {
  test("keeps no process, descriptor or memory for panes that have closed", async () => {
    await using session = await startHeadless();
    using peer = await connect(session);
    const pid = await session.serverPid();
    const churn = async (count: number) => {
      for (let pane = 0; pane < count; pane++) {
        expect((await peer.request("new-pane")).error).toBeUndefined();
        await peer.request("close-pane");
      }
    };
    // The server has a descriptor for the peer only once it has accepted it.
    await peer.request("list-panes");
    await expectWatching(pid);
    const open = descriptors(pid);
    await churn(50);
    const before = memory(pid);
    await churn(200);

    // The first shell.
    await eventually(() => children(pid).length === 1 && descriptors(pid) <= open);
    await eventually(() => expect(memory(pid) - before).toBeLessThan(25 * MEGABYTE));
  });

  test("levels off after a million lines and a hundred clients", async () => {
    await using session = await startHeadless();
    const pid = await session.serverPid();
    await runToEnd(session, "seq 300000", "warm");
    await expectWatching(pid);
    const [before, open] = [memory(pid), descriptors(pid)];

    await runToEnd(session, "seq 1000000", "over");
    for (let client = 0; client < 100; client++) {
      using peer = await connect(session);
      peer.send({ type: "attach", protocol: 1, window: { columns: 120, rows: 50 }, env: {} });
      await peer.next("attached");
    }

    await eventually(() => descriptors(pid) <= open);
    await eventually(() => expect(memory(pid) - before).toBeLessThan(25 * MEGABYTE));
  });

  test("sleeps while fifteen panes are quiet", async () => {
    await using session = await startSession({ columns: 200, rows: 60 });
    using peer = await connect(session);
    for (let pane = 1; pane < 15; pane++) await peer.request("new-pane");
    await expectRest(await session.serverPid());
  });

  test("sleeps when input is sent to a program that has closed its terminal", async () => {
    await using session = await startSession();
    session.type("stty raw; exec sleep 600 <&- >&- 2>&-\r");
    await eventually(() => session.home.processes().some(({ command }) => command === "sleep 600"));
    await session.action("write-chars", "x".repeat(120_000));
    await expectRest(await session.serverPid());
  });

  test("serves others while one client is not reading, and catches it up when it returns", async () => {
    await using session = await startSession({ columns: 200, rows: 60 });
    const stalled = await session.attach({ columns: 200, rows: 60, env: { GIRIH_RELAY: "1" } });
    await stalled.waitForPrompt();
    process.kill(stalled.pid, "SIGSTOP");

    session.type("head -c 30000000 /dev/urandom | base64 -w 190; echo over-$?\r");
    await session.waitFor("over-0");
    expect(JSON.parse((await session.home.run(["ls", "--json"])).stdout)[0].clients).toBe(2);

    process.kill(stalled.pid, "SIGCONT");
    await stalled.waitFor((screen) => screen.lines().slice(2, -2).join() === session.lines().slice(2, -2).join());
    expect(stalled.output.length).toBeLessThan(500_000);
  });

  test.if(needs("prlimit"))("that is out of descriptors refuses a new pane, and lives", async () => {
    await using session = await startSession({ columns: 200, rows: 60 });
    await session.action("new-pane");
    const pid = await session.serverPid();
    await session.home.run([`--pid=${pid}`, `--nofile=${descriptors(pid) + 7}`], { program: "prlimit" });

    const refusal = await eventually(async () => {
      const result = await session.run(["action", "new-pane"]);
      return result.status !== 0 && result;
    });

    expect(refusal.stderr).toMatch(/too many open files/i);
    expect(refusal.stderr).not.toMatch(/internal|default_shell/i);
    await session.action("close-pane");
    session.type("echo alive-$?\r");
    await session.waitFor("alive-0");
  });
});
