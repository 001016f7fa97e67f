import { expect, test } from "bun:test";
import { copyFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { EXECUTABLE, eventually, needs, type Session, startHeadless, startSession } from "../support/index.ts";

const read = (mux: Session, name: string) => readFileSync(`${mux.home.path}/${name}`, "latin1");
const numbers = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => `${from + index}\r\n`).join("");
const status = async (mux: Session, pane: string) =>
  JSON.parse((await mux.run(["action", "pipe-pane-status", "-j", "-p", pane])).stdout);
const expectShown = (mux: Session, pane: string, text: string) =>
  eventually(async () => expect(await mux.action("dump-screen", "-p", pane)).toContain(text));

/** Opens a pane whose script can wait for a file with `await NAME`. */
async function openScript(mux: Session, script: string, ...flags: string[]) {
  const whole = `await() { until [ -e $1 ]; do sleep 0.01; done; }; ${script}`;
  return (await mux.action("new-pane", ...flags, "--cwd", mux.home.path, "--", "sh", "-c", whole)).trim();
}

test("a file gets every byte of a flood, is private, and is whole when --stop returns", async () => {
  await using mux = await startHeadless({ files: { old: "kept\n" } });
  const pane = await openScript(
    mux,
    "await go; seq 200000; printf '\\377\\033[1mend'; await more; echo later; await never",
  );
  await mux.action("pipe-pane", "-p", pane, "--path", "log");
  expect(await mux.run(["action", "pipe-pane", "-p", pane, "--path", "other"])).toMatchObject({ status: 4 });
  mux.home.write("go", "");
  await expectShown(mux, pane, "end");
  await mux.action("pipe-pane", "-p", pane, "--stop");
  expect(read(mux, "log") === `${numbers(1, 200_000)}\xff\x1b[1mend`).toBe(true);
  expect(statSync(`${mux.home.path}/log`).mode & 0o777).toBe(0o600);

  await mux.action("pipe-pane", "-p", pane, "--toggle", "--path", "old");
  mux.home.write("more", "");
  await expectShown(mux, pane, "later");
  await mux.action("pipe-pane", "-p", pane, "--toggle", "--path", "old");
  expect(read(mux, "old")).toBe("kept\nlater\r\n");
});

test("a command gets the last output of a pane that closes, and then the end of its input", async () => {
  await using mux = await startHeadless();
  const pane = await openScript(mux, "await go; seq 50000", "--close-on-exit");
  await mux.action("pipe-pane", "-p", pane, "--", "sh", "-c", "cat > part && mv part log");
  mux.home.write("go", "");
  await eventually(() => expect(read(mux, "log") === numbers(1, 50_000)).toBe(true));
});

test("a pipe follows its pane to another session", async () => {
  await using mux = await startHeadless();
  await mux.home.run(["attach", "-b", "other"]);
  const pane = await openScript(mux, "await go; echo moved", "--close-on-exit");
  await mux.action("pipe-pane", "-p", pane, "--", "sh", "-c", "cat > part && mv part log");
  await mux.action("move-pane-to-session", "-p", pane, "other");
  process.kill(await mux.serverPid(), "SIGKILL");
  await eventually(() => mux.action("list-panes"));
  mux.home.write("go", "");
  await eventually(() => expect(read(mux, "log")).toBe("moved\r\n"));
});

test("what cannot be opened or run is refused, and says why", async () => {
  await using mux = await startHeadless({ files: { full: "x" } });
  const refusal = async (...args: string[]) => {
    const { status, stderr } = await mux.run(["action", "pipe-pane", ...args]);
    return status === 0 ? "" : stderr;
  };
  expect(await refusal("--stop")).toContain("is not piped");
  expect(await refusal("--path", "no/where")).toContain("no such file or directory");
  expect(await refusal("--", "no-such-reader")).toContain("Command not found: no-such-reader");
  expect(await refusal("--path", "full", "--format", "asciicast")).toContain("a recording needs a new file");
  expect(read(mux, "full")).toBe("x");
});

test.if(existsSync("/dev/full"))("a full disk and a reader that dies are reported, and the pane goes on", async () => {
  await using mux = await startSession({ columns: 160 });
  await mux.action("pipe-pane", "--path", "/dev/full");
  mux.type("x");
  await mux.waitFor("The pipe has stopped. Cannot write to /dev/full: no space left on device.");
  expect(await mux.run(["action", "pipe-pane-status"])).toMatchObject({ status: 1 });
  expect(await mux.run(["action", "pipe-pane", "--stop"])).toMatchObject({ status: 1 });
  await mux.action("pipe-pane", "--", "sh", "-c", "head -c 1; echo tired >&2; exit 3");
  mux.type("x");
  await mux.waitFor("sh exited with status 3: tired");
  mux.type("; echo $((6*7))\r");
  await mux.waitFor(/^42/m);
});

