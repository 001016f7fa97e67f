import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { type AttachedSession, crash, eventually, needs, type Session, startSession } from "../support/index.ts";

const LATEST = ".local/state/girih/sessions/test/session-layout.kdl";
/** Logs how it was run, and then takes a title as npm does. */
const TOOL = `#!/bin/bash
echo "$DRY|\${PWD#$HOME}|$*" >> ~/runs
echo "started $(wc -l < ~/runs)" >/dev/tty
exec -a "tool $*" cat >/dev/null </dev/tty
`;
const RC = {
  ".bashrc": "PS1='$ '; PATH=~/bin:$PATH; alias dry='DRY=1 tool'\n",
  ".zshrc": "PS1='$ '; RPS1='[%*]'; PATH=~/bin:$PATH; alias dry='DRY=1 tool'; bindkey -e\n",
  ".config/fish/config.fish": `set fish_greeting; set PATH ~/bin $PATH; alias dry 'DRY=1 tool'
    function fish_prompt; echo -n '$ '; end; function fish_right_prompt; date +[%T]; end\n`,
  // Or fish would make completions from all the manual pages.
  ".local/share/fish/generated_completions/none": "",
};
const UP = "\x1b[A";

function start(shell: string, files: Record<string, string> = {}, config?: string) {
  const all = { ...RC, "bin/tool": TOOL, "sub/file": "", ...files };
  return startSession({ env: { SHELL: Bun.which(shell)! }, files: all, config, ready: /[$❯]/ });
}

const paneText = (mux: Session) => mux.action("dump-screen", "--full", "--pane-id", "0");
const shows = (mux: Session, text: string | RegExp) =>
  eventually(async () => expect(await paneText(mux)).toMatch(text));
const runs = (mux: Session) => mux.home.read("runs").trimEnd().split("\n");
const started = (mux: Session, count = 1) => shows(mux, `started ${count}`);
/** The last row is a prompt with this on it, and perhaps a right prompt. */
const atPrompt = (mux: Session, text = "") =>
  shows(mux, new RegExp(`(?:^|\\s)\\$${RegExp.escape(text && ` ${text}`)} *(?:\\[[\\d:]+\\])?\\s*$`));

async function restart(mux: Session, ...flags: string[]) {
  await mux.home.run(["kill-session", "test"]);
  expect(await mux.home.run(["attach", "-b", "test", ...flags])).toMatchObject({ status: 0, stderr: "" });
}

async function savedCommand(mux: Session) {
  await mux.action("save-session");
  const [tab] = JSON.parse(mux.home.read(LATEST).split("// girih-details ")[1]!).tabs;
  return tab.panes.find(({ found }) => found)?.found;
}

async function interrupt(mux: AttachedSession) {
  mux.type("\x03");
  await atPrompt(mux);
}

