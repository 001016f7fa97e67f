import { expect, test } from "bun:test";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { PasteBuffers } from "../../src/server/paste-buffers.ts";
import { Arena } from "../../src/server/recovery/arena.ts";
import { EXECUTABLE, eventually, type Session, startHeadless, startSession } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

// Looking like a client that came by ssh keeps the tests away from the real clipboard.
const env = { SSH_TTY: "/dev/pts/0" };
const names = async (mux: Session) => JSON.parse(await mux.action("list-buffers", "-j")).map(({ name }) => name);
const shown = async (mux: Session, ...args: string[]) => (await mux.run(["action", "show-buffer", ...args])).stdout;

test("a selection and a program's copy are kept, and the prefix and ] pastes the last", async () => {
  await using mux = await startSession({ env, files: { text: "cedar juniper\n" } });
  mux.press("Ctrl b", "]");
  await mux.waitFor("Nothing has been copied yet.");
  mux.type(`PS1='ready$ '; clear; cat text; printf '\\033]52;c;${btoa("larch")}\\a'\r`);
  await mux.waitFor(/^ready\$$/m);
  mux.screen.drag({ x: 0, y: 1 }, { x: 4, y: 1 });
  await eventually(async () => expect(await names(mux)).toEqual(["buffer1", "buffer0"]));
  expect(await shown(mux, "-b", "buffer0")).toBe("larch");
  mux.press("Ctrl b", "]");
  await mux.waitFor("ready$ cedar");
});

test("scripts set, extend, rename, paste and delete buffers, from any session", async () => {
  await using mux = await startHeadless();
  await mux.home.run(["attach", "-b", "other"]);
  await mux.home.run(["--session", "other", "action", "set-buffer", "one\r\n界\n"]);
  await mux.action("set-buffer", "-b", "note", "a");
  await mux.action("set-buffer", "-b", "note", "-a", "b");
  expect(await shown(mux)).toBe("one\r\n界\n");
  expect(await shown(mux, "-b", "note")).toBe("ab");
  await mux.action("rename-buffer", "-b", "note", "kept");
  expect(await mux.action("list-buffers")).toMatch(/^NAME +BYTES +TEXT\nkept +2 +ab\nbuffer0 +9 +one\\r\\n界\\n/);

  const script = "stty raw -echo; printf '\\033[?2004hready'; head -c 20 > got";
  const pane = (await mux.action("new-pane", "--cwd", mux.home.path, "--", "sh", "-c", script)).trim();
  await eventually(async () => expect(await mux.action("dump-screen", "-p", pane)).toContain("ready"));
  await mux.action("paste-buffer", "-p", pane, "-d");
  await eventually(() => expect(readFileSync(`${mux.home.path}/got`, "utf8")).toBe("\x1b[200~one\r界\r\x1b[201~"));
  await mux.action("delete-buffer", "-b", "kept");
  expect(await names(mux)).toEqual([]);
  expect(await mux.run(["action", "show-buffer", "-b", "kept"])).toMatchObject({ status: 3 });
  expect(await mux.run(["action", "set-buffer", "-b", "a\x1b", "x"])).toMatchObject({ status: 2 });
});