test("a slow reader is reported, holds up only its own pane, and misses nothing across an upgrade", async () => {
  await using mux = await startSession({ columns: 160 });
  const pane = await openScript(mux, "await go; seq 1500000; echo end; await never", "--no-focus");
  await mux.action("pipe-pane", "-p", pane, "--", "sh", "-c", "until [ -e read ]; do sleep 0.01; done; cat > log");
  mux.home.write("go", "");
  await mux.waitFor("sh is not keeping up");
  mux.type("echo $((6*7))\r");
  await mux.waitFor(/^42/m);
  const program = `${mux.home.mkdir("new")}/girih`;
  copyFileSync(EXECUTABLE, program);
  expect(await mux.home.run(["upgrade-session", "test"], { program })).toMatchObject({ status: 0 });
  expect(await mux.action("dump-screen", "-p", pane)).not.toContain("end");
  mux.home.write("read", "");
  await expectShown(mux, pane, "end");
  await mux.action("pipe-pane", "-p", pane, "--stop");
  expect(read(mux, "log") === `${numbers(1, 1_500_000)}end\r\n`).toBe(true);
});

async function record(mux: Session) {
  const script =
    "echo before; await go; printf '\\347'; sleep 0.05; printf '\\225\\214\\n'; await more; echo after; await never";
  const pane = await openScript(mux, script);
  await expectShown(mux, pane, "before");
  await mux.action("pipe-pane", "-p", pane, "--format", "asciicast", "--path", "demo.cast");
  mux.home.write("go", "");
  await expectShown(mux, pane, "界");
  process.kill(await mux.serverPid(), "SIGKILL");
  await eventually(async () => expect((await status(mux, pane)).problem).toContain("The server crashed"));
  await mux.action("toggle-fullscreen", "-p", pane);
  mux.home.write("more", "");
  await expectShown(mux, pane, "after");
  await mux.action("pipe-pane", "-p", pane, "--stop");
  return `${mux.home.path}/demo.cast`;
}

test("a recording starts from the screen, has resizes and whole characters, and goes on after a crash", async () => {
  await using mux = await startHeadless();
  const lines = readFileSync(await record(mux), "utf8")
    .trimEnd()
    .split("\n");
  const [header, ...events] = lines.map((line) => JSON.parse(line));
  expect(header).toMatchObject({ version: 2, width: expect.any(Number), height: expect.any(Number) });
  const dataOf = (wanted: string) => events.flatMap(([, code, data]) => (code === wanted ? data : [])).join("");
  expect(dataOf("o")).toMatch(/before.*\x1b\[2;1H界\r\nafter\r\n$/s);
  expect(dataOf("r")).toMatch(/^\d+x\d+$/);
  const times = events.map(([time]) => time);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test.if(needs("asciinema"))("asciinema reads a recording", async () => {
  await using mux = await startHeadless();
  const path = await record(mux);
  const player = (await mux.action("new-pane", "--", "asciinema", "play", "-s", "100", path)).trim();
  await expectShown(mux, player, "before\n界\nafter");
});

test("a pipe goes with its pane to another session, and outlives a crash there", async () => {
  await using mux = await startHeadless();
  await mux.home.run(["attach", "-b", "other"]);
  const inOther = (...args: string[]) => mux.home.run(["--session", "other", "action", ...args]);
  const pane = await openScript(mux, "await go; echo moved; await never");
  await mux.action("pipe-pane", "-p", pane, "--path", "log");
  await mux.action("move-pane-to-session", "other", "-p", pane);
  process.kill(await mux.serverPid(), "SIGKILL");
  await eventually(async () => expect((await inOther("pipe-pane-status", "-p", "1")).stdout).toContain("crashed"));
  mux.home.write("go", "");
  await eventually(() => expect(read(mux, "log")).toBe("moved\r\n"));
  expect(await inOther("pipe-pane", "-p", "1", "--stop")).toMatchObject({ status: 0 });
});

test("with --direction in, all that the command prints is typed into the pane", async () => {
  await using mux = await startHeadless();
  const pane = await openScript(mux, "stty raw -echo; echo ready; head -c 3000000 | wc -c; await never");
  await expectShown(mux, pane, "ready");
  await mux.action("pipe-pane", "-p", pane, "--direction", "in", "--", "head", "-c", "3000000", "/dev/zero");
  await expectShown(mux, pane, "3000000");
  await eventually(async () => expect(await status(mux, pane)).toMatchObject({ state: "stopped", problem: null }));
});