for (const shell of ["bash", "zsh", "fish"]) {
  describe.if(needs(shell))(shell, () => {
    test.each([
      ["a variable", "DRY=1 tool run dev"],
      ["an alias", "dry 'two  words' \"é漢\""],
      ["a pipeline and a redirection", "echo x | tool a 2>errors | cat"],
      ["a change of directory", "cd sub && tool b"],
      ["a line that wraps", `DRY=1 tool ${"abcdefg ".repeat(25)}end`],
      ...(shell === "fish" ? [] : [["a subshell", "(cd sub && DRY=1 tool c)"]]),
    ])("-f runs the typed line again, with %s", async (_, line) => {
      await using mux = await start(shell);
      mux.type(`${line}\r`);
      await started(mux);
      expect(await savedCommand(mux)).toMatchObject({ text: line, cwd: mux.home.path });
      await restart(mux, "-f");
      await started(mux, 2);
      expect(runs(mux)[1]).toBe(runs(mux)[0]!);
    });

    test("the line waits at a prompt, through saves and a crash, and quitting it leaves a shell", async () => {
      await using mux = await start(shell);
      mux.type("DRY=1 tool dev\r");
      await started(mux);
      for (const _ of [1, 2]) {
        await restart(mux);
        await atPrompt(mux, "DRY=1 tool dev");
      }
      expect((await mux.home.run(["upgrade-session", "test"])).status).toBe(0);
      await crash(mux);
      await atPrompt(mux, "DRY=1 tool dev");
      expect([runs(mux).length, (await savedCommand(mux)).text]).toEqual([1, "DRY=1 tool dev"]);
      await mux.action("send-keys", "Enter");
      await started(mux, 2);
      expect((await savedCommand(mux)).text).toBe("DRY=1 tool dev");
      await crash(mux);
      expect((await savedCommand(mux)).text).toBe("DRY=1 tool dev");
      await mux.action("send-keys", "Ctrl c");
      await atPrompt(mux);
      expect([runs(mux), await savedCommand(mux)]).toEqual([["1||dev", "1||dev"], undefined]);
    });

    test("lines that are recalled, edited, completed, suggested, pasted or sent", async () => {
      await using mux = await start(shell);
      const ways: [() => unknown, string][] = [
        [() => mux.type("tool one two\r"), "tool one two"],
        [() => mux.type(`${UP}\x01DRY=1 \r`), "DRY=1 tool one two"],
        [() => mux.type("tool xx\x7f\x7fsub/fi\t\r"), "tool sub/file"],
        // Fish suggests the rest of the first line.
        [async () => [mux.type("tool on"), await shows(mux, /\$ tool on[^\n]*\s*$/), mux.type("\r")], "tool on"],
        [() => [mux.paste("cd .\ntool pasted"), mux.type("\r")], "cd .\ntool pasted"],
        [() => mux.action("write-chars", "dry sent\r"), "dry sent"],
        [() => mux.action("paste", "--submit", "dry submitted"), "dry submitted"],
        [() => mux.type("DRY=1 \\\rtool more\r"), expect.stringMatching(/^DRY=1 \\\n *tool more$/)],
      ];
      for (const [index, [enter, text]] of ways.entries()) {
        await enter();
        await started(mux, index + 1);
        expect(await savedCommand(mux)).toMatchObject({ text, isSure: true });
        await interrupt(mux);
      }
    });

    test("a line that is typed ahead, whole or in part", async () => {
      await using mux = await start(shell, {
        "bin/slow": "#!/bin/sh\necho slow-began; until [ -e go ]; do sleep 0.02; done; rm go",
      });
      mux.type("cd sub\rDRY=1 tool ahead\r");
      await started(mux);
      expect(await savedCommand(mux)).toMatchObject({ text: "DRY=1 tool ahead", cwd: `${mux.home.path}/sub` });
      await interrupt(mux);
      mux.type("slow\r");
      await shows(mux, "slow-began");
      mux.type("DRY=2 ");
      await shows(mux, "DRY=2");
      mux.home.write("sub/go", "");
      await atPrompt(mux, "DRY=2");
      mux.type("tool late\r");
      await started(mux, 2);
      expect((await savedCommand(mux)).text).toBe("DRY=2 tool late");
    });

    test("a line that is drawn again, after Ctrl-L or a resize", async () => {
      await using mux = await start(shell);
      mux.type("seq 3\r");
      await shows(mux, /3\n\$/);
      mux.type("dry a\x0cb\r");
      await started(mux);
      expect((await savedCommand(mux)).text).toBe("dry ab");
      await interrupt(mux);
      const long = `tool ${"x".repeat(100)}-end`;
      mux.type(long);
      await shows(mux, "-end");
      mux.resize(50, 24);
      await eventually(async () => (await mux.panes()).some(({ pane_columns }) => pane_columns === 50));
      mux.type("\r");
      await started(mux, 2);
      expect([long, undefined]).toContain((await savedCommand(mux)).text);
    });

    test("a line with a leading space is not saved, nor its arguments", async () => {
      await using mux = await start(shell);
      mux.type(" tool hunter2\r");
      await started(mux);
      expect(await savedCommand(mux)).toBeUndefined();
      await crash(mux);
      expect(await savedCommand(mux)).toBeUndefined();
      expect(mux.home.read(LATEST) + (await mux.action("dump-layout"))).not.toContain("hunter2");
    });

    test("what is typed to a program is not taken for a line", async () => {
      const ask = "#!/bin/bash\nread -rsp 'Password: ' secret; echo; read -rep '$ ' answer; echo thanks";
      await using mux = await start(shell, { "bin/ask": ask });
      mux.type("ask && tool after\r");
      await shows(mux, "Password:");
      mux.type("hunter2\r");
      await atPrompt(mux);
      expect((await savedCommand(mux)).text).toBe("ask && tool after");
      mux.type("tool answer\r");
      await started(mux);
      expect((await savedCommand(mux)).text).toBe("ask && tool after");
      expect(mux.home.read(LATEST)).not.toMatch(/hunter2|answer/);
    });

    test("a job that `fg` has brought back has its own line", async () => {
      await using mux = await start(shell);
      mux.type("DRY=1 tool first\r");
      await started(mux);
      await savedCommand(mux);
      mux.type("\x1a");
      await atPrompt(mux);
      mux.type("fg\r");
      await eventually(async () => expect((await savedCommand(mux))?.text).toBe("DRY=1 tool first"));
    });

    test("with girih's shell integration", async () => {
      const file = Object.keys(RC).find((name) => name.includes(shell))!;
      const source = `girih setup --generate-shell-integration ${shell}`;
      await using mux = await start(shell, {
        [file]: RC[file] + (shell === "fish" ? `${source} | source` : `eval "$(${source})"`),
      });
      mux.type("cd .\rdry marked\r");
      await started(mux);
      await interrupt(mux);
      mux.type(`${UP} more\r`);
      await started(mux, 2);
      await restart(mux, "-f");
      await started(mux, 3);
      expect(runs(mux)[2]).toBe("1||marked more");
    });
  });
}

