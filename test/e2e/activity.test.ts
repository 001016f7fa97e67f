import { describe, expect, test } from "bun:test";
import { INTEGRATED_SHELLS, shellIntegration } from "../../src/cli/shell-integration.ts";
import { crash, eventually, needs, type Session, startHeadless, startSession } from "../support/index.ts";

const RULES = ".config/girih/state-rules.kdl";

async function listed(mux: Session, id = 0) {
  return (await mux.panes()).find((pane) => !pane.is_plugin && pane.id === id)!;
}

function expectState(mux: Session, state: string, source: string, id = 0) {
  return eventually(async () => expect(await listed(mux, id)).toMatchObject({ state, state_source: source }));
}

const enter = (mux: Session, line: string, id = 0) => mux.action("write-chars", "-p", `${id}`, `${line}\n`);
const interrupt = (mux: Session) => mux.action("send-keys", "-p", "0", "Ctrl c");

/** A program that prints each line that it is given, with its escapes read. */
const PRINTER = '#!/bin/sh\nstty -echo\nwhile read -r line; do printf "$line"; done\n';

async function startPrinter(mux: Session, name = "printer") {
  await enter(mux, mux.home.write(name, PRINTER));
  await eventually(async () => expect((await listed(mux)).pane_command).toContain(name));
}

describe("a pane's state", () => {
  test("follows the foreground process, and silence is never idle", async () => {
    await using mux = await startHeadless();
    await expectState(mux, "idle", "process");
    await enter(mux, "(sleep 100; :)");
    await expectState(mux, "working", "process");
    await interrupt(mux);
    await expectState(mux, "idle", "process");
    await startPrinter(mux);
    await enter(mux, "\\033[?2004h");
    expect((await mux.run(["wait", "-p", "0", "--state", "unknown"])).stdout).toBe("unknown\n");
    await enter(mux, "more");
    await expectState(mux, "working", "process");
  });

  test("is exited when the command has ended, until it is run again", async () => {
    await using mux = await startHeadless();
    await mux.run(["run", "--", "sh", "-c", "read line"]);
    await mux.action("set-pane-state", "blocked", "-p", "1");
    await enter(mux, "", 1);
    await expectState(mux, "exited", "exit", 1);
    expect((await mux.run(["action", "set-pane-state", "idle", "-p", "1"])).status).toBe(5);
    await enter(mux, "", 1);
    await expectState(mux, "working", "process", 1);
  });

  test("comes from the first source with an opinion, and each lapses with the job", async () => {
    await using mux = await startHeadless({
      files: { [RULES]: 'rule state="idle" command="^printer$" screen="^ok$"' },
    });
    await startPrinter(mux);
    await enter(mux, "\\033]133;A\\007");
    await expectState(mux, "idle", "prompt");
    await enter(mux, "\\033]133;C\\007");
    await expectState(mux, "working", "process");
    await enter(mux, "\\033]133;B\\007");
    for (const [number, state] of ["idle", "working", "blocked", "working", "blocked"].entries()) {
      await enter(mux, `\\033]9;4;${number};50\\007`);
      await expectState(mux, state, "progress");
    }
    await enter(mux, "\\nok\\n");
    await expectState(mux, "idle", "rule");
    await mux.action("set-pane-state", "working", "--message", "two\x1b steps", "-p", "0");
    expect(await listed(mux)).toMatchObject({ state: "working", state_message: "two steps", attention: false });
    await mux.action("set-pane-state", "--clear", "-p", "0");
    expect(await listed(mux)).toMatchObject({ state_source: "rule", state_message: null });
    await mux.action("set-pane-state", "blocked", "-p", "0");
    await interrupt(mux);
    await expectState(mux, "idle", "process");
  });

  test("is reported for the pane that the hook runs in, and rests while its job is suspended", async () => {
    await using mux = await startHeadless();
    await mux.action("new-pane");
    await enter(mux, "sh -c 'girih action set-pane-state blocked; sleep 100; :'");
    await expectState(mux, "blocked", "report");
    await expectState(mux, "idle", "process", 1);
    await mux.action("send-keys", "-p", "0", "Ctrl z");
    await expectState(mux, "idle", "process");
    await enter(mux, "fg");
    await expectState(mux, "blocked", "report");
  });

  test("does not keep progress that came with only the shell in the foreground", async () => {
    await using mux = await startHeadless();
    await enter(mux, "printf '\\033]9;4;0\\007'");
    await expectState(mux, "idle", "progress");
    await enter(mux, "sleep 100");
    await expectState(mux, "working", "process");
  });

  test("and its attention outlive the server", async () => {
    await using mux = await startHeadless();
    await startPrinter(mux);
    await enter(mux, "\\007");
    await eventually(async () => expect((await listed(mux)).attention).toBe(true));
    await mux.action("set-pane-state", "blocked", "--message", "Sure?", "-p", "0");
    await crash(mux);
    expect(await listed(mux)).toMatchObject({ state: "blocked", state_message: "Sure?", attention: true });
  });
});

