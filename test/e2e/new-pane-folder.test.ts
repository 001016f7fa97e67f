import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { createHome, eventually, type Home, needs, type Screen } from "../support/index.ts";

/** Types a command and waits until it has got as far as `ready`. Returns the directory of a pane that opens then. */
async function folderAfter(home: Home, screen: Screen, command: string): Promise<string> {
  await screen.waitForPrompt();
  screen.type(`${command.replace("ready", "echo ready $((1 + 1))")}\r`);
  await screen.waitFor("ready 2");
  screen.press("Alt n");
  await screen.waitFor("Pane #2");
  screen.type('echo "$PWD" >~/part; mv ~/part ~/seen\r');
  await eventually(() => existsSync(`${home.path}/seen`));
  return home.read("seen").trim().replace(home.path, "~");
}

const report = (host: string, path: string) => `printf '\\033]7;file://${host}%s\\a' "${path}"`;

test.each([
  ["the shell's", "cd real; ready", "~/real"],
  ["the shell's, and not its command's", "cd real; sh -c 'cd sub; ready; exec sleep 1000'", "~/real"],
  ["spelled as the shell has reported it", `cd link; ${report("", "$PWD")}; ready`, "~/link"],
  ["the shell's, if its report is stale", `${report("", "$PWD")}; cd real; ready`, "~/real"],
  ["what a command has reported", `sh -c "${report("localhost", "$HOME/real")}; ready; exec sleep 1000"`, "~/real"],
  ["not what another machine has reported", `sh -c "${report("far", "$HOME/real")}; ready; exec sleep 1000"`, "~"],
])("a new pane's directory is %s", async (_, command, expected) => {
  await using home = createHome();
  home.mkdir("real/sub");
  symlinkSync("real", `${home.path}/link`);
  expect(await folderAfter(home, home.open([]), command)).toBe(expected);
});

test.each(["cd real; ready", "cd real; sh -c 'cd /; ready; exec sleep 1000'"])(
  "it is that of the shell behind a wrapper, after %s",
  async (command) => {
    await using home = createHome();
    home.mkdir("real");
    const SHELL = home.write("wrapper", "#!/bin/sh\nsh\nexit");
    expect(await folderAfter(home, home.open([], { env: { SHELL } }), command)).toBe("~/real");
  },
);

test.if(process.platform === "linux" && needs("script"))("and behind one with a terminal of its own", async () => {
  await using home = createHome();
  home.mkdir("real");
  const SHELL = home.write("wrapper", "#!/bin/sh\nSHELL=/bin/sh exec script -q /dev/null");
  expect(await folderAfter(home, home.open([], { env: { SHELL } }), "cd real; ready")).toBe("~/real");
});

test("the path through a link by which a session was started is kept, also below it", async () => {
  await using home = createHome();
  home.mkdir("real/sub");
  const PWD = `${home.path}/link`;
  symlinkSync("real", PWD);
  expect(await folderAfter(home, home.open([], { cwd: "real", env: { PWD } }), "cd sub; ready")).toBe("~/link/sub");
});