describe.if(needs("bash"))("what is not certain runs nothing unasked", () => {
  test.each([
    ["history expansion", "echo tool\r", "!$ again\r"],
    ["an answer to read", "read -ep 'Name: ' name; tool asked\r", "ada\r"],
  ])("%s", async (_, first, second) => {
    await using mux = await start("bash");
    mux.type(first);
    await shows(mux, /\n(?:tool\n\$|Name:)/);
    mux.type(second);
    await started(mux);
    await restart(mux, "-f");
    await atPrompt(mux);
    expect(await paneText(mux)).toMatch(/Was running: tool a\w+\nThe line that started it is not known/);
    expect(runs(mux)).toHaveLength(1);
  });

  test.each([
    ["in a nested shell", "DRY=1 bash\r", "tool nested", "may not do the same here"],
    ["with a variable that is gone", "where=here\r", "tool $where", "$where may not be set"],
    ["after an export", "export DRY=1\r", "tool deploy", "may not do the same here"],
    ["after a private export", " export DRY=1\r", "tool deploy", "may not do the same here"],
    ["after a file was sourced", ". sub/file\r", "tool deploy", "may not do the same here"],
    ["after an alias was made", "alias tool='tool -n'\r", "tool deploy", "may not do the same here"],
    ["that goes back a directory", "cd sub\r", "cd - && tool back", "may not do the same here"],
  ])("a line typed %s is only offered", async (_, first, line, reason) => {
    await using mux = await start("bash");
    mux.type(first);
    await shows(mux, /\n\$\s*$/);
    mux.type(`${line}\r`);
    await started(mux);
    await restart(mux, "-f");
    await atPrompt(mux, line);
    expect([await paneText(mux), runs(mux).length]).toEqual([expect.stringContaining(reason), 1]);
  });

  test("a change to the shell is remembered through a crash", async () => {
    await using mux = await start("bash");
    mux.type("export DRY=1\r");
    await shows(mux, /\n\$\s*$/);
    await savedCommand(mux);
    await crash(mux);
    await mux.action("write-chars", "tool later\r");
    await started(mux);
    expect((await savedCommand(mux)).isSure).toBeUndefined();
  });

  test.each([
    ["among the keys", "tool ", "echo 'GET > victim'", "deploy"],
    ["within a word", "tool dep", "printf ...", "loy"],
    ["before the keys", "", "printf 'Compiled: '", "tool deploy"],
    ["after the keys", "tool deploy", "printf ' done'", ""],
    ["on an edited line", "tool xx\x7f\x7f", "printf 'noise '", "deploy"],
  ])("what a background job prints %s is never part of a line", async (_, before, print, after) => {
    await using mux = await start("bash", { "bin/noise": `#!/bin/sh\nuntil [ -e go ]; do sleep 0.02; done; ${print}` });
    mux.type("noise &\r");
    await shows(mux, /\n\$\s*$/);
    mux.type(before);
    await shows(mux, `\n$ ${before.slice(0, 4)}`.trimEnd());
    const quiet = await paneText(mux);
    mux.home.write("go", "");
    await eventually(async () => (await paneText(mux)) !== quiet);
    await eventually(() => !mux.home.processes().some(({ command }) => command.includes("noise")));
    mux.type(`${after}\r`);
    await started(mux);
    expect([undefined, "tool deploy"]).toContain((await savedCommand(mux)).text);
  });

  test.each([
    ["a literal tab", ["tool 'a\x16\tb'\r"], undefined],
    ["an escaped blank at the end", ["tool a", "\\ \r"], "tool a\\ "],
    ["blanks before a line break in quotes", ["tool 'one", "  \r", "two'\r"], "tool 'one  \ntwo'"],
  ])("a line with %s is exact or unknown", async (_, writes, text) => {
    await using mux = await start("bash");
    for (const keys of writes) {
      const before = await paneText(mux);
      mux.type(keys);
      await eventually(async () => (await paneText(mux)) !== before);
    }
    await shows(mux, "started");
    expect((await savedCommand(mux)).text).toBe(text);
  });

  test.each([" sleep 612", "sleep $((600 + 12))"])(
    "`fg` does not bring the arguments of %j into a save",
    async (line) => {
      await using mux = await start("bash");
      mux.type(`${line} &\r`);
      await shows(mux, /\n\$\s*$/);
      mux.type("fg\r");
      await eventually(async () => (await mux.panes()).some((pane) => `${pane.foreground_command}`.includes("612")));
      expect(await savedCommand(mux)).toBeUndefined();
    },
  );

  test("a line whose directory has gone is only offered", async () => {
    await using mux = await start("bash");
    mux.type("mkdir gone; cd gone\rtool here\r");
    await started(mux);
    await mux.home.run(["kill-session", "test"]);
    await mux.home.run(["gone"], { program: "rmdir" });
    await mux.home.run(["attach", "-b", "-f", "test"]);
    await atPrompt(mux, "tool here");
    expect([runs(mux).length, (await savedCommand(mux)).cwd]).toEqual([1, `${mux.home.path}/gone`]);
  });

  test("a question in a start-up file is not answered with the line", async () => {
    await using mux = await start("bash");
    mux.type("tool once\r");
    await started(mux);
    mux.home.write(".bashrc", `${RC[".bashrc"]}read -p 'Update? ' reply; echo "$reply" > reply`);
    await restart(mux, "-f");
    await shows(mux, "Update?");
    expect([(await savedCommand(mux)).text, existsSync(`${mux.home.path}/reply`)]).toEqual(["tool once", false]);
    await mux.action("write-chars", "n\r");
    await atPrompt(mux, "tool once");
    expect(mux.home.read("reply")).toBe("n\n");
  });
});

