import { expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type AttachedSession, eventually, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin } from "../../support/plugin.ts";

const FILES = {
  editor: '#!/bin/sh\necho "editing <$(basename "$1")> in <$(basename "$PWD")>"; exec cat\n',
  "work/src/main.ts": "x".repeat(1500),
  "work/docs/guide.md": "",
  "work/note10": "",
  "work/note9": "",
  "work/.env": "",
};

async function start(): Promise<AttachedSession> {
  return startSession({ columns: 120, files: FILES, env: { EDITOR: `sh -c '. "$HOME/editor"' editor` } });
}

async function browse(configuration = ""): Promise<AttachedSession> {
  const session = await start();
  const cwd = join(session.home.path, "work");
  await session.run(["plugin", "--configuration", `cwd=${cwd}${configuration}`, "--", "strider"]);
  await session.waitFor("note9");
  return session;
}

function pick(session: AttachedSession) {
  return session.run(["pipe", "--plugin", "filepicker"], { cwd: join(session.home.path, "work") });
}

async function hasStrider(session: AttachedSession): Promise<boolean> {
  return (await session.panes()).some((pane) => /strider|filepicker/.test(`${pane.plugin_url}`));
}

test("folders come first, and dotfiles only on request", async () => {
  await using session = await browse();
  expect(session.text()).toMatch(/~\/work.*> \.\/.*docs\/.*src\/.*note9.*note10/s);
  expect(session.text()).not.toContain(".env");
  session.press("Ctrl e");
  await session.waitFor(".env");
});

test("keys typed ahead of a folder's listing filter it and open the file in the editor", async () => {
  await using session = await browse();
  session.type("sr\rmain\r");
  await session.waitFor("editing <main.ts> in <src>");
  await session.waitFor("1.5 kB");
});

test("it goes above its first folder, back to it, and to a pasted path", async () => {
  await using session = await browse(",show_hidden_files=true");
  expect(session.text()).toContain(".env");
  session.type("..");
  await session.waitFor("> work/");
  session.type("/");
  await session.waitFor("note9");
  session.paste("~/work/docs/gui");
  await session.waitFor("> guide.md");
  session.paste("/absent/");
  await session.waitFor("is not a folder");
  session.press("Left");
  await session.waitFor("> docs/");
});

test("one click selects and another opens, also a link to a folder", async () => {
  await using session = await browse();
  symlinkSync("docs", join(session.home.path, "work/shortcut"));
  await session.waitFor("shortcut/");
  session.screen.click(session.screen.find("shortcut/"));
  await session.waitFor("> shortcut/");
  session.screen.click(session.screen.find("shortcut/"));
  await session.waitFor("guide.md");
  expect(session.text()).toContain("~/work/shortcut");
});

test("the listing follows the disk, and a name cannot send sequences", async () => {
  await using session = await browse();
  session.home.write("work/odd\x1b[2Jname", "");
  rmSync(join(session.home.path, "work/note9"));
  await session.waitForGone("note9");
  await session.waitFor(/odd.*name/);
  expect(session.text()).toContain("note10");
});

test("with close_on_selection, a shell in the folder takes its place", async () => {
  await using session = await browse(",close_on_selection=true");
  session.type("docs/\r");
  await eventually(async () => !(await hasStrider(session)));
  session.type('echo "in <$(basename "$PWD")>"\r');
  await session.waitFor("in <docs>");
  expect(session.text()).not.toContain("Find:");
});

test("the strider layout browses the folder that the session started in", async () => {
  await using session = await startSession({
    columns: 120,
    files: FILES,
    args: ["--layout", "strider"],
    ready: "work/",
  });
  expect(session.text()).toContain("editor");
});

test("as filepicker it starts in the caller's folder and prints the chosen path to a pipe", async () => {
  await using session = await start();
  const picked = pick(session);
  await session.waitFor("note9");
  session.type("src/main\r");
  expect(await picked).toMatchObject({ status: 0, stdout: join(session.home.path, "work/src/main.ts") });
  await eventually(async () => !(await hasStrider(session)));
});

test("a pipe ends with nothing when the picker is cancelled", async () => {
  await using session = await start();
  const picked = pick(session);
  await session.waitFor("Pick this folder");
  session.press("Esc");
  expect((await picked).stdout).toBe("");
});

test("as filepicker it answers a plugin with filepicker_result and the request's arguments", async () => {
  await using session = await start();
  const source = `
    function start() {
      girih.messageToPlugin({ url: "filepicker", name: "filepicker", args: { id: "7" }, newPlugin: { focus: true } });
    }
    export const pipe = ({ name, payload, args }) => show([name, payload.split("/").pop(), args.id].join(" "));`;
  await openPlugin(session, showingPlugin(source));
  await session.waitFor("work/");
  session.type("work/\r");
  await session.waitFor("filepicker_result work 7");
  expect(await hasStrider(session)).toBe(false);
});
