import { expect, test } from "bun:test";
import { readlinkSync } from "node:fs";
import { createHome, EXECUTABLE, needs, startHeadless } from "../support/index.ts";

async function installed(home, name) {
  await home.run(["setup", "--link-zellij", "bin"]);
  const env = { PATH: `${home.path}/bin:${process.env.PATH}` };
  const script = await home.run(["setup", "--generate-completion", name], { program: `${home.path}/bin/zellij` });
  home.write("completions", script.stdout);
  return env;
}

const SHELLS = {
  bash: { args: ["--norc"], load: "source ./completions" },
  zsh: { args: ["-f"], load: "autoload -U compinit; compinit -u -D; source ./completions" },
  fish: { args: ["--no-config"], load: "set fish_autosuggestion_enabled 0; source ./completions" },
};

const COMPLETIONS = [
  ["zellij list-se", "zellij list-sessions"],
  ["zellij -s action ac are-fl", "zellij -s action ac are-floating-panes-visible"],
  ["zellij r -f --block-until-exit-s", "zellij r -f --block-until-exit-success"],
  ["zellij action new-pane -d ri", "zellij action new-pane -d right"],
  ["zellij action resize dec", "zellij action resize decrease"],
  ["zellij attach x options --on-force-close de", "zellij attach x options --on-force-close detach"],
  ["zellij kill-session te", "zellij kill-session test"],
  ["zellij edit compl", "zellij edit completions"],
];

for (const [shell, { args, load }] of Object.entries(SHELLS)) {
  test.if(needs(shell))(`${shell} completes commands, flags, values, sessions and files`, async () => {
    await using mux = await startHeadless();
    const env = await installed(mux.home, shell);
    const screen = mux.home.open(args, { program: Bun.which(shell)!, env, columns: 160 });
    await screen.waitFor(/\S/);
    screen.type(`${load}; echo load''ed\r`);
    await screen.waitFor("loaded");
    for (const [typed, completed] of COMPLETIONS) {
      screen.type(`\x15${typed}\t`);
      await screen.waitFor(completed!);
    }
    expect(screen.text()).not.toMatch(/error|not found/i);
  });

  test.if(needs(shell))(`${shell} starts a session only outside one, and exits only if that worked`, async () => {
    await using home = createHome();
    home.write("bin/girih", '#!/bin/sh\necho "girih $*"\nexit $OUTCOME\n');
    home.write("start", (await home.run(["setup", "--generate-auto-start", shell])).stdout);
    const start = async (variables) => {
      const env = { PATH: `${home.path}/bin:${process.env.PATH}`, OUTCOME: "0", ...variables };
      return (await home.run([...args, "-c", "source ./start; echo stayed"], { program: shell, env })).stdout;
    };
    expect(await start({})).toBe("girih \nstayed\n");
    expect(await start({ ZELLIJ: "0" })).toBe("stayed\n");
    expect(await start({ ZELLIJ_AUTO_ATTACH: "true", ZELLIJ_AUTO_EXIT: "true" })).toBe("girih attach -c\n");
    expect(await start({ ZELLIJ_AUTO_EXIT: "true", OUTCOME: "1" })).toBe("girih \nstayed\n");
  });
}

test("every shell's completions name the actions, and an unknown shell exits 1", async () => {
  await using home = createHome();
  for (const shell of ["bash", "zsh", "fish", "elvish", "powershell"]) {
    const { stdout } = await home.run(["setup", "--generate-completion", shell]);
    expect(stdout).toContain("girih list-sessions");
    expect(stdout).toContain("toggle-floating-panes");
  }
  for (const flag of ["--generate-completion", "--generate-auto-start", "--generate-shell-integration"])
    expect(await home.run(["setup", flag, "constructor"])).toMatchObject({ status: 1, stdout: "" });
});

test("the link named zellij gives Zellij's version, and replaces nothing", async () => {
  await using home = createHome();
  for (const _ of ["first", "again"]) expect((await home.run(["setup", "--link-zellij", "new/bin"])).status).toBe(0);
  const program = `${home.path}/new/bin/zellij`;
  expect(readlinkSync(program)).toBe(EXECUTABLE);
  expect((await home.run(["--version"], { program })).stdout).toBe("zellij 0.45.0\n");
  expect((await home.run(["action", "help"], { program })).stdout).toContain("Usage: zellij action");
  home.write("taken/zellij", "the real one");
  expect(await home.run(["setup", "--link-zellij", "taken"])).toMatchObject({ status: 4, stdout: "" });
  expect(home.read("taken/zellij")).toBe("the real one");
  expect((await home.run(["setup", "--link-zellij", "taken/zellij"])).status).toBe(1);
});
