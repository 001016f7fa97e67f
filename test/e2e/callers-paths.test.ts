import { expect, test } from "bun:test";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createHome, EXECUTABLE, type Home, startSession } from "../support/index.ts";
import { needs } from "../support/needs.ts";

const LAYOUT = `'layout { tab name="piped"; }'`;

/** Runs a line of bash in which `girih` acts on the session `test`. */
function bash(home: Home, line: string) {
  return home.run(["-c", `girih() { "$0" -s test "$@"; }; ${line}`, EXECUTABLE], { program: "bash" });
}

async function withText(config = "") {
  const mux = await startSession({ config });
  mux.type("clear; echo some$((1+1))text\r");
  await mux.waitFor("some2text");
  return mux;
}

test.if(needs("bash")).each([
  ["standard output", "girih action dump-screen --path /dev/stdout"],
  [
    "standard output that is appended to",
    "echo kept > f; girih action dump-screen --path /dev/stdout >> f; grep -q kept f && cat f",
  ],
  ["a process substitution", "girih action dump-screen --path >(cat) | cat"],
  ["a descriptor", "girih action dump-screen --path /dev/fd/12 12> f; cat f"],
  ["a FIFO whose reader comes later", "mkfifo f; girih action dump-screen --path f & cat f"],
])("dump-screen --path writes to the caller's %s", async (_, line) => {
  await using mux = await withText();
  expect(await bash(mux.home, line)).toMatchObject({ status: 0, stdout: expect.stringContaining("some2text") });
});

test.if(needs("bash"))(
  "its file has the caller's umask, a failure is told, and a refused dump leaves the file",
  async () => {
    await using mux = await withText();
    await bash(mux.home, "umask 077; girih action dump-screen --path f");
    expect(statSync(join(mux.home.path, "f")).mode & 0o777).toBe(0o600);
    const missing = await mux.run(["action", "dump-screen", "--path", "no/folder"]);
    expect([missing.status, missing.stderr]).toEqual([1, expect.stringContaining("Cannot write no/folder")]);
    expect((await mux.run(["action", "dump-screen", "--path", "f", "--pane-id", "99"])).status).toBe(3);
    expect(mux.home.read("f")).toContain("some2text");
  },
);

test("a key's path cannot name a descriptor, even through a link", async () => {
  await using mux = await withText('keybinds { normal { bind "Alt d" { DumpScreen "link"; }; }; }');
  symlinkSync(
    process.platform === "linux" ? `/proc/${await mux.serverPid()}/fd/2` : "/dev/fd/2",
    join(mux.home.path, "link"),
  );
  mux.press("Alt d");
  await mux.waitFor("names a descriptor");
});

test
  .if(needs("bash"))
  .each([
    `girih action new-tab --layout <(echo ${LAYOUT})`,
    `echo ${LAYOUT} | girih action new-tab -l /dev/stdin`,
    `girih action override-layout <(echo ${LAYOUT})`,
    `girih --layout <(echo ${LAYOUT})`,
    `mkfifo f; echo ${LAYOUT} > f & girih action new-tab --layout ./f`,
  ])("a layout is read by the caller in: %s", async (line) => {
  await using mux = await startSession();
  expect(await bash(mux.home, line)).toMatchObject({ status: 0, stderr: "" });
  expect(await mux.action("query-tab-names")).toContain("piped");
});

test.if(needs("bash"))("a session starts from a layout and a config that come through pipes", async () => {
  await using home = createHome();
  const config = `'env { FROM "the pipe"; }'`;
  const started = await bash(home, `girih --config <(echo ${config}) --layout <(echo ${LAYOUT}) attach -b test`);
  expect(started).toMatchObject({ status: 0, stderr: "" });
  expect((await bash(home, "girih action query-tab-names")).stdout).toBe("piped\n");
  await bash(home, "girih run --block-until-exit -- sh -c 'echo $FROM > seen'");
  expect(readFileSync(join(home.path, "seen"), "utf8")).toBe("the pipe\n");
});
