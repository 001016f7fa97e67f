import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import {
  createHome,
  EXECUTABLE,
  eventually,
  type Home,
  type Session,
  startHeadless,
  startSession,
} from "../support/index.ts";

const SAVES = ".local/state/girih/sessions";
const LATEST = `${SAVES}/test/session-layout.kdl`;
const PREVIOUS = `${SAVES}/test/previous-layout.kdl`;

async function listed(home: Home, ...flags: string[]) {
  const sessions = JSON.parse((await home.run(["list-sessions", "--json", ...flags])).stdout);
  return sessions.map(({ name, exited }) => (exited ? `${name} exited` : name));
}

async function kill({ home }: Session) {
  expect(await home.run(["kill-session", "test"])).toEqual({ status: 0, stdout: "", stderr: "" });
}

async function revive({ home }: Session, ...flags: string[]) {
  expect(await home.run(["attach", "-b", "test", ...flags])).toEqual({ status: 0, stdout: "", stderr: "" });
}

async function restart(mux: Session, ...flags: string[]) {
  await kill(mux);
  await revive(mux, ...flags);
}

const saveSays = ({ home }: Session, text: string) => eventually(() => home.read(LATEST).includes(text));
const textOf = (mux: Session, pane = "0") => mux.action("dump-screen", "--full", "--pane-id", pane);
const paneSays = (mux: Session, text: string, pane = "0") =>
  eventually(async () => expect(await textOf(mux, pane)).toContain(text));
const enter = (mux: Session, line: string) => mux.action("write-chars", `${line}\r`);

async function runInShell(mux: Session, line: string, seen: string) {
  await paneSays(mux, "$");
  await enter(mux, line);
  await eventually(async () => expect(await mux.action("dump-layout")).toContain(seen));
}

