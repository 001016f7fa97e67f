import { expect, test } from "bun:test";
import { INTEGRATED_SHELLS, shellIntegration } from "../../src/cli/shell-integration.ts";
import { eventually, needs, startSession } from "../support/index.ts";

/** Each prompt has a line that is nearly as wide as the window, and then shows the window's width. */
const START_UP = {
  bash: [".bashrc", `PS1='TOP${"-".repeat(70)}\\n$COLUMNS$ '`],
  zsh: [".zshrc", "setopt prompt_subst; PS1=$'TOP$\x7b(r:COLUMNS-4::-:)}\\n$COLUMNS$ '"],
  fish: [
    ".config/fish/config.fish",
    `set fish_greeting; function fish_prompt; echo TOP(string repeat -n (math $COLUMNS - 4) -- -); echo -n $COLUMNS'$ '; end`,
  ],
} as const;

for (const shell of INTEGRATED_SHELLS) {
  test.if(needs(shell))(`${shell} leaves no copy of its prompt at a resize, and Ctrl l loses nothing`, async () => {
    const [path, text] = START_UP[shell];
    const files = {
      [path]: `${text}\nsource ~/integration\n`,
      integration: shellIntegration(shell),
      // With this folder, fish does not start a job to read every manual page.
      ".local/share/fish/generated_completions/file": "",
    };
    const env = { SHELL: Bun.which(shell)! };
    await using mux = await startSession({ columns: 80, rows: 20, config: "pane_frames false", files, env });
    const expectText = (pattern: RegExp, ...flags: string[]) =>
      eventually(async () => expect((await mux.action("dump-screen", ...flags)).trimEnd()).toMatch(pattern));
    await expectText(/80[$]$/);
    await mux.action("write-chars", "seq 101 102\r");
    await expectText(/102\nTOP-+\n80[$]$/);

    for (const columns of [60, 30, 80]) {
      mux.screen.resize(columns, 20);
      // Bash draws the same text again.
      if (shell !== "bash") await expectText(new RegExp(`\n${columns}[$]$`));
    }
    await expectText(/^TOP-+\n80[$] seq 101 102\n101\n102\nTOP-+\n80[$]$/, "--full");

    await mux.action("write", "12");
    await expectText(/^TOP-+\n80[$]$/);
    await expectText(/\n101\n102\n/, "--full");
  });
}

test("the scrollback editor gets tabs as tabs", async () => {
  const files = { editor: 'grep -c "^a\tb$" "$1" | sed "s/^/lines with a tab: /"; cat\n' };
  await using mux = await startSession({ files, env: { EDITOR: "sh editor" } });
  await mux.action("write-chars", "printf 'a\\tb\\n'\r");
  await mux.screen.waitFor("a       b");
  await mux.action("edit-scrollback");
  await mux.screen.waitFor("lines with a tab: 1");
});
