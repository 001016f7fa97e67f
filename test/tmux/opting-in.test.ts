import { expect, test } from "bun:test";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { crash, createHome, EXECUTABLE, eventually, needs, startSession } from "../support/index.ts";
import { createTmux } from "../support/tmux.ts";

test("setup --link-tmux makes a link, and overwrites nothing", async () => {
  await using home = createHome();
  expect(await home.run(["setup", "--link-tmux", "bin"])).toMatchObject({ status: 0 });
  expect(realpathSync(join(home.path, "bin/tmux"))).toBe(realpathSync(EXECUTABLE));
  expect((await home.run(["-V"], { program: join(home.path, "bin/tmux") })).stdout).toBe("tmux 3.6a\n");
  home.write("other/tmux", "mine");
  expect(await home.run(["setup", "--link-tmux", "other"])).toMatchObject({ status: 4 });
  expect(home.read("other/tmux")).toBe("mine");
});

const PROFILES = {
  sh: [".profile", "PATH=$HOME/theirs:/usr/bin:/bin; export READ=yes"],
  bash: [
    ".bash_profile",
    "PATH=$HOME/theirs:/usr/bin:/bin; shopt -q login_shell && ! shopt -qo posix && export READ=yes",
  ],
  zsh: [".zprofile", "PATH=$HOME/theirs:/usr/bin:/bin; export READ=yes"],
  fish: [".config/fish/config.fish", "set PATH $HOME/theirs /usr/bin /bin; set -x READ yes"],
} as const;

for (const [shell, [file, text]] of Object.entries(PROFILES)) {
  const isHookable = !(process.platform === "darwin" && Bun.which(shell) === "/bin/bash");
  test.if(needs(shell) && isHookable)(`in ${shell}, tmux is girih even if the profile resets PATH`, async () => {
    await using tmux = createTmux({ env: { SHELL: Bun.which(shell)! } });
    tmux.home.write("theirs/tmux", "#!/bin/sh\nexit 1\n");
    tmux.home.write(".zshrc", "");
    tmux.home.write(file, `${text}\n`);
    await tmux.ok("new", "-d");
    await tmux.ok("send", 'tmux set @seen "$READ $TMUX_PANE $ENV$GIRIH_ENV."', "Enter");
    await eventually(async () => expect(await tmux.ok("show", "-v", "@seen")).toBe("yes %0 ."));
  });
}

test("a sequence in DCS tmux; is unwrapped", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", String.raw`printf '\033Ptmux;\033\033]2;wrapped\033\033\\\033\\after'; cat`);
  await eventually(async () => expect(await tmux.ok("capturep", "-p", "-E", "0")).toBe("after"));
  expect(await tmux.ok("display", "-p", "#T")).toBe("wrapped");
});

test("with tmux_shim, an ordinary session is tmux's too, also after a crash", async () => {
  await using mux = await startSession({ config: "tmux_shim true" });
  mux.screen.type("tmux display -p 'it is #D #{session_attached}'\r");
  await mux.screen.waitFor("it is %0 1");
  await crash(mux);
  mux.screen.type("tmux neww -d -n made; tmux lsw -F 'has #I #D'\r");
  await mux.screen.waitFor("has 1 %1");
  await mux.screen.waitFor("made");
});

test("tmux-env gives one program tmux's variables, and nothing else gets them", async () => {
  await using mux = await startSession();
  mux.screen.type(`girih tmux-env -- sh -c 'tmux display -p "in $TMUX_PANE #D"; exit 7'; echo "out $? <$TMUX>"\r`);
  await mux.screen.waitFor("in %0 %0");
  await mux.screen.waitFor("out 7 <>");
  expect(await mux.home.run(["tmux-env", "--", "true"])).toMatchObject({ status: 1 });
});
