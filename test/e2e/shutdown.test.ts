import { describe, expect, test } from "bun:test";
import { eventually, needs, type Session, startHeadless, startSession } from "../support/index.ts";

const LATEST = ".local/state/girih/sessions/test/session-layout.kdl";
const WHOLE = { panes: 3, commands: ["sleep 601", "sleep 602"] };

function saved({ home }: Session) {
  const { tabs } = JSON.parse(home.read(LATEST).split("// girih-details ")[1]!);
  const layout = home.read(LATEST).split("new_tab_template")[0]!;
  const commands = tabs.flatMap(({ panes }) => panes.flatMap(({ found }) => (found?.isSure ? found.text : [])));
  return { panes: layout.match(/cwd=/g)?.length, commands };
}

/** Three shells in two tabs, of which two are running a command. */
async function startBusy(shell: string) {
  const files = { ".bashrc": "PS1='$ '", ".zshrc": "PS1='$ '" };
  const mux = await startHeadless({ env: { SHELL: Bun.which(shell)! }, files });
  await mux.action("new-pane");
  await mux.action("new-tab");
  for (const pane of ["0", "1", "2"]) {
    await eventually(async () => (await mux.action("dump-screen", "--pane-id", pane)).includes("$"));
    if (pane !== "0") await mux.action("write-chars", "--pane-id", pane, `sleep 60${pane}\r`);
  }
  await eventually(async () => {
    await mux.action("save-session");
    expect(saved(mux)).toEqual(WHOLE);
  });
  // A command that dies before it was ever seen working may simply have finished, and would wait for Enter.
  await eventually(async () => (await mux.panes()).filter(({ state }) => state === "working").length === 2);
  return mux;
}

function pidsOf({ home }: Session, program: RegExp) {
  return home.processes().flatMap(({ pid, command }) => (program.test(command) ? pid : []));
}

function signal(pids: number[], name: NodeJS.Signals) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It has ended with another.
    }
  }
}

const ended = (mux: Session) => eventually(() => mux.home.processes().length === 0);
const terminals = async (mux: Session) => (await mux.panes()).filter(({ is_plugin }) => !is_plugin);

for (const shell of ["bash", "zsh"]) {
  describe.if(needs(shell))(`a shutdown leaves the save whole, with ${shell}`, () => {
    const SHELLS = new RegExp(`^\\S*${shell}\\b`);

    test("when all get their signals at once", async () => {
      await using mux = await startBusy(shell);
      const [server, programs] = [await mux.serverPid(), [...pidsOf(mux, /^sleep/), ...pidsOf(mux, SHELLS)]];
      signal([server], "SIGSTOP");
      signal([server, ...programs], "SIGTERM");
      signal(programs, "SIGHUP");
      signal([server], "SIGCONT");
      await ended(mux);
      expect(saved(mux)).toEqual(WHOLE);
    });

    test("when all are killed while the server is ending", async () => {
      await using mux = await startBusy(shell);
      const [server, programs] = [await mux.serverPid(), [...pidsOf(mux, /^sleep/), ...pidsOf(mux, SHELLS)]];
      signal([server, ...programs], "SIGTERM");
      await eventually(() => {
        const left = pidsOf(mux, /./);
        signal(left, "SIGKILL");
        return left.length === 0;
      });
      expect(saved(mux)).toEqual(WHOLE);
      await mux.home.run(["attach", "-b", "test"]);
      expect(await terminals(mux)).toHaveLength(WHOLE.panes);
    });

    test("when the commands die first, and a save follows", async () => {
      await using mux = await startBusy(shell);
      signal(pidsOf(mux, /^sleep/), "SIGTERM");
      await eventually(async () => !(await mux.action("dump-layout")).includes("sleep"));
      await mux.action("rename-tab", "later");
      await eventually(() => mux.home.read(LATEST).includes("later"));
      expect(saved(mux)).toEqual(WHOLE);
      signal([await mux.serverPid()], "SIGTERM");
      await ended(mux);
      expect(saved(mux)).toEqual(WHOLE);
    });

    test.each([2, 3])("when %d shells die first", async (count) => {
      await using mux = await startBusy(shell);
      const server = await mux.serverPid();
      signal(pidsOf(mux, SHELLS).slice(0, count), "SIGKILL");
      if (count < 3) {
        await eventually(async () => (await terminals(mux)).length === 1);
        signal([server], "SIGTERM");
      }
      await ended(mux);
      expect(saved(mux)).toEqual(WHOLE);
    });
  });
}

describe.if(needs("bash"))("what the user ends leaves the save", () => {
  test("a command that is interrupted, and a shell that is exited", async () => {
    await using mux = await startBusy("bash");
    await mux.action("send-keys", "--pane-id", "1", "Ctrl c");
    await mux.action("write-chars", "--pane-id", "0", "exit\r");
    await eventually(async () => (await terminals(mux)).length === 2);
    await eventually(async () => !(await mux.action("dump-layout")).includes("601"));
    signal([await mux.serverPid()], "SIGTERM");
    await ended(mux);
    expect(saved(mux)).toEqual({ panes: 2, commands: ["sleep 602"] });
  });

  test("a killed shell, once the session is used again", async () => {
    await using mux = await startSession();
    await mux.action("new-pane", "--close-on-exit", "--", "sleep", "600");
    await eventually(() => mux.home.read(LATEST).includes("sleep"));
    signal(pidsOf(mux, /^sleep/), "SIGTERM");
    await eventually(async () => (await terminals(mux)).length === 1);
    mux.press("Alt f");
    await eventually(() => !mux.home.read(LATEST).includes("sleep"));
  });
});