describe("what comes back", () => {
  const LAYOUT = `layout {
    tab name="code" { pane split_direction="vertical" {
      pane size="30%" purpose="tree" cwd="a b"
      pane stacked=true { pane name="top"; pane name="open" expanded=true; pane name="bottom"; }
    }; }
    tab name="ops" focus=true {
      pane borderless=true
      floating_panes { pane x=7 y=3 width=40 height=10 pinned=true purpose="logs"; }
    }
  }`;

  test("tabs, geometry, stacks, floating panes, directories, purposes and focus", async () => {
    await using mux = await startHeadless({ files: { ".config/girih/layouts/default.kdl": LAYOUT, "a b/file": "" } });
    await mux.action("new-pane", "--purpose", "late", "--", "sleep", "1000");
    const before = await mux.action("dump-layout");
    await restart(mux);
    expect(await mux.action("dump-layout")).toBe(before);
    expect((await mux.panes()).flatMap(({ purpose }) => purpose ?? []).sort()).toEqual(["late", "logs", "tree"]);
  });

  test("each tab's own swap layouts, the current one, fullscreen and sync", async () => {
    await using mux = await startHeadless();
    const swaps = `swap_tiled_layout name="beside" { tab { pane split_direction="vertical" { pane; pane; }; }; }`;
    await mux.action("new-pane");
    await mux.action("toggle-fullscreen");
    await mux.action("toggle-active-sync-tab");
    await mux.action("new-tab", "--layout-string", `layout { pane; pane; ${swaps}; }`);
    await mux.action("next-swap-layout");
    const before = await mux.tabs();
    await restart(mux);
    expect(await mux.tabs()).toEqual(before);
    expect(before[1]!.active_swap_layout_name).toBe("beside");
    await mux.action("next-swap-layout");
    expect((await mux.panes()).filter(({ pane_columns, is_plugin }) => !is_plugin && pane_columns === 60)).toHaveLength(
      1,
    );
  });

  test("a pane hidden under another, but not a scrollback editor", async () => {
    await using mux = await startHeadless({ env: { EDITOR: "tail -f" } });
    await mux.action("rename-pane", "below");
    await mux.action("new-pane", "--in-place", "--name", "above");
    await mux.action("edit-scrollback");
    await restart(mux);
    const titles = async () => (await mux.panes()).flatMap(({ title, is_plugin }) => (is_plugin ? [] : title));
    expect((await titles()).sort()).toEqual(["above", "below"]);
    await mux.action("close-pane");
    await enter(mux, "echo back-$((1+1))");
    await paneSays(mux, "back-2", "1");
  });

  test("a command's exact arguments, waiting for Enter unless forced", async () => {
    await using mux = await startHeadless();
    const args = ["two words", '"', "", "$HOME", "~", "a\\b\n\u2028"];
    await mux.action("new-pane", "--", "sh", "-c", 'printf "[%s]" "$@" >> ran', "sh", ...args);
    const once = args.map((word) => `[${word}]`).join("");
    await eventually(() => mux.home.read("ran") === once);
    await restart(mux);
    await paneSays(mux, "Waiting to run: sh -c", "1");
    expect(mux.home.read("ran")).toBe(once);
    await mux.action("send-keys", "Enter");
    await eventually(() => mux.home.read("ran") === once.repeat(2));
    await restart(mux, "--force-run-commands");
    await eventually(() => mux.home.read("ran") === once.repeat(3));
  });

  test("a pane's variables, which a dumped layout leaves out", async () => {
    await using mux = await startHeadless();
    await mux.action("new-pane", "--env", "TOKEN=a b", "--", "sh", "-c", 'echo "[$TOKEN]"');
    for (const _ of [1, 2]) await restart(mux, "-f");
    await paneSays(mux, "[a b]", "1");
    expect(await mux.action("dump-layout")).not.toContain("a b");
  });

  test("the layout's config and the options that the session was started with, under any new ones", async () => {
    const files = { ".config/girih/layouts/default.kdl": 'layout { pane; }\nenv { FROM "layout"; }' };
    const shells = Object.fromEntries(["one", "two"].map((name) => [name, `#!/bin/sh\necho ${name}-$FROM; exec sh`]));
    await using mux = await startHeadless({
      files: { ...files, ...shells },
      args: ["options", "--default-shell", "./one"],
    });
    for (const _ of [1, 2]) await restart(mux);
    await paneSays(mux, "one-layout");
    await restart(mux, "options", "--default-shell", "./two");
    await paneSays(mux, "two-layout");
  });

  test.if(process.platform === "linux")("a directory whose name is not UTF-8", async () => {
    await using mux = await startHeadless();
    await enter(mux, String.raw`d=$(printf 'caf\351'); mkdir $d; cd $d; echo inside >file; echo moved-$?`);
    await paneSays(mux, "moved-0");
    await restart(mux);
    await enter(mux, "cat file");
    await paneSays(mux, "inside");
  });

  test("the command that a shell was running", async () => {
    await using mux = await startHeadless();
    await runInShell(mux, `grep -e 'two words' -e '"'`, 'command="grep"');
    await restart(mux);
    expect(await mux.action("dump-layout")).toContain('args "-e" "two words" "-e" "\\""');
    await paneSays(mux, `$ grep -e 'two words' -e '"'`);
  });

  test.each([
    ["at its prompt", "true", ""],
    ["running a command that has moved on", "(cd /; exec sleep 600)", 'command="sleep" '],
  ])("the directory of a shell within the shell, %s", async (_, line, saved) => {
    await using mux = await startHeadless();
    await enter(mux, `sh -i\rmkdir inner; cd inner; echo moved-$?; ${line}`);
    await paneSays(mux, "moved-0");
    await eventually(async () => {
      await mux.action("save-session");
      expect(mux.home.read(LATEST)).toContain(`pane ${saved}cwd="${mux.home.path}/inner"`);
    });
  });

  test("not the command that ended the session", async () => {
    await using mux = await startSession();
    mux.type("girih kill-session test\r");
    await mux.screen.exited;
    expect(mux.home.read(LATEST)).not.toContain("command=");
  });

  test("the directory as it was at the last moment, each time", async () => {
    await using mux = await startHeadless();
    for (const folder of ["first", "second"].map((name) => mux.home.mkdir(name))) {
      await kill(mux);
      const screen = await mux.attach();
      await screen.waitForPrompt();
      screen.type(`cd ${folder}; echo moved-$?\r`);
      await screen.waitFor("moved-0");
      screen.press("Ctrl q");
      await screen.exited;
      await revive(mux);
      await enter(mux, "pwd");
      await paneSays(mux, folder);
    }
  });

  test("a command and a directory whose disk is missing say so, and are kept for next time", async () => {
    await using mux = await startHeadless({ files: { "disk/tool": "#!/bin/sh\necho tool-ran" } });
    const disk = `${mux.home.path}/disk`;
    await runInShell(mux, "cd disk", "disk");
    await mux.action("new-pane", "--cwd", disk, "--", `${disk}/tool`, "x y");
    await kill(mux);
    renameSync(disk, `${disk}-away`);
    await revive(mux, "-f");
    await paneSays(mux, `Cannot enter ${disk}`);
    await paneSays(mux, "no such directory", "1");
    await kill(mux);
    renameSync(`${disk}-away`, disk);
    await revive(mux, "-f");
    await paneSays(mux, "tool-ran", "1");
    await mux.action("write-chars", "--pane-id", "0", "pwd\r");
    await paneSays(mux, disk);
  });

  test.each([
    ["", undefined],
    ["serialize_pane_viewport true", 960],
    ["serialize_pane_viewport true; scrollback_lines_to_serialize 300", 660],
    ["serialize_pane_viewport true; scrollback_lines_to_serialize 0", 1],
  ])("text, with %j", async (config, first) => {
    await using mux = await startHeadless({ config, rows: 44 });
    await enter(mux, "seq -f line-%g 1000");
    await paneSays(mux, "line-1000\n$");
    await mux.action("save-session");
    expect(mux.home.read(LATEST).includes("line-1000")).toBe(first !== undefined);
    await restart(mux);
    const numbers = [...(await textOf(mux)).matchAll(/line-(\d+)/g)].map((match) => Number(match[1]));
    if (first === undefined) return expect(numbers).toEqual([]);
    expect(Math.abs(numbers[0]! - first)).toBeLessThan(3);
    expect(numbers).toEqual(numbers.map((_, index) => 1001 - numbers.length + index));
  });

  test("what the discovery hook makes of a command", async () => {
    const config = String.raw`post_command_discovery_hook "echo \"$RESURRECT_COMMAND\" | sed 's/^grep/egrep -n/'"`;
    await using mux = await startSession({ config });
    await runInShell(mux, "grep 'two words'", 'command="grep"');
    process.kill(await mux.serverPid(), "SIGTERM");
    await mux.screen.exited;
    expect(mux.home.read(LATEST)).toMatch(/command="egrep".*\n\s*args "-n" "two words"/);
  });

  test.each([
    ["exit 3", "exited with status 3"],
    ["sleep 100", "did not finish"],
  ])("the command itself, if the hook is %j", async (hook, complaint) => {
    await using mux = await startSession({ config: `post_command_discovery_hook "${hook}"` });
    await runInShell(mux, "sleep 1000", 'command="sleep"');
    await mux.action("save-session");
    await mux.waitFor(complaint);
    expect(mux.home.read(LATEST)).toContain('args "1000"');
  });
});

