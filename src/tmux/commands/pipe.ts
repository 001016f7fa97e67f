import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { strftime } from "../../os/local-time.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { defineCommand } from "../command.ts";
import { variablesFor } from "../environment.ts";
import { expandForShell } from "../formats/expand.ts";
import { folderFor } from "../jobs.ts";

export const pipePane = defineCommand({
  name: "pipe-pane",
  alias: "pipep",
  summary: "Send a pane's output to a shell command, or type that command's output into the pane.",
  flags: "IOot:",
  operands: [0, 1],
  usage: "[-IOo] [-t target-pane] [shell-command]",
  target: { kind: "pane" },
  run(call): Eventual<void> {
    const { server, client, flags, target } = call;
    const [command] = call.operands;
    const { session, window } = target;
    const { pane } = target.pane;
    terminalScreen(window.home, pane);
    if (pane.held) throw failed("target pane has exited");
    const wasPiped = pane.pipe?.phase === "running";
    window.home.paneRuntime.dropPipe(pane);
    if (!command || (wasPiped && flags.has("o"))) return;
    const argv = [
      "/bin/sh",
      "-c",
      expandForShell(server, strftime(command, Math.floor(Date.now() / 1000)), { ...target, client }),
    ];
    const direction = flags.has("I") ? (flags.has("O") ? "both" : "in") : undefined;
    const cwd = folderFor(server, client, session);
    return window.home.paneRuntime.startPipe(pane, { argv, cwd, env: variablesFor(server, session), direction }, "raw");
  },
});
