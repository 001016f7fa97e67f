import { flagName } from "../../actions/core/arg.ts";
import { invalid } from "../../base/errors.ts";
import { attachThrough, exitMessage } from "../../client/attach.ts";
import type { Host } from "../../client/ssh.ts";
import { type CallStreams, SshCall } from "../../client/ssh-call.ts";
import { SshTransport } from "../../client/ssh-transport.ts";
import { ownWindow, STDERR, STDOUT, terminalVariables } from "../../client/terminal.ts";
import { writeAll } from "../../os/ipc/write-all.ts";
import { isTerminal } from "../../os/process/tty.ts";
import { asksForJson, type Command, type Globals, hasFlag, type Invocation } from "../command.ts";
import { printLine } from "../output.ts";
import { readAddress, readHost } from "./address.ts";

export interface RemoteCommand {
  /** The command's name and all that follows it. */
  words: readonly string[];
  /** Undefined if this version does not have the command, though the other machine's may. */
  command: Command | undefined;
  /** The word that is an ssh:// address, if any. */
  address: string | undefined;
}

function globalWords(globals: Globals): string[] {
  return Object.entries(globals)
    .filter(([name]) => name !== "host")
    .map(([name, value]) => `--${flagName(name)}${value === true ? "" : `=${value}`}`);
}

/** Puts the session's name where its address was, or after `--` if it would pass for a flag. */
function withSession(words: readonly string[], address: string, session: string | undefined): string[] {
  const at = words.indexOf(address);
  if (!session?.startsWith("-") || words.slice(0, at).includes("--"))
    return words.toSpliced(at, 1, ...(session ? [session] : []));
  const end = words.includes("options") ? words.indexOf("options") : words.length;
  return words.toSpliced(end, 0, "--", session).toSpliced(at, 1);
}

function destination(globals: Globals, { words, address }: RemoteCommand): { host: Host; words: readonly string[] } {
  if (address === undefined) return { host: readHost(globals.host ?? ""), words };
  if (globals.host !== undefined) throw invalid("--host cannot be used with an ssh:// address.");
  const { host, session } = readAddress(address);
  return { host, words: withSession(words, address, session) };
}

/** Has girih on another machine run a command, lends it the terminal if it asks, and returns its exit status. */
export async function runRemotely(invocation: Invocation, remote: RemoteCommand): Promise<number> {
  invocation.json = asksForJson(remote.words);
  const { host, words } = destination(invocation.globals, remote);
  const errors = (bytes: Uint8Array): boolean => writeAll(STDERR, bytes);
  const streams: CallStreams = {
    // Forwarding standard input to any other command would consume the lines that a script's loop is waiting for.
    input: remote.command?.readsInput || hasFlag(words, /^--stdin$/) ? () => Bun.stdin.stream() : undefined,
    output: (bytes) => writeAll(STDOUT, bytes),
    errors,
    login: isTerminal(STDERR) ? errors : undefined,
  };
  const request = {
    words: [...globalWords(invocation.globals), ...words],
    window: ownWindow(),
    env: terminalVariables(),
  };
  let link: { call: SshCall } = { call: new SshCall(host, request, streams) };
  try {
    for (;;) {
      const outcome = await link.call.outcome;
      if (outcome.type === "exit") return outcome.status;
      if (outcome.type === "failure") throw outcome.error;
      const transport = new SshTransport(host, outcome, link.call);
      link = transport;
      const { reason } = await attachThrough(transport, outcome.visit);
      if (reason !== "switch") {
        printLine(exitMessage(reason, transport.label));
        return 0;
      }
      link.call.proceed(streams);
    }
  } finally {
    link.call.hangUp();
  }
}
