import { failed } from "../../base/errors.ts";
import { printable } from "../../base/printable.ts";
import { PIPE_DIRECTIONS, PIPE_FORMATS, type PipeInfo } from "../../protocol/pane-pipes.ts";
import { markChanged } from "../../session/changes.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import type { PipeState } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { resolvePath } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import { json } from "../core/table.ts";

function describe({ target, format, phase, startedAt, problem }: PipeState): PipeInfo {
  return { state: phase, target, format, started_at: new Date(startedAt).toISOString(), problem: problem ?? null };
}

function tell({ session, client, caller }: Context, text: string): void {
  if (caller) return;
  client.notice = { level: "info", text };
  markChanged(session);
}

export const pipePane = defineAction({
  name: "pipe-pane",
  summary: "Send every byte that a pane prints from now on to a file or a command, or stop that.",
  target: "pane",
  args: {
    path: arg.path({ required: true, unless: "command", excludes: ["command"], help: "The file to add them to" }),
    command: arg.command({ help: "The command that reads them" }),
    format: arg.choice(PIPE_FORMATS)({ help: "asciicast makes a recording for asciinema" }),
    direction: arg.choice(PIPE_DIRECTIONS)({
      excludes: ["path"],
      help: "Type what the command prints into the pane. With in, the command is sent nothing",
    }),
    toggle: arg.flag({ short: "o", help: "If the pane has a pipe, stop that instead" }),
    stop: arg.flag({
      waives: "path",
      excludes: ["path", "command", "format", "direction", "toggle"],
      help: "Stop the pane's pipe, and wait until all its output has arrived",
    }),
  },
  async run(context, { path, command, format = "raw", direction, toggle, stop }): Promise<void> {
    const { session, pane } = context;
    terminalScreen(session, pane);
    if (stop || (toggle && pane.pipe?.phase === "running")) {
      await session.paneRuntime.stopPipe(pane);
      return tell(context, "The pane is no longer piped");
    }
    const target = command
      ? { argv: command, cwd: resolvePath(context, "."), direction }
      : { path: resolvePath(context, path) };
    await session.paneRuntime.startPipe(pane, target, format);
    tell(context, `Piping the pane to ${pane.pipe?.target}`);
  },
});

export const pipePaneStatus = defineAction({
  name: "pipe-pane-status",
  summary: "Print how a pane's latest pipe is doing. The exit status is 1 if it has failed.",
  target: "pane",
  readOnly: true,
  args: { json: arg.flag({ short: "j", help: "Print JSON" }) },
  run({ pane }) {
    if (!pane.pipe) throw failed(`Pane ${pane.id} has not been piped.`);
    return describe(pane.pipe);
  },
  print: (pipe, args) =>
    args.json ? json(pipe) : printable(`${pipe.state}: ${pipe.target}${pipe.problem ? ` (${pipe.problem})` : ""}`),
  status: ({ state }) => (state === "failed" ? 1 : undefined),
});