describe("when it is saved", () => {
  test("after a change, privately, and so that a power cut loses nothing", async () => {
    await using mux = await startHeadless();
    await mux.action("set-pane-purpose", "kept");
    await saveSays(mux, 'purpose="kept"');
    await mux.home.cutPower();
    expect([LATEST, `${SAVES}/test`].map((path) => statSync(`${mux.home.path}/${path}`).mode & 0o777)).toEqual([
      0o600, 0o700,
    ]);
    expect(await listed(mux.home)).toEqual(["test exited"]);
    await revive(mux);
    expect(await mux.action("dump-layout")).toContain('purpose="kept"');
  });

  test("at the interval, once a directory has changed", async () => {
    await using mux = await startSession({ config: "serialization_interval 1" });
    await saveSays(mux, "layout");
    mux.type(`cd ${mux.home.mkdir("elsewhere")}\r`);
    expect(await saveSays(mux, "elsewhere")).toBe(true);
  });

  test("not when nothing has changed", async () => {
    await using mux = await startHeadless();
    await mux.action("save-session");
    const { ino } = statSync(`${mux.home.path}/${LATEST}`);
    await enter(mux, "echo noise");
    await mux.action("save-session");
    await kill(mux);
    expect(statSync(`${mux.home.path}/${LATEST}`).ino).toBe(ino);
    expect(readdirSync(`${mux.home.path}/${SAVES}/test`)).toEqual(["session-layout.kdl"]);
  });

  test("never, with session_serialization off", async () => {
    await using mux = await startHeadless({ config: "session_serialization false" });
    expect((await mux.run(["action", "save-session"])).stderr).toContain("session_serialization is off");
    await kill(mux);
    expect(existsSync(`${mux.home.path}/${SAVES}`)).toBe(false);
  });

  test.each([
    [[], []],
    [["new-tab"], ["test exited"]],
  ])("when the last shell exits after %j, %j is left", async (actions, left) => {
    await using mux = await startSession();
    for (const action of actions) await mux.action(action);
    await saveSays(mux, `Tab #${actions.length + 1}`);
    for (const _ of actions) await mux.action("close-tab");
    mux.type("exit\r");
    await mux.screen.exited;
    expect(await listed(mux.home)).toEqual(left);
  });

  test("under its new name, once it is renamed", async () => {
    await using mux = await startHeadless();
    await mux.action("save-session");
    await mux.action("rename-session", "work");
    await mux.home.run(["kill-session", "work"]);
    expect(await listed(mux.home)).toEqual(["work exited"]);
  });
});

