import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { createHome } from "../support/index.ts";

async function check(files: Record<string, string>) {
  await using home = createHome();
  const paths = Object.entries(files).map(([name, text]) => home.write(name, text));
  const root = paths[0]!.slice(0, -Object.keys(files)[0]!.length);
  const { status, stdout, stderr } = await home.run(["setup", "--check"]);
  const warnings = stderr.replaceAll(root, "").split("\n").filter(Boolean);
  return { status, stdout: stdout.replaceAll(root, ""), warnings, hasRun: existsSync(`${root}ran`) };
}

test("setup --check names the lines of a tmux config that have no effect, and runs none", async () => {
  const { status, stdout, warnings, hasRun } = await check({
    ".tmux.conf": [
      "set -g mouse on",
      "setw -g xterm-keys on",
      "set -g status-utf8 on",
      "set -g base-index one",
      "bind Nope next-window",
      "bind x wibble",
      "run 'touch ~/ran'",
      "if 'touch ~/ran' 'set -g utf8 on' { set -g xterm-keys off }",
      '%if "#(touch ~/ran)"',
      "set -g never on",
      "%endif",
      "source -F '#{d:current_file}/more.conf' ~/absent",
      "source -q ~/absent ~/.tmux.conf",
      "bind -T copy-mode y send -X yank",
    ].join("\r\n"),
    "more.conf": "set -g mouse on\nwobble\n",
  });
  expect(warnings.map((warning) => warning.replace(/(has no effect).*/, "$1"))).toEqual([
    ".tmux.conf:2: warning: xterm-keys has no effect",
    ".tmux.conf:3: warning: invalid option: status-utf8",
    ".tmux.conf:4: warning: value is invalid: one",
    ".tmux.conf:5: warning: unknown key: Nope",
    ".tmux.conf:6: warning: unknown command: wibble",
    ".tmux.conf:8: warning: xterm-keys has no effect",
    "more.conf:2: warning: unknown command: wobble, so none of this file is run",
    ".tmux.conf:12: warning: No such file or directory: absent",
    ".tmux.conf:14: warning: unknown copy-mode command: yank",
  ]);
  expect(stdout).toContain("tmux config:    .tmux.conf, more.conf (shell commands not run)\n");
  expect({ status, hasRun }).toEqual({ status: 0, hasRun: false });
});

test("a config that all works has no warnings", async () => {
  const { stdout, warnings } = await check({
    ".config/tmux/tmux.conf":
      "set -gq status-utf8 on\nset -g @a 1\n%if #{!:#{@b}}\nset -g default-shell /bin/sh\n%endif",
  });
  expect(warnings).toEqual([]);
  expect(stdout).toEndWith("tmux config:    .config/tmux/tmux.conf\nNo errors or warnings.\n");
});
