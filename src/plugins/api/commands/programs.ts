import { failed } from "../../../base/errors.ts";
import { signalGroup } from "../../../os/process/children.ts";
import { bytes, choice, int, list, message, only, optional, type Shape, text } from "../../../protocol/shape.ts";
import { requirePane } from "../../../session/lookup.ts";
import type { ProcessInfo } from "../../../session/ports.ts";
import { fetchForPlugin, runForPlugin } from "../../host/jobs.ts";
import { type CommandDeclaration, defineCommand, orError, type PluginContext } from "../define.ts";
import { RunCommandResult, WebRequestResult } from "../events/programs.ts";
import { pairs, paneId } from "../shapes.ts";
import { CHANGE } from "./mapping.ts";

export const RunCommand = defineCommand({
  summary: "Run a program with no pane and no shell. `RunCommandResult` brings its output.",
  permission: "RunCommands",
  payload: message({
    command: [1, list(text)],
    env: [2, optional(pairs)],
    cwd: [3, optional(text)],
    context: [4, optional(pairs)],
  }),
  run(plugin, { context = {}, ...job }): void {
    runForPlugin(plugin, job)
      .then((result) => plugin.send(RunCommandResult, { ...result, context }))
      .catch((error) => plugin.services.report(error));
  },
});

export const ExecCmd = defineCommand({
  summary: "Run a program, with no event for its result. It needs `_allow_exec_host_cmd`; prefer `RunCommand`.",
  permission: "RunCommands",
  payload: only(1, list(text)),
  run(plugin, command): void {
    const { program } = plugin.pane;
    if (program.kind !== "plugin" || !program.mayExec)
      throw failed("ExecCmd needs `_allow_exec_host_cmd true` where the plugin is declared.", "Use RunCommand.");
    runForPlugin(plugin, { command }).catch((error) => plugin.services.report(error));
  },
});

export const WebRequest = defineCommand({
  summary: "Make an HTTP request. `WebRequestResult` brings the answer.",
  permission: "WebAccess",
  payload: message({
    url: [1, text],
    method: [2, optional(choice(["GET", "POST", "PUT", "DELETE"]))],
    headers: [3, optional(pairs)],
    body: [4, optional(bytes)],
    context: [5, optional(pairs)],
  }),
  run(plugin, { context = {}, ...request }): void {
    fetchForPlugin(plugin, request)
      .then((result) => plugin.send(WebRequestResult, { ...result, context }))
      .catch((error) => plugin.services.report(error));
  },
});

function processOf({ session }: PluginContext, id: string): ProcessInfo {
  const process = session.processes.inspect(requirePane(session, id));
  if (process) return process;
  throw failed(`Pane ${id} has no process.`);
}

function signals(signal: NodeJS.Signals): CommandDeclaration<string, void> {
  const summary = `Send ${signal} to a terminal's first process and its group.`;
  const run = (context: PluginContext, id: string): void => signalGroup(processOf(context, id).pid, signal);
  return { summary, permission: CHANGE, payload: paneId, run };
}

export const SendSigintToPaneId = signals("SIGINT");
export const SendSigkillToPaneId = signals("SIGKILL");

function tells<Fact>(
  what: string,
  shape: Shape<Fact>,
  read: (process: ProcessInfo) => NoInfer<Fact> | undefined,
): CommandDeclaration<string, Fact> {
  const run = (context: PluginContext, id: string): Fact => {
    const fact = read(processOf(context, id));
    if (fact === undefined) throw failed(`The system does not tell the ${what} of pane ${id}.`);
    return fact;
  };
  const summary = `Get a terminal's ${what}.`;
  return { summary, permission: "ReadApplicationState", payload: only(1, paneId), reply: orError(shape), run };
}

export const GetPanePid = tells("process id", int, ({ pid }) => pid);
export const GetPaneCwd = tells("current directory", text, ({ cwd }) => cwd);
export const GetPaneRunningCommand = tells("foreground command", only(1, list(text)), ({ foreground }) => foreground);
