// The executable is every kind of girih process. Its first argument chooses which.

import type * as Girih from "./cli/main.ts";
import type * as Tmux from "./cli/tmux/main.ts";

/** The runtime has put U+FFFD for bytes that are not UTF-8, but the kernel still has them. */
async function ownArguments(): Promise<string[]> {
  const words = process.argv.slice(2);
  if (!words.some((word) => word.includes("\ufffd"))) return words;
  const { system } = await import("./os/ffi/system.ts");
  return system.argumentsOf(process.pid)?.slice(-words.length) ?? words;
}

async function main(words: readonly string[]): Promise<void> {
  switch (words[0]) {
    case "--launcher":
      return (await import("./os/process/launcher-main.ts")).runLauncher();
    case "--server": {
      // The first pane's launcher starts while the server's code is loaded.
      const launcher = (await import("./server/spare-launcher.ts")).tryLauncher();
      return (await import("./server/main.ts")).runServer(launcher);
    }
    case "--resume":
      return (await import("./server/main.ts")).resumeServer();
    case "--keeper":
      return (await import("./server/recovery/keeper-main.ts")).runKeeper();
    case "--web-server":
      return process.exit(await (await import("./web/main.ts")).runWebDaemon());
    case "--file-worker":
      return (await import("./server/file-worker-main.ts")).runFileWorker();
    case "--pipe-writer":
      return (await import("./server/panes/pipe/writer-main.ts")).runPipeWriter();
    case "--matcher":
      return (await import("./server/activity/matcher-main.ts")).runMatcher();
  }
  const called = process.env.GIRIH_CALLED_AS ?? process.argv0;
  const tmuxWords = /(^-?|\/)tmux$/.test(called)
    ? words
    : words[0] === "tmux" && words[1] !== "--help" && words.slice(1);
  if (tmuxWords) return (require("./cli/tmux/main.ts") as typeof Tmux).runTmux(tmuxWords);
  return (require("./cli/main.ts") as typeof Girih).runCommandLine(words);
}

await main(await ownArguments());
