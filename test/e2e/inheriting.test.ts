// What a pane's program takes from the shell in which the user ran girih.

import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { PROJECT_ROOT } from "../support/home.ts";
import { createHome, EXECUTABLE, eventually, type Home, needs, startHeadless, startSession } from "../support/index.ts";

const IS_LINUX = process.platform === "linux";

/** A PATH on which `girih` does what bin/girih does once it has found the executable. */
function pathWithGirih(home: Home): string {
  const script = `#!/bin/sh\n. '${PROJECT_ROOT}/scripts/hand-over.sh'\nexec '${EXECUTABLE}' "$@"`;
  return `${dirname(home.write("bin/girih", script))}:${process.env.PATH}`;
}

/** A shell can make bytes that a test's strings cannot. What it prints has one character for each byte. */
async function runScript(home: Home, script: string): Promise<string> {
  const words = ["-ec", `exec >"$HOME/printed"\n${script}`];
  const result = await home.run(words, { program: "/bin/sh", env: { PATH: pathWithGirih(home) } });
  expect(result).toMatchObject({ status: 0, stderr: "" });
  return readFileSync(`${home.path}/printed`, "latin1");
}

test.if(IS_LINUX)("variables arrive byte for byte, whatever their names and sizes, even after an upgrade", async () => {
  await using home = createHome();
  const printed = await runScript(
    home,
    `big=$(printf %0100000d 0)
    env 'BASH_FUNC_m%%=() { :; }' a.b=1 my-token= "OLD=$(printf 'caf\\351')" "A=$big" "B=$big" girih attach -b s
    girih upgrade-session s >/dev/null
    girih run --block-until-exit -- cp /proc/self/environ seen
    cat seen`,
  );
  const variables = printed.split("\0");
  const big = "0".repeat(100_000);
  expect(variables).toContainValues(["BASH_FUNC_m%%=() { :; }", "a.b=1", "my-token=", "OLD=caf\xe9", `B=${big}`]);
  expect(variables.filter((entry) => /^(GIRIH_(?!PANE_|LOOK=)|BUN_)/.test(entry))).toEqual([]);
});

test.if(IS_LINUX)("arguments and directories that are not UTF-8 arrive as they are", async () => {
  await using home = createHome();
  const printed = await runScript(
    home,
    `girih attach -b s
    name=$(printf 'caf\\351'); mkdir "$name"; cd "$name"
    girih run --block-until-exit -- sh -c 'printf "%s|" "\${PWD##*/}" "$@" >seen' sh "$name" ''
    cat seen`,
  );
  expect(printed).toBe("caf\xe9|caf\xe9||");
});

test("limits and the umask are the user's, and not the runtime's", async () => {
  await using home = createHome();
  const printed = await runScript(
    home,
    `(ulimit -Sn 300; ulimit -Ss 4000; umask 027; exec girih attach -b s)
    girih run --block-until-exit -- sh -c '(ulimit -Sn; ulimit -Ss; umask) >seen'
    cat seen`,
  );
  expect(printed).toBe("300\n4000\n0027\n");
});

test("the user's settings for Bun reach panes, and disturb girih neither outside nor inside them", async () => {
  await using home = createHome();
  const printed = await runScript(
    home,
    `export BUN_BE_BUN=1 BUN_OPTIONS='--preload ./setup.ts'
    BUN_JSC_unknown=1 girih attach -b s
    girih run --block-until-exit -- sh -c 'exec >seen; echo "$BUN_OPTIONS$BUN_JSC_unknown"; unset BUN_JSC_unknown; girih ls -s; zellij ls -s'
    cat seen`,
  );
  expect(printed).toBe("--preload ./setup.ts1\ns\ns\n");
});

test.each([
  ["its own", "stty erase ^H -ixon", /erase = \^H;.* -ixon/s],
  ["the usual ones, if a line editor has it", "stty erase ^H -icanon -echo", /erase = \^\?;.* icanon/s],
])("a pane's terminal has the settings of the user's: %s", async (_, setUp, expected) => {
  await using home = createHome();
  const screen = home.open(["-c", `${setUp}; girih`], { program: "/bin/sh", env: { PATH: pathWithGirih(home) } });
  await screen.waitForPrompt();
  screen.type("stty -a >part; mv part seen\r");
  await eventually(() => existsSync(`${home.path}/seen`));
  expect(home.read("seen")).toMatch(expected);
});

test("variables that name a terminal are the latest client's, and TERM_PROGRAM is girih", async () => {
  const env = { TERM_PROGRAM: "Apple_Terminal", TERM_SESSION_ID: "w0", KITTY_WINDOW_ID: "4", TMUX_PANE: "%1" };
  await using mux = await startHeadless({ env });
  await mux.attach({ env: { KITTY_WINDOW_ID: "7", TMUX_PANE: undefined, WEZTERM_PANE: "2" } });
  const script = 'echo "$TERM_PROGRAM,$TERM_SESSION_ID,$KITTY_WINDOW_ID,$TMUX_PANE,$WEZTERM_PANE" >seen';
  await mux.run(["run", "--block-until-exit", "--", "sh", "-c", script]);
  expect(mux.home.read("seen")).toBe("girih,,7,,2\n");
});