describe("a save that goes wrong", () => {
  async function withTwoSaves() {
    const mux = await startHeadless();
    await mux.action("rename-tab", "older");
    await mux.action("save-session");
    await mux.action("rename-tab", "newer");
    await kill(mux);
    return mux;
  }

  const damages: Record<string, (text: string) => string | Uint8Array> = {
    truncated: (text) => text.slice(0, text.length / 2),
    empty: () => "",
    garbage: () => Uint8Array.from({ length: 4000 }, (_, index) => (index * 89) % 256),
  };

  test.each(Object.keys(damages))("if it is %s, the one before it is used and both are kept", async (kind) => {
    await using mux = await withTwoSaves();
    const damaged = Buffer.from(damages[kind]!(mux.home.read(LATEST)));
    writeFileSync(`${mux.home.path}/${LATEST}`, damaged);
    expect(await listed(mux.home)).toEqual(["test exited"]);
    await (await mux.attach()).waitFor(/older.*latest save was damaged/s);
    await saveSays(mux, "older");
    const folder = `${mux.home.path}/${SAVES}/test`;
    expect(readFileSync(`${folder}/${readdirSync(folder).sort()[0]}`)).toEqual(damaged);
    expect(mux.home.read(PREVIOUS)).toContain("older");
  });

  test("with no terminal, the fall back is said on standard error", async () => {
    await using mux = await withTwoSaves();
    mux.home.write(LATEST, "");
    const { status, stderr } = await mux.home.run(["attach", "-b", "test"]);
    expect([status, stderr]).toEqual([0, expect.stringContaining("is damaged: it is empty")]);
  });

  test.each([
    ["a newer format", "// girih-session format=3 more\nsomething", "saved in format 3 by a newer girih"],
    ["no good save", "junk", "cannot be resurrected"],
  ])("%s is refused and left as it is", async (_, text, message) => {
    await using home = createHome();
    home.write(LATEST, text);
    const { status, stderr } = await home.run(["attach", "-b", "test"]);
    expect([status, stderr, home.read(LATEST)]).toEqual([1, expect.stringContaining(message), text]);
    expect(await listed(home)).toEqual(["test exited"]);
  });

  test("a state folder that cannot be written is reported once, and saving resumes when it can", async () => {
    await using mux = await startSession({ files: { [SAVES]: "in the way" } });
    await mux.waitFor("Cannot save the session");
    await mux.action("rename-tab", "later");
    expect((await mux.run(["action", "save-session"])).status).toBe(1);
    expect(mux.home.log().match(/Cannot save/g)).toHaveLength(1);
    rmSync(`${mux.home.path}/${SAVES}`);
    await mux.action("rename-tab", "at last");
    await saveSays(mux, "at last");
  });

  test.if(process.platform === "linux")("with no room to write, the last save is unharmed", async () => {
    await using home = createHome();
    const start = 'trap "" XFSZ; ulimit -f 2048; exec "$0" attach -b test options --serialize-pane-viewport true';
    await home.run(["-c", `${start} --scrollback-lines-to-serialize 0`, EXECUTABLE], { program: "/bin/sh" });
    const act = (...words: string[]) => home.run(["action", ...words]);
    await act("save-session");
    await act("write-chars", "seq -f %0110g 10000; echo end-$?\r");
    await eventually(async () => (await act("dump-screen")).stdout.includes("end-0"));
    const { status, stderr } = await home.run(["kill-session", "test"]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^Cannot save the session.*file too large/)]);
    expect(readdirSync(`${home.path}/${SAVES}/test`).filter((file) => file.endsWith(".tmp"))).toEqual([]);
    expect(await home.run(["attach", "-b", "test"])).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("the session commands", () => {
  test("an exited session is listed, and holds its name until it is deleted", async () => {
    await using mux = await startHeadless();
    const { home } = mux;
    await kill(mux);
    await home.run(["attach", "-b", "other"]);
    expect((await home.run(["ls", "-n"])).stdout).toMatch(
      /^test \[Created \w+ ago\] \(EXITED - attach to resurrect\)\nother \[Created \w+ ago\] \n$/,
    );
    expect((await home.run(["ls"])).stdout).toContain("(\x1b[31;1mEXITED\x1b[m - attach");
    expect(await listed(home, "--live")).toEqual(["other"]);
    expect((await mux.run(["action", "list-panes"])).stderr).toContain('Session "test" has exited.');
    const refused = home.open(["--session", "test"]);
    expect(await refused.exited).toBe(1);
    await refused.waitFor("already exists, and has exited");
    expect((await home.run(["delete-session", "test"])).stdout).toBe('Session: "test" successfully deleted.\n');
    await home.open(["--session", "test"]).waitForPrompt();
  });

  test("attach with no name lists the exited sessions, when none is running", async () => {
    await using mux = await startHeadless();
    await kill(mux);
    const screen = mux.home.open(["attach"]);
    expect(await screen.exited).toBe(1);
    await screen.waitFor("These have exited: test.");
  });

  test("a session that is deleted by force stays gone, even from inside", async () => {
    await using mux = await startSession();
    await mux.action("save-session");
    mux.type("girih delete-session --force test\r");
    await eventually(() => mux.home.processes().length === 0);
    expect(await listed(mux.home)).toEqual([]);
  });

  test("a former name ends a session only from inside it", async () => {
    await using mux = await startHeadless();
    await mux.action("rename-session", "kept");
    const refused = await mux.home.run(["kill-session", "test"]);
    expect([refused.status, await listed(mux.home)]).toEqual([1, ["kept"]]);
    expect(refused.stdout + refused.stderr).toContain('renamed to "kept"');
    await enter(mux, 'girih kill-session "$ZELLIJ_SESSION_NAME"');
    await eventually(async () => expect(await listed(mux.home)).toEqual(["kept exited"]));
  });

  test("an upgrade of a server that does not answer fails, names its pid, and does nothing later", async () => {
    await using mux = await startHeadless();
    const [{ server_pid }] = JSON.parse((await mux.home.run(["ls", "--json"])).stdout);
    process.kill(server_pid, "SIGSTOP");
    const { status, stderr } = await mux.home.run(["upgrade-session", "test"]);
    process.kill(server_pid, "SIGCONT");
    expect([status, stderr]).toEqual([1, expect.stringMatching(`has not answered.*\\n.*process ${server_pid}`)]);
    expect(await listed(mux.home)).toEqual(["test"]);
  }, 30_000);

  test("killing and deleting all ask first", async () => {
    await using home = createHome();
    const status = async (words: string, stdin?: string) => (await home.run(words.split(" "), { stdin })).status;
    expect(await status("kill-all-sessions -y")).toBe(1);
    for (const name of ["one", "two"]) await status(`attach -b ${name}`);
    expect([await status("ka", "n\n"), await status("ka"), await listed(home)]).toEqual([1, 1, ["one", "two"]]);
    expect([await status("ka", "y\n"), await listed(home)]).toEqual([0, ["one exited", "two exited"]]);
    await status("attach -b two");
    expect([await status("da", "n\n"), await status("da -y"), await listed(home)]).toEqual([1, 0, ["two"]]);
    expect([await status("da -y -f"), await listed(home)]).toEqual([0, []]);
  });

  test.each(["new", "exited"])("two at once who attach to one %s name share a session", async (state) => {
    await using home = createHome();
    if (state === "exited") for (const words of ["attach -b both", "k both"]) await home.run(words.split(" "));
    const screens = [1, 2].map(() => home.open(["attach", "-c", "both"]));
    for (const screen of screens) await screen.waitForPrompt();
    expect(JSON.parse((await home.run(["ls", "--json"])).stdout)).toMatchObject([{ name: "both", clients: 2 }]);
  });

  test("300 saved sessions are listed, and a new one starts among them", async () => {
    await using mux = await startHeadless();
    await kill(mux);
    for (let count = 1; count < 300; count++)
      mux.home.write(LATEST.replace("test", `s${count}`), mux.home.read(LATEST));
    await mux.home.open([]).waitForPrompt();
    expect(await listed(mux.home)).toHaveLength(301);
  });

  test.each([{}, { GIRIH_RELAY: "1" }])("switch-session starts, rejoins and resurrects, with %j", async (env) => {
    await using mux = await startSession({ env, files: { "there/two.kdl": 'layout { pane name="mine"; pane; }' } });
    const go = (from: string, ...words: string[]) => mux.home.run(["-s", from, "action", "switch-session", ...words]);
    await mux.action("new-tab");
    await mux.action("go-to-tab", "1");
    expect((await go("test", "other", "--layout", "missing")).status).toBe(2);

    await go("test", "other", "--layout", "there/two.kdl", "--cwd", "there");
    await mux.waitFor(/mine.*\$/s);
    mux.type("pwd\r");
    await mux.waitFor(`${mux.home.path}/there`);
    await go("other", "test", "--tab-position", "2");
    await eventually(async () => (await mux.tabs())[1]!.active);
    await mux.waitFor("(test)");
    await mux.home.run(["kill-session", "other"]);
    await go("test", "other");
    await mux.waitFor("mine");

    mux.press("Ctrl o", "d");
    expect(await mux.screen.exited).toBe(0);
    await mux.waitFor('Detached from session "other".');
    expect(mux.screen.modes.alternateScreen).toBe(false);
  });
});
