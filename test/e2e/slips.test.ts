import { describe, expect, test } from "bun:test";
import { type AttachedSession, eventually, type Session, startSession } from "../support/index.ts";

const terminals = async (mux: Session): Promise<number[]> =>
  (await mux.panes()).filter((pane) => !pane.is_plugin).map(({ id }) => id);
const expectTerminals = (mux: Session, ids: number[]): Promise<unknown> =>
  eventually(async () => expect(await terminals(mux)).toEqual(ids));

/** Opens pane 1 and types a line into it. The line prints `started` when it has. */
async function secondPane(mux: AttachedSession, line: string, opener = "new-pane"): Promise<void> {
  await mux.action(opener);
  await mux.action("wait", "--pane-id", "1", "--text", "$");
  mux.type(`${line}\r`);
  await mux.waitFor(/(?:^|│)started/m);
}

const BUSY = "sh -c 'echo started; exec cat'";

describe("a person is asked", () => {
  test.each([
    ["a foreground job", BUSY, /cat|sh/],
    ["a background job", "sleep 99 </dev/null >/dev/null 2>&1 & echo started", /sleep|bash/],
    ["a suspended job", "sh -c 'kill -STOP $$'; echo started", /sh/],
    ["a command substitution", "x=$(echo started >&2; cat)", /cat|sh/],
    ["a subshell", "(echo started; read line)", /sh/],
    ["a job of a shell within the shell", "bash --norc -i\rsleep 99 & printf '\\nstart%s\\n' ed", /sleep|bash/],
  ])("before %s dies", async (_, line, name) => {
    await using mux = await startSession({ columns: 160 });
    await secondPane(mux, line);
    mux.press("Ctrl q");
    await mux.waitFor(new RegExp(`Still running: (${name.source})\\. Quit`));
    mux.press("n", "Ctrl p", "x");
    await mux.waitFor("Close the pane?");
    expect(await terminals(mux)).toEqual([0, 1]);
    mux.press("y");
    await expectTerminals(mux, [0]);
  });

  test.each([
    ["a tab", "new-tab", ["Ctrl t", "x"], "Close the tab?"],
    ["a group", "new-pane", ["Alt p", "c"], "Close the marked panes?"],
    ["a replaced pane", "new-pane", ["F2"], "Replace the pane?"],
    ["what a layout has no place for", "new-pane", ["F3"], "has no place for?"],
    ["a pane from the palette", "new-pane", ["Ctrl b", ":", ..."close-pane", "Enter"], "Close the pane?"],
  ])("before %s closes, and any other key cancels", async (_, opener, keys, question) => {
    const config = `keybinds { normal {
      bind "F2" { Run "cat" { in_place true; close_replaced_pane true; }; }
      bind "F3" { OverrideLayout; }
    }; }`;
    await using mux = await startSession({ columns: 120, config });
    await secondPane(mux, BUSY, opener);
    for (const key of keys) {
      mux.press(key);
      if (key === ":") await mux.waitFor("Command Palette");
    }
    await mux.waitFor(question);
    mux.press("x");
    await mux.waitForGone(question);
    expect(await terminals(mux)).toEqual([0, 1]);
  });

  test("about the pane that had the focus, wherever that is by the answer", async () => {
    await using mux = await startSession({ columns: 120 });
    await secondPane(mux, BUSY);
    mux.press("Ctrl b", "x");
    await mux.waitFor("Close the pane?");
    await mux.action("focus-pane-id", "0");
    mux.press("y");
    await expectTerminals(mux, [0]);
  });

  test("about a hidden pane that would end with the last one in sight", async () => {
    await using mux = await startSession({ columns: 120 });
    await mux.action("run-hidden", "--", "cat");
    mux.press("Ctrl p", "x");
    await mux.waitFor("Still running: cat. Close the pane?");
  });
});

test.each([
  ["a job without job control", String.raw`set +m; sh -c 'printf "\nstarted\n"; exec sleep 99' &`, "(?:sleep|sh)"],
  ["a loop of builtins", "echo started; while :; do read -t 1 x; done", "bash"],
])("a person is asked about %s", async (_, line, name) => {
  await using mux = await startSession({ columns: 160, env: { SHELL: "/bin/bash" }, files: { ".bashrc": "PS1='$ '" } });
  await secondPane(mux, line);
  mux.press("Ctrl p", "x");
  await mux.waitFor(new RegExp(`Still running: ${name}\\. Close`));
});

test.each([
  ["an idle shell", "", "echo started"],
  ["a shell with a helper", "", "exec 3< <(sleep 99); echo started"],
  ["a shell with a coprocess", "", "coproc { echo; exec cat; }; read -u $COPROC; echo started"],
  ["a job, with confirm_close false,", "confirm_close false", BUSY],
])("%s closes at once", async (_, config, line) => {
  await using mux = await startSession({
    columns: 160,
    config,
    env: { SHELL: "/bin/bash" },
    files: { ".bashrc": "PS1='$ '" },
  });
  await secondPane(mux, line);
  mux.press("Ctrl p", "x");
  await expectTerminals(mux, [0]);
});

describe("a pane's script", () => {
  /** Has pane 0 run `script` once a person has opened a tab and gone to it. Gives its exit status. */
  async function afterPersonLeaves(mux: AttachedSession, script: string): Promise<string> {
    mux.type(`until [ -e go ]; do sleep 0.02; done; ${script} 2>said; echo $? >status\r`);
    mux.press("Ctrl t", "n");
    await expectTerminals(mux, [0, 1]);
    mux.home.write("go", "");
    await eventually(() => expect(mux.home.read("status")).toMatch(/\n/));
    return mux.home.read("status").trim();
  }

  test.each([
    "close-pane",
    "close-tab",
    "clear",
    "new-pane -c --block-until-exit -- true; zellij action close-pane",
    "new-pane; zellij action close-pane; zellij action close-pane",
    "new-pane --in-place --close-replaced-pane",
    "override-layout compact --apply-only-to-active-tab",
  ])("cannot %s where a person has gone", async (words) => {
    await using mux = await startSession();
    expect(await afterPersonLeaves(mux, `zellij action ${words}`)).not.toBe("0");
    expect(mux.home.read("said")).toContain("Someone has moved the focus");
    expect(await terminals(mux)).toEqual([0, 1]);
  });

  test.each([
    ["names its target", "zellij action close-pane --pane-id 1", [0]],
    ["only types there", "zellij action write-chars x", [0, 1]],
    ["goes there itself", "zellij action go-to-tab 2; zellij action close-tab", [0]],
    ["opens a layout", "zellij action new-tab --layout compact; zellij action close-tab", [0, 1]],
    ["closes a busy pane that it opened", "zellij run -- cat; zellij action close-pane", [0, 1]],
  ])("is neither refused nor asked if it %s", async (_, script, left) => {
    await using mux = await startSession();
    expect(await afterPersonLeaves(mux, script)).toBe("0");
    expect(await terminals(mux)).toEqual(left);
  });
});