test("buffers outlive a crash and an upgrade, and are in no file", async () => {
  await using mux = await startHeadless();
  for (const text of ["dropped", "tamarack-secret", "last"]) await mux.action("set-buffer", text);
  await mux.action("delete-buffer", "-b", "buffer0");
  const before = await mux.action("list-buffers", "-j");
  process.kill(await mux.serverPid(), "SIGKILL");
  await eventually(async () => expect(await mux.action("list-buffers", "-j")).toBe(before));
  const program = `${mux.home.mkdir("new")}/girih`;
  copyFileSync(EXECUTABLE, program);
  expect(await mux.home.run(["upgrade-session", "test"], { program })).toMatchObject({ status: 0 });
  rmSync(program);
  expect(await mux.action("list-buffers", "-j")).toBe(before);
  expect((await mux.action("set-buffer", "next")).trim()).toBe("buffer3");
  await mux.action("save-session");
  const files = readdirSync(mux.home.path, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`).includes("tamarack"))).toEqual(
    [],
  );
});

test("the picker searches inside buffers and pastes, and shows a watcher none of them", async () => {
  await using mux = await startSession({ env });
  for (const text of [`echo ${"x".repeat(300)} >/dev/null; echo Needle$((1+1))`, "hay", "straw"])
    await mux.action("set-buffer", text);
  const watcher = mux.home.open(["watch", "test"]);
  mux.press("Ctrl b", "=");
  await mux.waitFor(/straw.*\n.*hay/);
  await watcher.waitFor("A watcher cannot use the paste buffers.");
  expect(watcher.output).not.toContain("straw");
  mux.press("Ctrl x");
  await mux.waitForGone("straw");
  mux.type("needle");
  await mux.waitForGone("hay");
  mux.type("\r\r");
  await mux.waitFor(/^Needle2/m);
  expect(await names(mux)).toEqual(["buffer1", "buffer0"]);
});

test("a web visitor in the same tab is shown none of the owner's buffers, and cannot paste them", async () => {
  await using mux = await startSession({ env, config: 'web_sharing "on"' });
  await mux.action("set-buffer", "tamarack");
  const web = await startWeb(mux.home);
  const visitor = mux.home.open(["attach", `${web.url}/test`, "--token", await web.token()]);
  await visitor.waitForPrompt();
  visitor.press("Ctrl b", "]");
  await visitor.waitFor("Nothing has been copied yet.");
  mux.press("Ctrl b", "=");
  await mux.waitFor("tamarack");
  await visitor.waitFor(/Paste:.*Nothing has been copied yet/s);
  expect(visitor.output).not.toContain("tamarack");
});

test("the picker pastes into no other pane when its own has closed", async () => {
  await using mux = await startSession({ env });
  await mux.action("set-buffer", "rowan");
  await mux.action("new-pane");
  mux.press("Ctrl b", "=");
  await mux.waitFor("Paste:");
  await mux.action("close-pane", "-p", "1");
  mux.press("Enter");
  await mux.waitFor("has gone.");
  mux.press("Esc");
  await mux.waitForGone("Paste:");
  expect(await mux.action("dump-screen", "-p", "0")).not.toContain("rowan");
});

function newBuffers() {
  const loop = { timer: () => ({ setIn() {} }) };
  return new PasteBuffers(new Arena(loop, { grew() {}, warn() {} }));
}

test("the oldest automatic buffers make room, and named ones are never dropped", () => {
  const access = newBuffers().accessFor("a", undefined);
  access.set("kept", "x");
  for (let count = 0; count < 205; count++) access.set(undefined, `${count}`);
  expect(
    access
      .list()
      .map(({ name }) => name)
      .slice(-2),
  ).toEqual(["buffer5", "kept"]);
  const large = "y".repeat(4 << 20);
  expect(() => access.set(undefined, `${large}y`)).toThrow("at most 4 MiB");
  for (let count = 0; count < 7; count++) access.set(`large${count}`, large);
  expect(() => access.set("more", large)).toThrow("taken all the room");
  access.set(undefined, large.slice(1));
  expect(access.list()).toHaveLength(9);
  expect(access.list().at(-1)!.read()).toBe("x");
});

test("a web client has only what web clients of its session have copied", () => {
  const buffers = newBuffers();
  const visitor = buffers.accessFor("a", { isWeb: true });
  buffers.accessFor("a", {}).set("own", "private");
  buffers.accessFor("b", { isWeb: true }).set(undefined, "elsewhere");
  visitor.set(undefined, "theirs");
  expect(visitor.list().map((buffer) => buffer.read())).toEqual(["theirs"]);
  expect(() => visitor.set("own", "x")).toThrow("cannot replace");
  expect(() => buffers.accessFor("a", { isWeb: true, watching: true })).toThrow("A watcher");
  expect(buffers.accessFor("a", {}).list()).toHaveLength(3);
});
