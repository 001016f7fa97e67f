import { expect, test } from "bun:test";
import { chmodSync, readFileSync } from "node:fs";
import { type AttachedSession, eventually, needs, startSession } from "../support/index.ts";
import type { SessionOptions } from "../support/session.ts";

async function startShowing(text: string, options: SessionOptions = {}) {
  const files = { ...options.files, text: `${text}\n` };
  // Looking like a client that came by ssh keeps the tests away from the real clipboard and browser.
  const mux = await startSession({ rows: 16, ...options, env: { SSH_TTY: "/dev/pts/0", ...options.env }, files });
  mux.type("PS1='ready$ '; clear; cat text\r");
  await mux.waitFor(/^ready\$$/m);
  return mux;
}

async function pick(mux: AttachedSession, ...keys: string[]) {
  mux.press("Alt y");
  await mux.waitFor("Type a label");
  mux.press(...keys);
}

const expectCopied = (mux: AttachedSession, text: string) =>
  eventually(async () => expect((await mux.run(["action", "show-buffer"])).stdout).toBe(text));

test("a label copies its text, across wrapped rows and after wide characters", async () => {
  const url = `https://example.com/${"long/".repeat(20)}end`;
  await using mux = await startShowing(`界界 ${url}.\n9627b74 (HEAD) 9627b74`);
  mux.press("Ctrl b", "Shift f");
  await mux.waitFor(/^界界 sttps:.*\n.*end\.\na627b74 \(HEAD\) a627b74$/m);
  mux.press("z", "s");
  await expectCopied(mux, url);
  expect(mux.screen.output).toContain(`\x1b]52;c;${btoa(url)}`);
  await pick(mux, "q");
  await mux.waitFor(/^9627b74 .*\nready\$$/m);
});

test("labels are in every visible pane, hold still under output, and leave out what is covered", async () => {
  await using mux = await startShowing("left/file.ts\n\n\n\n   covered/file.ts");
  const script = "echo right/file.ts; until [ -e go ]; do sleep 0.01; done; seq 100; cat";
  const pane = await mux.action("new-pane", "-d", "right", "--cwd", mux.home.path, "--", "sh", "-c", script);
  await mux.action(..."new-pane -f -x 1 -y 4 --width 25 --height 6 -- cat".split(" "));
  await mux.waitFor("right/file.ts");
  await pick(mux);
  await mux.waitFor(/aeft\/file.ts.*sight\/file.ts/);
  mux.home.write("go", "");
  await eventually(async () => expect(await mux.action("dump-screen", "-p", pane.trim())).toContain("100"));
  expect(mux.text()).toContain("sight/file.ts");
  mux.press("d", "s");
  await expectCopied(mux, "right/file.ts");
  await mux.waitFor("100");
});

for (const shell of ["dash", "zsh -f", "fish --no-config"])
  test.if(needs(shell.split(" ")[0]!))(`Shift on a label's first letter pastes one word into ${shell}`, async () => {
    const url = "https://example.com/\\'$(id);a&b!c";
    const hashes = Array.from({ length: 24 }, (_, index) => `abcde${index + 10}`).join(" ");
    await using mux = await startShowing(`${url}\n${hashes}`);
    const pane = await mux.action("new-pane", "-d", "down", "--cwd", mux.home.path, "--", ...shell.split(" "));
    mux.type("printf %s ");
    await eventually(async () => expect(await mux.action("dump-screen", "-p", pane.trim())).toMatch(/[$#%>] printf/));
    await pick(mux);
    const label = /^(\w\w)tps:/m.exec(mux.text())![1]!;
    mux.press(`Shift ${label[0]}`, label[1]!);
    mux.type(" > got\r");
    await eventually(() => expect(readFileSync(`${mux.home.path}/got`, "utf8")).toBe(url));
  });

test("Alt opens a file at its line, and a web page with the opener, but no other scheme", async () => {
  const files = {
    "src/a.c": "",
    vim: '#!/bin/sh\necho "$@" > ~/edited',
    browser: '#!/bin/sh\necho "$# $1" > ~/opened',
  };
  const config = 'scrollback_editor "./vim"; girih { open_command "browser"; }';
  const text = "steam://run/1 https://example.com/$(id);x gone.c src/a.c:12:3";
  await using mux = await startShowing(text, { files, config, env: { PATH: `${process.env.PATH}` } });
  for (const name of ["vim", "browser"]) chmodSync(`${mux.home.path}/${name}`, 0o755);
  await pick(mux, "Alt s");
  await mux.waitFor("There is no file or folder");
  await pick(mux, "Alt f");
  await mux.waitFor("Copied instead");
  await expectCopied(mux, "steam://run/1");
  await pick(mux, "Alt d");
  await mux.waitFor("Cannot open the URL: browser was not found");
  mux.home.write(".config/girih/config.kdl", config.replace('"browser"', `"${mux.home.path}/browser"`));
  await eventually(async () => {
    await pick(mux, "Alt d");
    await mux.waitForGone("Type a label");
    expect(readFileSync(`${mux.home.path}/opened`, "utf8")).toBe("1 https://example.com/$(id);x\n");
  });
  await pick(mux, "Alt a");
  await eventually(() =>
    expect(readFileSync(`${mux.home.path}/edited`, "utf8")).toBe(`+12 ${mux.home.path}/src/a.c\n`),
  );
});

test("the user's patterns come first, and a wrong one is refused where it is written", async () => {
  await using mux = await startShowing("pod/web-7 PROJ-12", { config: 'hint_patterns r"[A-Z]+-\\d+" r"pod/(\\S+)"' });
  await pick(mux, "a");
  await expectCopied(mux, "PROJ-12");
  await pick(mux, "s");
  await expectCopied(mux, "web-7");
  const { stderr } = await mux.home.run([
    "--config",
    mux.home.write("bad.kdl", 'hint_patterns "("'),
    "setup",
    "--check",
  ]);
  expect(stderr).toMatch(/bad\.kdl:1.*not a regular expression|not a regular expression.*bad\.kdl:1/s);
});

test("with nothing to label it says so, and keys still reach the pane", async () => {
  await using mux = await startShowing("plain words");
  mux.press("Alt y");
  await mux.waitFor("There is no URL");
  mux.type("abc");
  await mux.waitFor("ready$ abc");
});

test("text that a program has concealed is neither shown nor labelled", async () => {
  await using mux = await startShowing("src/seen.ts \x1b[8msrc/hidden.ts\x1b[m");
  await pick(mux);
  await mux.waitFor(/^arc\/seen\.ts$/m);
});