describe.if(needs("bash", "zsh"))("other prompts", () => {
  const transient = `setopt prompt_subst; PS1='long prompt ❯ '
    shorten() { PS1='❯ '; zle reset-prompt; PS1='long prompt ❯ ' }; zle -N zle-line-finish shorten`;
  test.each([
    ["with no bracketed paste", "bash", ".bashrc", "bind 'set enable-bracketed-paste off'"],
    ["of two rows with a clock", "bash", ".bashrc", String.raw`PS1='\u \w\n\t \$ $ '`],
    ["that is transient", "zsh", ".zshrc", transient],
  ])("one %s", async (_, shell, file, text) => {
    await using mux = await start(shell, { [file]: RC[file] + text });
    mux.type("dry x");
    await shows(mux, "dry x");
    mux.type("\r");
    await started(mux);
    await restart(mux, "-f");
    await started(mux, 2);
    expect(runs(mux)).toEqual(["1||x", "1||x"]);
  });
});

test.if(needs("bash"))("a line that was typed in a directory behind a link runs again there", async () => {
  await using mux = await start("bash");
  mux.type("ln -s sub link; cd link; echo moved-$?\r");
  await shows(mux, /moved-0\n\$/);
  mux.type("tool linked\r");
  await started(mux);
  await restart(mux, "-f");
  await started(mux, 2);
  expect(runs(mux)[1]).toMatch(/^\|\/(?:link|sub)\|linked$/);
});

describe.if(needs("bash"))("dump-layout", () => {
  test.each([
    ["tool run dev", /command="tool".*\n *args "run" "dev"/],
    ["DRY=1 tool dev", /command="bash".*\n *args "-ic" "DRY=1 tool dev"/],
  ])("has %j as it was typed", async (line, pane) => {
    await using mux = await start("bash");
    mux.type(`${line}\r`);
    await started(mux);
    const dump = await mux.action("dump-layout");
    expect(dump).toMatch(pane);
    await restart(mux);
    expect(await mux.action("dump-layout")).toBe(dump);
  });
});
