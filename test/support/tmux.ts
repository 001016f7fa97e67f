// girih, called through a link named tmux in a private home.

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createHome, EXECUTABLE, type HomeOptions, type OpenOptions, type RunOptions } from "./home.ts";

export function createTmux(options: HomeOptions = {}) {
  const home = createHome(options);
  const executable = join(home.mkdir("tmux-bin"), "tmux");
  symlinkSync(EXECUTABLE, executable);
  const env = { TMUX_TMPDIR: home.mkdir("t") };
  const run = (args: readonly string[], more: RunOptions = {}) =>
    home.run(args, { program: executable, ...more, env: { ...env, ...more.env } });
  return {
    home,
    executable,
    env,
    run,
    /** Runs a command line that has to work, and gives its output less the last newline. */
    async ok(...args: string[]) {
      const { status, stdout, stderr } = await run(args);
      if (status !== 0) throw new Error(`tmux ${args.join(" ")} exited with ${status}: ${stderr}`);
      return stdout.replace(/\n$/, "");
    },
    /** Runs one that has to fail, and gives its error. */
    async error(...args: string[]) {
      const { status, stderr } = await run(args);
      if (status !== 1) throw new Error(`tmux ${args.join(" ")} exited with ${status}`);
      return stderr.replace(/\n$/, "");
    },
    /** Runs a command line on a terminal. */
    open: (args: readonly string[], more: OpenOptions = {}) =>
      home.open(args, { program: executable, ...more, env: { ...env, ...more.env } }),
    [Symbol.asyncDispose]: () => home[Symbol.asyncDispose](),
  };
}

export type Tmux = ReturnType<typeof createTmux>;