describe("rules", () => {
  test("are reloaded on change, and a broken file says where and leaves the last good ones", async () => {
    await using mux = await startSession({ config: "", columns: 140 });
    await startPrinter(mux);
    await enter(mux, "\\033]2;asking\\007");
    mux.home.write(RULES, 'rule state="blocked" title="^asking"');
    await mux.waitFor("asking [blocked]");
    mux.home.write(RULES, '\nrule state="idle" title="("');
    await mux.waitFor("state-rules.kdl:2:25: This is not a regular expression");
    await expectState(mux, "blocked", "rule");
    mux.home.write(RULES, "");
    await mux.waitForGone("[blocked]");
    await mux.waitForGone("state-rules.kdl");
  });

  test("with a catastrophic expression do not stall the session", async () => {
    const rules = 'rule state="idle" screen="^(a+)+$"\nrule state="blocked" screen="a!"';
    await using mux = await startHeadless({ files: { [RULES]: rules } });
    await startPrinter(mux);
    await enter(mux, `\\n${"a".repeat(100)}!`);
    await expectState(mux, "blocked", "rule");
  });

  test("that are too slow together are turned off one by one, with a message", async () => {
    const rules = 'rule state="idle" screen="(?:[ab].?){90}\\\\b[^ab\\\\n]{9}$"\n'.repeat(200);
    await using mux = await startHeadless({ files: { [RULES]: rules }, columns: 400 });
    await startPrinter(mux);
    await enter(mux, `\\n${"ab".repeat(1900)}`);
    await eventually(async () => {
      await mux.panes();
      expect(mux.home.log()).toMatch(/state-rules.kdl:\d+:1: This rule is too slow/);
    });
  });
});

describe("attention", () => {
  test("is set by a bell or a notification, changes no state, and goes with input", async () => {
    await using mux = await startHeadless();
    await startPrinter(mux);
    for (const output of ["\\007", "\\033]9;hi\\007", "\\033]99;;hi\\007", "\\033]777;notify;a;b\\007"]) {
      await enter(mux, output);
      await eventually(async () => expect(await listed(mux)).toMatchObject({ attention: true, state: "working" }));
      await enter(mux, "");
      expect((await listed(mux)).attention).toBe(false);
    }
  });

  test("shows in titles and tabs, and Alt a goes round the panes that need someone", async () => {
    await using mux = await startSession({ columns: 120 });
    await mux.action("new-pane");
    await mux.action("new-tab", "--name", "other");
    await mux.action("new-tab", "--name", "mine");
    await enter(mux, "printf '\\033]9;done\\007'", 2);
    await mux.action("set-pane-state", "blocked", "--message", "Sure?", "-p", "0");
    await mux.action("set-pane-state", "working", "-p", "1");
    await mux.waitFor(/Tab #1 \[blocked\].*other \[!\]/);
    await mux.press("Alt a");
    await mux.waitFor(/Pane #1 \[blocked: Sure\?\].*Pane #2 \[working\]/);
    await mux.press("Alt a");
    await mux.waitForGone("[!]");
    expect((await listed(mux, 2)).attention).toBe(false);
    await mux.action("set-pane-state", "--clear", "-p", "0");
    await mux.waitFor("Tab #1 [working]");
    await mux.press("Alt a");
    await mux.waitFor("No other pane needs you.");
  });

  test("leaves no mark for plain commands, or for a bell in the pane that the user was in", async () => {
    await using mux = await startSession();
    await enter(mux, "printf '\\007'; sleep 100");
    await eventually(async () => expect(await listed(mux)).toMatchObject({ attention: true, state: "working" }));
    // A pane that is left while it still flashes stays marked.
    await eventually(async () => !(await mux.tabs())[0]!.is_flashing_bell);
    await mux.waitForGone("[!]");
    await mux.action("new-pane");
    await mux.waitFor("Pane #2");
    expect(mux.text()).not.toMatch(/\[(!|working|idle)\]/);
  });
});

const START_UP = {
  bash: [".bashrc", `PS1='mine> '\nPROMPT_COMMAND='echo "hook $?";'\nset -u`],
  zsh: [".zshrc", `PS1='mine> '\nprecmd() { echo "hook $?" }\nsetopt nounset`],
  fish: [".config/fish/config.fish", 'function fish_prompt; echo "hook $status"; echo -n "mine> "; end'],
} as const;

for (const shell of INTEGRATED_SHELLS) {
  test.if(needs(shell))(
    `${shell}'s integration, sourced twice, marks commands and keeps the user's prompt`,
    async () => {
      const [path, text] = START_UP[shell];
      const files = {
        [path]: `${text}\nsource ~/integration\nsource ~/integration\n`,
        integration: shellIntegration(shell),
        "é 100%/file": "",
        // With this folder, fish does not start a job to read every manual page.
        ".local/share/fish/generated_completions/file": "",
      };
      await using mux = await startHeadless({ files, env: { SHELL: Bun.which(shell)! } });
      await expectState(mux, "idle", "prompt");
      await enter(mux, "sleep 100");
      await expectState(mux, "working", "process");
      await interrupt(mux);
      await expectState(mux, "idle", "prompt");

      const sent = JSON.parse(await mux.action("write-chars", "--json", "-p", "0", "true\n"));
      expect((await mux.run(["wait", "-p", "0", "--state", "idle", "--since", `${sent.mark}`])).stdout).toBe("idle\n");

      const terminal = mux.home.open(["-i"], { program: Bun.which(shell)!, cwd: "é 100%" });
      await terminal.waitFor("mine>");
      await terminal.type("\r");
      await terminal.waitFor(/mine>[\s\S]*mine>/);
      await terminal.type("sh -c 'exit 7'\r");
      await terminal.waitFor(/hook 7\s+mine>/);
      const output = terminal.output;
      expect(output.match(/\]133;[CD][;\d]*/g)).toEqual(["]133;C", "]133;D;7"]);
      expect(output).toContain(`${mux.home.path}/%C3%A9%20100%25\x07`);
    },
  );
}

test("a report from outside the session never lands on the focused pane", async () => {
  await using mux = await startHeadless();
  expect((await mux.run(["action", "set-pane-state", "blocked"])).status).toBe(2);
  expect((await listed(mux)).state).not.toBe("blocked");
});
