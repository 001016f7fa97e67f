// What watchers, browsers, saves and text from panes must not get at.

import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";
import { attachedTmux } from "../support/tmux-screen.ts";
import { startWeb } from "../support/web.ts";

/** The session `open` is shared and has a terminal. `private` and the buffer are secrets. */
async function share(tmux: Tmux) {
  await tmux.ok("new", "-d", "-s", "private", "echo hidden-text; cat", ";", "setb", "hidden-copy");
  const screen = tmux.open(["new", "-s", "open", "echo in-open; cat"]);
  await screen.waitFor("in-open");
  await tmux.home.run(["-s", "open", "action", "share-session"]);
  return { screen, web: await startWeb(tmux.home) };
}

test("a watcher is never the client of a command that names none", async () => {
  await using tmux = createTmux();
  const { screen, web } = await share(tmux);
  const watcher = await web.connect("open", { readOnly: true });
  await watcher.waitFor("in-open");
  const [terminal, name] = (await tmux.ok("lsc", "-F", "#{client_name}")).split("\n");
  expect(await tmux.ok("display", "-p", "#{client_name}")).toBe(terminal!);
  await tmux.ok("setb", "-w", "-t", name!, "for-the-clipboard", ";", "display", "for-the-owner");
  await screen.waitFor("for-the-owner");
  await tmux.ok("send", "-t", "open", "marker");
  await watcher.waitFor("marker");
  expect(watcher.output).not.toMatch(/for-the-owner|\x1b\]52/);
  expect(await tmux.error("switchc", "-c", name!, "-t", "private")).toBe("a watcher cannot change session");
});

test("a watcher sees no other session and no buffer in a chooser, a command's output or a format", async () => {
  await using tmux = createTmux();
  const { screen, web } = await share(tmux);
  const terminal = tmux.open(["attach", "-r", "-t", "open"]);
  const watcher = await web.connect("open", { readOnly: true });
  await tmux.ok("set", "-g", "status-format[0]", "<#{S:#S }#{buffer_sample}>");
  await terminal.waitFor("<private open hidden-copy>");
  await watcher.waitFor("<open >");
  for (const [key, shown] of [
    ["s", "private: 1 windows"],
    ["=", "buffer0"],
  ] as const) {
    screen.press("Ctrl b", key);
    await screen.waitFor(shown);
    await watcher.waitFor("Another client has a list open here.");
    screen.press("q");
    await watcher.waitFor("in-open");
  }
  screen.press("Ctrl b", "#");
  await screen.waitFor("buffer0: 11 bytes");
  await tmux.ok("set", "-g", "status-format[0]", "done");
  await watcher.waitFor("done");
  expect(watcher.output).not.toMatch(/hidden|private/);
});

test("a browser's choosers list only shared sessions and its own buffers", async () => {
  await using tmux = createTmux();
  const browser = await (await share(tmux)).web.connect("open");
  await browser.waitFor("in-open");
  browser.type("\x02:setb mine\r\x02=");
  await browser.waitFor("buffer1");
  browser.type("q\x02s");
  await browser.waitFor("open: 1 windows");
  expect(browser.output).not.toMatch(/hidden|private/);
});

test("a save has no variable that came from a client, and the log has none at all", async () => {
  await using tmux = createTmux({ env: { TOKEN: "from-client", OTHER: "from-server" } });
  await tmux.ok("-v", "set", "-ga", "update-environment", "TOKEN", ";", "new", "-d", "-s", "a", "-e", "OWN=given");
  expect(await tmux.ok("showenv", "TOKEN")).toBe("TOKEN=from-client");
  await tmux.home.run(["-s", "a", "action", "save-session"]);
  const save = tmux.home.read(".local/state/girih/sessions/a/session-layout.kdl");
  expect(save).toContain("given");
  expect(save + tmux.home.log()).not.toMatch(/from-client|from-server/);
});

test.each(["#(touch ran)#{HOME}", "x' ; set @ran 'yes"])("the window name %s survives its own prompt", async (name) => {
  await using tmux = await attachedTmux(80, 10);
  await tmux.ok("bind", "R", "command-prompt", "-I", "#W", "rename-window '%%'");
  for (const key of [",", "R"]) {
    await tmux.ok("renamew", name.replaceAll("#", "##"));
    tmux.screen.press("Ctrl b", key, "!", "Enter");
    await eventually(async () => expect(await tmux.ok("display", "-p", "#W#{@ran}")).toBe(`${name}!`));
  }
  expect(existsSync(join(tmux.home.path, "ran"))).toBe(false);
});

test("a session that is named after a directory runs none of that name", async () => {
  await using tmux = createTmux();
  const folder = tmux.home.mkdir("a;touch ran");
  await tmux.ok("new", "-d", "-s", "a;touch ran", "-c", folder, "-n", "#(touch ran)");
  expect(await tmux.ok("run", "echo #S #{session_path}")).toBe(`a;touch ran ${folder}`);
  expect(existsSync(join(tmux.home.path, "ran"))).toBe(false);
});

test("a session's name with a space is a target in a command that is a format", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "my work", ";", "run", "-C", "set -t '#S:' @found yes");
  expect(await tmux.ok("show", "-v", "@found")).toBe("yes");
});

test("a window that is linked from a session which is not shared stays out of a watcher's sight", async () => {
  await using tmux = createTmux();
  const { screen, web } = await share(tmux);
  const watcher = await web.connect("open", { readOnly: true });
  await watcher.waitFor("in-open");
  await tmux.ok("linkw", "-s", "private:", "-t", "open:5");
  await screen.waitFor("hidden-text");
  await tmux.ok("selectw", "-t", "open:0", ";", "send", "-t", "open:0", "marker");
  await watcher.waitFor("marker");
  expect(watcher.output).not.toContain("hidden");
});
