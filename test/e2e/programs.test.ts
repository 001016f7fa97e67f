import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import {
  createHome,
  EXECUTABLE,
  eventually,
  needs,
  type Session,
  startHeadless,
  startSession,
} from "../support/index.ts";

const isRunning = (session: Session, program: string) =>
  session.home.processes().some(({ command }) => command === program);

test.if(needs("bash"))("bash edits lines, and stops, resumes and interrupts jobs", async () => {
  await using session = await startSession({ env: { SHELL: "bash" } });
  session.type("leep 600");
  session.press("Home", "s", "Enter");
  await eventually(() => isRunning(session, "sleep 600"));
  session.press("Ctrl z");
  await session.waitFor(/Stopped +sleep 600/);
  session.type("bg; kill -INT %1; wait %1; echo status-$?\r");
  await session.waitFor("status-130");

  session.type("cat\r");
  await eventually(() => isRunning(session, "cat"));
  session.press("Ctrl c");
  await eventually(() => !isRunning(session, "cat"));
});

test("a program is told when its window changes size", async () => {
  await using session = await startSession();
  session.home.write("watch", `trap 'echo "now $(stty size)."' WINCH; echo armed-$?; while :; do sleep 0.02; done`);
  session.type("sh watch\r");
  await session.waitFor("armed-0");
  session.resize(100, 30);
  await session.waitFor(/now 2\d (98|100)\./);
});

test.each([
  [["sh", "-c", "exit 3"], 3],
  [["sh", "-c", "kill -TERM $$"], 143],
  [["sh", "-c", "kill -PIPE $$"], 141],
  [["sh", "-c", "sleep 600 & exit 4"], 4],
  [["no-such-program"], 127],
])("the pane of %j reports status %d", async (command, status) => {
  await using session = await startHeadless();
  await session.run(["run", "--", ...command]);
  await eventually(async () => expect((await session.panes()).find((pane) => pane.exited)?.exit_status).toBe(status));
});

test("a pane's program has no signal ignored or blocked, and no descriptor but its terminal", async () => {
  await using session = await startSession();
  await session.run(["run", "--", "sleep", "600"]);
  const { pid } = await eventually(
    () => session.home.processes().find(({ command }) => command === "sleep 600") ?? null,
  );

  // While it starts, it opens its libraries and its locale.
  await eventually(() => expect(readdirSync(`/proc/${pid}/fd`).sort()).toEqual(["0", "1", "2"]));
  const masks = session.home.read(`/proc/${pid}/status`).match(/(?<=Sig(Blk|Ign):\s)\w+/g)!;
  // The C library keeps two real-time signals to itself, so only the standard ones count.
  expect(masks.map((mask) => BigInt(`0x${mask}`) & 0x7fffffffn)).toEqual([0n, 0n]);
});

test("a program that has closed its terminal can open it again to ask a question", async () => {
  await using session = await startSession();
  const script =
    "until [ -e go ]; do sleep 0.02; done; echo question >/dev/tty; read word </dev/tty; echo got-$word >/dev/tty";
  await session.run(["run", "--name", "asker", "--", "sh", "-c", `exec </dev/null >closed 2>&1; ${script}`]);
  await eventually(() => session.home.read("closed") === "");
  await session.panes();
  session.home.write("go", "");

  await session.waitFor("question");
  session.type("answer\r");
  await session.waitFor("got-answer");
});

test("the server keeps none of its caller's descriptors", async () => {
  await using home = createHome();
  const script = '"$0" attach -b test 7>held 3<held; echo done';
  expect((await home.run(["-c", script, EXECUTABLE], { program: "/bin/sh" })).stdout).toBe("done\n");

  const folders = home.processes().map(({ pid }) => `/proc/${pid}/fd`);
  const { stdout } = await home.run(["-l", ...folders], { program: "ls" });
  expect(stdout).toContain("test.lock");
  expect(stdout).not.toContain("held");
});

test.if(needs("vim"))("vim edits a file, and leaves the shell's screen as it was", async () => {
  await using session = await startSession({ files: { notes: "first\nsecond\n" } });
  session.type("vim -u NONE -N notes\r");
  await session.waitFor(/first.*second.*~/s);
  session.press("Down", "A");
  session.type(" größer 世界");
  await session.waitFor(/second größer 世界.*INSERT/s);
  session.press("Esc");
  await session.waitForGone("INSERT");
  session.type(":wq\r");
  await session.waitFor("$ vim -u NONE -N notes");
  expect(session.home.read("notes")).toBe("first\nsecond größer 世界\n");
});

test.if(needs("less"))("halving the window while less is open loses no line", async () => {
  await using session = await startSession({ rows: 30 });
  session.type("seq 80; seq -f page-%g 500 | less\r");
  await session.waitFor("page-20");
  session.resize(80, 15);
  await session.waitForGone("page-20");
  session.press("G");
  await session.waitFor(/page-500.*END/s);
  session.press("q");
  await session.waitForPrompt();

  const rows = (await session.action("dump-screen", "--full")).trimEnd().split("\n");
  expect(rows.slice(1)).toEqual([...Array.from({ length: 80 }, (_, index) => `${index + 1}`), "$"]);
});

test.if(needs("htop"))("htop draws its meters and takes function keys and clicks", async () => {
  await using session = await startSession({ columns: 120, rows: 40 });
  session.type("htop -p $$\r");
  await session.waitFor(/Mem.*PID USER.*F10Quit/s);
  session.press("F3");
  await session.waitFor("Search:");
  session.press("Enter");
  await session.waitFor("F10Quit");
  session.screen.click(session.screen.find("Quit"));
  await session.waitFor("$ htop -p $$");
});

test.if(needs("tmux"))("tmux runs in a pane, and gets its prefix key in locked mode", async () => {
  await using session = await startSession();
  session.type('tmux -S "$HOME/tmux" -f /dev/null new -s inner sh\r');
  await session.waitFor("[inner]");
  session.press("Ctrl g", "Ctrl b", "%");
  await session.waitFor(/\$ +│[$#]/);
  session.press("Ctrl b", "d");
  await session.waitFor("[detached (from session inner)]");
});
