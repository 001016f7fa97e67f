import { expect, test } from "bun:test";
import { INTEGRATED_SHELLS, shellIntegration } from "../../src/cli/shell-integration.ts";
import { eventually, needs, type Screen, startHeadless, startSession } from "../support/index.ts";

const START_UP = {
  bash: [".bashrc", "PS1='upper\\nmine$ '"],
  zsh: [".zshrc", "PS1=$'upper\\nmine$ '"],
  fish: [".config/fish/config.fish", "set fish_greeting; function fish_prompt; echo upper; echo -n 'mine$ '; end"],
} as const;

const hasCopied = (text: string) => (screen: Screen) =>
  screen.output.includes(`\x1b]52;c;${Buffer.from(text).toString("base64")}`);
const numbers = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, at) => from + at).join("\n");

for (const shell of INTEGRATED_SHELLS) {
  test.if(needs(shell))(`scroll mode's keys go by the prompts of ${shell}'s integration`, async () => {
    const [path, text] = START_UP[shell];
    const files = {
      [path]: `${text}\nsource ~/integration\n`,
      integration: shellIntegration(shell),
      // With this folder, fish does not start a job to read every manual page.
      ".local/share/fish/generated_completions/file": "",
    };
    await using mux = await startSession({ columns: 60, rows: 14, files, env: { SHELL: Bun.which(shell)! } });
    const expectView = (view: RegExp) =>
      eventually(async () => expect((await mux.action("dump-screen")).trimEnd()).toMatch(view));
    await expectView(/mine[$]$/);
    for (const [command, end] of [
      ["seq 101 103", "103"],
      ["true", "true"],
      ["seq 201 230", "230"],
    ]) {
      mux.type(`${command}\r`);
      await expectView(new RegExp(`${end}\nupper\nmine[$]$`));
    }

    mux.press("Ctrl s");
    for (const [key, command] of [
      ["[", "seq 201"],
      ["[", "true"],
      ["[", "seq 101"],
      ["]", "true"],
      ["[", "seq 101"],
    ] as const) {
      mux.press(key);
      await expectView(new RegExp(`^upper\nmine[$] ${command}`));
    }

    await mux.action("select-command-at-scroll-position");
    await mux.action("copy");
    const command = `seq 101 103\n${numbers(101, 103)}`;
    // Before version 4, fish does not say where its prompt ends.
    await mux.waitFor((screen) => hasCopied(command)(screen) || hasCopied(`upper\nmine$ ${command}`)(screen));
    mux.press("c");
    await mux.waitFor(hasCopied(numbers(201, 230)));
    expect(mux.screen.output).not.toMatch(/\x1b\]133|[[;]58[:;]/);
  });
}

test("in a pane with no marks, each action says how to get them", async () => {
  await using mux = await startHeadless();
  for (const action of [
    "scroll-to-previous-prompt",
    "scroll-to-next-prompt",
    "select-command-at-scroll-position",
    "copy-last-command-output",
  ]) {
    const { stderr } = await mux.run(["action", action, "--pane-id", "0"]);
    expect(stderr).toContain("girih setup --generate-shell-integration");
  }
});