test("a session starts and is found with an XDG_RUNTIME_DIR that cannot be used", async () => {
  await using home = createHome({ env: { ZELLIJ_SOCKET_DIR: undefined } });
  const env = { XDG_RUNTIME_DIR: `${home.write("file", "")}/1000` };
  expect(await home.run(["attach", "-b", "s"], { env })).toMatchObject({ status: 0, stderr: "" });
  for (const each of [env, {}]) expect((await home.run(["ls", "-s"], { env: each })).stdout).toBe("s\n");
});

describe("the zellij shim", () => {
  const files = {
    ".cargo/bin/zellij": "#!/bin/sh\necho the real one",
    ".bashrc": "PATH=~/.cargo/bin:$PATH PS1='$ '",
    "zsh/.zshrc": "PATH=~/.cargo/bin:$PATH PS1='$ '",
    ".config/fish/config.fish": "fish_add_path ~/.cargo/bin; function fish_prompt; echo $status '$ '; end",
  };
  for (const shell of ["bash", "zsh", "fish"]) {
    test.if(needs(shell))(`stays ahead of a Zellij that ${shell}'s start-up file puts first`, async () => {
      await using mux = await startSession({ files, env: { SHELL: Bun.which(shell)!, ZDOTDIR: "zsh" } });
      if (shell === "fish") await mux.waitFor("0 $");
      mux.type('zellij ls -s | sed "s/.*/in & with $ZDOTDIR$GIRIH_ZDOTDIR./"\r');
      await mux.waitFor("in test with zsh.");
      await eventually(async () => (await mux.panes()).some(({ pane_command }) => pane_command === Bun.which(shell)));
    });
  }

  test("is reported by setup --check when it is hidden", async () => {
    await using mux = await startHeadless({ files });
    const script = "girih setup --check 2>before; PATH=~/.cargo/bin:$PATH girih setup --check 2>after";
    await mux.run(["run", "--block-until-exit", "--", "sh", "-c", script]);
    expect(mux.home.read("before")).toBe("");
    expect(mux.home.read("after")).toContain(`zellij is ${mux.home.path}/.cargo/bin/zellij`);
  });

  test("is written again if it has been removed", async () => {
    await using mux = await startHeadless();
    const run = (script: string) => mux.run(["run", "--block-until-exit", "--", "sh", "-c", script]);
    await run('printf %s "$PATH" >path');
    rmSync(mux.home.read("path").split(":")[0]!, { recursive: true });
    await run("zellij ls -s >seen");
    expect(mux.home.read("seen")).toBe("test\n");
  });
});

test("a script's command is found on the script's PATH, and again when it is run once more", async () => {
  await using mux = await startHeadless({ files: { "venv/sh": "#!/bin/sh\necho venv >>seen" } });
  const env = { PATH: `${mux.home.path}/venv:${process.env.PATH}` };
  const { stdout } = await mux.run(["run", "--block-until-exit", "--json", "--", "sh"], { env });
  await mux.action("write-chars", "--pane-id", JSON.parse(stdout).pane_id, "\r");
  await mux.run(["action", "new-tab", "--block-until-exit", "--", "sh"], { env });
  await eventually(() => mux.home.read("seen") === "venv\n".repeat(3));
});

test("a script's command keeps the script's name for its directory, if that is a true one", async () => {
  await using mux = await startHeadless();
  const [real, link] = [mux.home.mkdir("real"), `${mux.home.path}/link`];
  symlinkSync(real, link);
  for (const [PWD, expected] of [
    [link, link],
    ["/", real],
  ]) {
    await mux.run(["run", "--block-until-exit", "--", "sh", "-c", "pwd >seen"], { cwd: real, env: { PWD } });
    expect(mux.home.read("real/seen")).toBe(`${expected}\n`);
  }
});

test("sessions of one server read configs and layouts under their own variables", async () => {
  await using home = createHome();
  home.write("layout.kdl", 'layout { tab name="file" { pane cwd="$PROJECT"; }; }');
  for (const name of ["one", "two"]) {
    home.write(`${name}/girih/config.kdl`, `env { FROM "${name}"; }`);
    home.write(`${name}/girih/layouts/own.kdl`, `layout { tab name="own-${name}"; }`);
  }
  const printed = await runScript(
    home,
    `unset ZELLIJ_CONFIG_FILE ZELLIJ_CONFIG_DIR
    for name in one two; do XDG_CONFIG_HOME=$HOME/$name PROJECT=$HOME/$name girih attach -b $name; done
    girih ls --json | grep -o '"server_pid": *[0-9]*' | sort -u | grep -c .
    report() { girih -s $name run --block-until-exit -- sh -c 'echo "$FROM" >"$HOME/seen"' >/dev/null; cat "$HOME/seen"; }
    for name in one two; do
      report
      girih -s $name action new-tab --layout "$HOME/layout.kdl" >/dev/null
      girih -s $name action new-tab --layout-string 'layout { tab name="text" { pane cwd="$PROJECT"; }; }' >/dev/null
      girih -s $name action new-tab --layout own >/dev/null
      girih -s $name action query-tab-names | tail -n 1
      girih -s $name action list-panes --json | grep -o "\\"pane_cwd\\": *\\"[^\\"]*/$name\\"" | grep -c .
    done`,
  );
  expect(printed).toBe("1\none\nown-one\n2\ntwo\nown-two\n2\n");
});
