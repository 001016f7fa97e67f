// The commands that run a shell command outside any pane.

import { failed, messageOf, UserError } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { encodeOs } from "../../base/os-string.ts";
import { resolve } from "../../base/path.ts";
import { currentClient } from "../clients/find.ts";
import { type Call, defineCommand } from "../command.ts";
import { sleep } from "../config.ts";
import { expandCommand } from "../draw/template.ts";
import { expand, expandForShell, isTrue } from "../formats/expand.ts";
import { folderFor, startJob } from "../jobs.ts";
import type { Argument } from "../language/syntax.ts";
import type { TmuxPane, TmuxServer } from "../model.ts";
import { reportError, showInPane } from "../report.ts";
import { defaultTarget } from "../targets.ts";

/** A command that prints more is ended. */
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** Commands given `-b` that have not finished, in one server. */
const MAX_IN_BACKGROUND = 10_000;
const NEWLINE = 10;

const backgroundCounts = new WeakMap<TmuxServer, number>();

/** Has the queue wait for `work`, unless there is `-b`. Its failure does not skip the commands that follow. */
function waitUnlessBackground(call: Call, work: () => Promise<void>): Eventual<void> {
  const { server } = call;
  const isBackground = call.flags.has("b");
  const report = (error: unknown): void => {
    if (!(error instanceof UserError)) server.host.logError(error);
    reportError(
      server,
      isBackground ? currentClient(server, call.origin) : call.client,
      messageOf(error),
      call.command,
    );
  };
  if (!isBackground) return work().catch(report);
  const count = (change: number): void =>
    void backgroundCounts.set(server, (backgroundCounts.get(server) ?? 0) + change);
  if (backgroundCounts.get(server) === MAX_IN_BACKGROUND)
    throw failed(`too many commands in the background: at most ${MAX_IN_BACKGROUND}`);
  count(1);
  void work()
    .catch(report)
    .finally(() => count(-1));
}

function runNext(call: Call, source: Argument): Eventual<void> {
  const { server, origin } = call;
  const commands = server.commands.parse(source, { ...origin, current: call.target }, call.command);
  if (!call.flags.has("b")) return call.insert(commands);
  return server.commands.run(commands, { client: currentClient(server, call.origin) });
}

export const ifShell = defineCommand({
  name: "if-shell",
  alias: "if",
  summary: "Run one command or another, as a shell command succeeds or a format is true.",
  flags: "bFt:",
  operands: [2, 3],
  usage: "[-bF] [-t target-pane] shell-command command [command]",
  takesBlock: (index) => index === 1 || index === 2,
  target: { kind: "pane", mayFail: true },
  waits: true,
  run(call): Eventual<void> {
    const { server, target, origin } = call;
    const [, onSuccess, onFailure] = call.arguments;
    const condition = call.operands[0]!;
    if (call.flags.has("F")) {
      // Unlike a conditional, this looks only at the first character.
      const chosen = isTrue(expand(server, condition, call.scope).slice(0, 1)) ? onSuccess : onFailure;
      if (chosen) call.insert(server.commands.parse(chosen, { ...origin, current: target }, call.command));
      return;
    }
    const { session } = target;
    const command = expandForShell(server, condition, call.scope);
    return waitUnlessBackground(call, async () => {
      const { status } = await startJob(server, { command, session, cwd: folderFor(server, call.client, session) })
        .ended;
      const chosen = status === 0 ? onSuccess : onFailure;
      if (chosen) await runNext(call, chosen);
    });
  },
});

function delayOf(text: string | undefined): number {
  const seconds = Number(text ?? 0);
  if (!Number.isFinite(seconds)) throw failed(`invalid delay time: ${text}`);
  return Math.max(0, seconds * 1000);
}

/** To the pane of `-t`, or else to a caller that waits, or else to the current pane. */
function showOutput(call: Call, output: Uint8Array): void {
  const { server, flags, target, client } = call;
  const isOpen = (pane: TmuxPane | undefined): boolean => pane !== undefined && server.panes.has(pane.id);
  const named = flags.has("t") && isOpen(target.pane) ? target.pane : undefined;
  const isForCaller = !named && client && !flags.has("b");
  const pane = named ?? defaultTarget(server, {})?.pane;
  if (isForCaller) call.print(output);
  else if (pane) showInPane(server, pane, output);
}

async function runInShell(call: Call, command: string, cwd: string): Promise<void> {
  const { server, flags, target, client } = call;
  const pieces: Uint8Array[] = [];
  let length = 0;
  const job = startJob(server, {
    command,
    cwd,
    session: target.session,
    showsErrors: flags.has("E"),
    output(bytes): void {
      length += bytes.length;
      if (length > MAX_OUTPUT_BYTES) job.kill("SIGKILL");
      else pieces.push(bytes);
    },
  });
  const { status, signal } = await job.ended;
  if (length > MAX_OUTPUT_BYTES) throw failed(`'${command}' printed more than ${MAX_OUTPUT_BYTES >> 20} MiB`);
  if (length > 0 && pieces.at(-1)!.at(-1) !== NEWLINE) pieces.push(Uint8Array.of(NEWLINE));
  const ending = signal ? `terminated by signal ${signal}` : `returned ${status}`;
  if (status !== 0) pieces.push(encodeOs(`'${command}' ${ending}\n`));
  if (pieces.length > 0) showOutput(call, Buffer.concat(pieces));
  if (client && !client.session && !flags.has("b")) client.status = status;
}

export const runShell = defineCommand({
  name: "run-shell",
  alias: "run",
  summary: "Run a shell command, or with -C a tmux command, and show its output.",
  flags: "bd:Ct:Ec:",
  operands: [0, 1],
  usage: "[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]",
  takesBlock: (_index, flags) => flags.has("C"),
  target: { kind: "pane", mayFail: true },
  waits: true,
  run(call): Eventual<void> {
    const { server, flags, client, target } = call;
    const delay = delayOf(flags.get("d"));
    const [given] = call.arguments;
    if (given === undefined && !flags.has("d")) return;
    const expandText = flags.has("C") ? expandCommand : expandForShell;
    const command = typeof given === "string" ? expandText(server, given, call.scope) : given;
    const cwd = resolve(folderFor(server, client, target.session), flags.get("c") ?? ".");
    return waitUnlessBackground(call, async () => {
      // With no turn of the loop in between, a command that runs itself in the background would starve all else.
      if (delay > 0 || flags.has("C")) await sleep(server, delay);
      if (command === undefined) return;
      if (flags.has("C") || typeof command !== "string") await runNext(call, command);
      else await runInShell(call, command, cwd);
    });
  },
});
