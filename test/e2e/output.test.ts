import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { type AttachedSession, eventually, startSession } from "../support/index.ts";

/** Prints `text` on a cleared screen, and waits until it has been drawn. */
async function print(session: AttachedSession, text: string): Promise<void> {
  session.home.write("text", `\x1b[H\x1b[2J\x1b[3J${text}\x1b[m\r\nprinted\r\n`);
  session.type("cat text\r");
  await session.waitFor("printed");
}

const dump = (session: AttachedSession) => session.action("dump-screen", "--full");

test("combining marks stay with their letters on screen, in dumps and after a resize", async () => {
  await using session = await startSession();
  const text = "n\u0303 น้ำ";
  await print(session, text);
  expect(session.text()).toContain(text);
  session.resize(50, 20);
  await session.action("new-pane");
  await session.action("close-pane");
  await session.waitFor(text);
  expect(await dump(session)).toContain(text);
});

test("wide characters and emoji leave the neighbouring pane in place", async () => {
  await using session = await startSession();
  await session.action("new-pane", "--direction", "right", "--", "sh", "-c", "seq -f right-%g 3; cat");
  await session.action("move-focus", "left");
  await session.waitFor("right-3");
  const { x } = session.screen.find("right-1");
  await print(session, "？!\r\n🧑\u200d🚀!");

  expect(session.screen.find("!").x - session.screen.find("？").x).toBe(2);
  expect([1, 2, 3].map((row) => session.screen.find(`right-${row}`).x)).toEqual([x, x, x]);
  expect(await dump(session)).toContain("🧑\u200d🚀!");
});

test.each([
  ["a region at the top enter", "\x1b[1;6r", true],
  ["a lower region do not enter", "\x1b[2;6r", false],
  ["the alternate screen do not enter", "\x1b[?1049h\x1b[1;6r", false],
])("lines that leave %s history", async (_, setUp, kept) => {
  await using session = await startSession();
  const lines = Array.from({ length: 50 }, (_, index) => `line-${index}.\r\n`).join("");
  await print(session, `${setUp}\x1b[6H${lines}\x1b[r\x1b[?1049l\x1b[8H`);
  expect((await dump(session)).includes("line-0.")).toBe(kept);
});

test("cells that the cursor skips keep the default background", async () => {
  await using session = await startSession();
  await print(session, "\x1b[42m\x1b[7Cok");
  const { x, y } = session.screen.find("ok");
  expect(x - session.screen.find("printed").x).toBe(7);
  expect([-1, 0, 1].map((offset) => session.screen.cell(x + offset, y).background)).toEqual(["default", 2, 2]);
});

test("megabytes of random bytes spoil only their own pane, and a reset repairs it", async () => {
  await using session = await startSession();
  let seed = 1;
  const junk = Uint8Array.from({ length: 5_000_000 }, () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
    return seed >>> 24;
  });
  writeFileSync(`${session.home.path}/junk`, junk);
  session.type("echo untouched-$?\r");
  await session.waitFor("untouched-0");
  const script = String.raw`stty raw -echo; cat junk; printf '\030\033crepaired'; sleep 600`;
  await session.action("new-pane", "--name", "junk", "--cwd", session.home.path, "--", "sh", "-c", script);

  await session.waitFor(/repaired.*untouched-0/s);
  expect(session.screen.modes).toMatchObject({ alternateScreen: true, bracketedPasteMode: true });
});

test("one huge line is trimmed like any other, and can be scrolled and resized", async () => {
  await using session = await startSession({ config: "scroll_buffer_size 500" });
  session.type("head -c 40000000 /dev/zero | tr '\\0' x; echo; echo over-$?\r");
  await session.waitFor("over-0");
  await session.action("scroll-to-top");
  await session.waitForGone("over-0");
  session.resize(60, 20);
  await session.action("scroll-to-bottom");
  await session.waitFor("over-0");
  expect((await dump(session)).length).toBeLessThan(600 * 80);
});

test("a key costs a few bytes of drawing while a hidden tab floods", async () => {
  await using session = await startSession();
  await session.action("new-tab");
  session.type("yes\r");
  await session.waitFor(/y *│?\n│?y/);
  await session.action("go-to-tab", "1");
  await session.waitForPrompt();
  session.type("a");
  await session.waitFor("$ a");

  const before = session.screen.output.length;
  for (let count = 2; count <= 21; count++) {
    session.type("a");
    await session.waitFor(`$ ${"a".repeat(count)}`);
  }
  expect(session.screen.output.length - before).toBeLessThan(20 * 32);
});

test("a program's copy reaches the terminal even while a frame is waiting to be read", async () => {
  await using session = await startSession({ columns: 400, rows: 200, env: { GIRIH_RELAY: "1" } });
  process.kill(session.screen.pid, "SIGSTOP");
  const colours = Array.from({ length: 70_000 }, (_, index) => `\x1b[38;2;${index % 251};1;2mx`).join("");
  session.home.write("colours", `${colours}drawn`);
  await session.action("write-chars", "cat colours\r");
  await eventually(async () => (await dump(session)).includes("drawn"));
  await session.action("write-chars", "printf '\\033]52;c;aGk=\\a'; echo copied-$?\r");
  await eventually(async () => (await dump(session)).includes("copied-0"));

  process.kill(session.screen.pid, "SIGCONT");

  await session.waitFor("copied-0");
  expect(session.screen.output.includes("\x1b]52;c;aGk=")).toBe(true);
});

test("a synchronised frame that is never ended holds only its own pane, and not for good", async () => {
  await using session = await startSession();
  const script = String.raw`echo whole; read go; printf '\033[?2026h\033[2Jhalf-'$?; read never`;
  const pane = (await session.action("new-pane", "--no-focus", "--", "sh", "-c", script)).trim();
  await session.waitFor(/^.*│whole/m);
  await session.action("write-chars", "--pane-id", pane, "\r");
  session.type("echo other-$?\r");
  await session.waitFor("other-0");
  expect(session.text()).toMatch(/│whole|half-0/);
  await session.waitFor("half-0");
});

test("Ctrl c ends a flood, and the pane goes on printing", async () => {
  await using session = await startSession();
  await session.waitForPrompt();
  session.type("yes flood\r");
  await session.waitFor(/(flood *│?\n│?){10}/);

  session.press("Ctrl c");

  await session.waitForPrompt();
  session.type("echo $((6 * 7))\r");
  await session.waitFor("42");
});
