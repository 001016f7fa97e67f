// Sends a command line to its server.

import type { ProcessDefaults, Variables } from "../../base/process-defaults.ts";
import { bind } from "../../os/ffi/libc.ts";
import { BlockingSocket } from "../../os/ipc/blocking-socket.ts";
import type { TmuxCall } from "../../protocol/tmux.ts";
import { currentFolder } from "../../storage/paths.ts";
import { type Exchange, type Outcome, STDIN, STDOUT } from "./exchange.ts";
import type { CommandLine } from "./flags.ts";
import { connect, noServer } from "./socket.ts";
import { startsServer } from "./starting-commands.ts";

/** A server may be leaving just as a command arrives. */
const MAX_ATTEMPTS = 5;

export type Open = (socket: BlockingSocket) => Exchange;

/** Only a command that may open a session pays for its limits and terminal settings, and for bytes that are not UTF-8. */
function defaultsFor(words: readonly string[]): ProcessDefaults {
  const variables = { ...process.env } as Variables;
  if (!startsServer(words) && !process.env.GIRIH_START_0 && !Object.values(variables).join().includes("\ufffd"))
    return { variables };
  return (
    require("../../os/process/caller-defaults.ts") as typeof import("../../os/process/caller-defaults.ts")
  ).callersDefaults();
}

/** As in tmux, a terminal attaches by its input alone, which scripts rely on when they hide the output. */
function describeTerminal(words: readonly string[]): Pick<TmuxCall, "tty" | "size"> {
  const { ttyname, isatty } = bind({
    ttyname: { args: ["i32"], returns: "cstring" },
    isatty: { args: ["i32"], returns: "i32" },
  });
  if (!isatty(STDIN)) return {};
  const tty = String(ttyname(STDIN) ?? "") || undefined;
  // Measuring it has a cost, which a script that reads the output is spared.
  if (!isatty(STDOUT) && !startsServer(words)) return { tty };
  const { windowSize }: typeof import("../../os/process/tty.ts") = require("../../os/process/tty.ts");
  const { columns, rows } = windowSize(STDIN);
  return { tty, size: { columns, rows } };
}

export function featuresOf(flags: CommandLine["flags"]): string[] {
  return [...(flags[2] ? ["256"] : []), ...(flags.T ?? []).flatMap((list) => list.split(","))];
}

function isPlainWait([name = "", channel = "-", ...rest]: readonly string[]): boolean {
  return /^wait(-for)?$/.test(name) && !channel.startsWith("-") && rest.length === 0;
}

/** Has a server run the words. It starts one if there is none and they call for it. */
export async function call(
  path: string,
  { flags, words }: CommandLine,
  open: Open,
  more?: Pick<TmuxCall, "resurrects" | "isResuming">,
): Promise<Outcome> {
  const mayStart = !flags.N && !more?.isResuming && startsServer(words);
  const message: TmuxCall = {
    type: "tmux",
    words,
    pid: process.pid,
    cwd: currentFolder(),
    defaults: defaultsFor(words),
    ...describeTerminal(words),
    isControl: flags.C !== undefined,
    features: featuresOf(flags),
    ...more,
  };
  let stale: string | undefined;
  for (let attempt = 1; ; attempt++) {
    let socket = stale === undefined ? connect(path) : noServer(path);
    const isStarting = !(socket instanceof BlockingSocket);
    if (!(socket instanceof BlockingSocket)) {
      if (!mayStart) throw socket;
      socket = await (await import("./start.ts")).startServer(path, flags, stale);
    }
    const name = mayStart ? socket.boundPath() : "";
    const exchange = open(socket);
    exchange.send({ ...message, isStarter: isStarting });
    const outcome = await exchange.finish();
    if (outcome.type !== "attach") socket.close();
    // The next server knows whether the channel has been signalled.
    if (outcome.type === "lost" && isPlainWait(words) && isListening(path)) return call(path, { flags, words }, open);
    // A server that has exited with the request unread has run none of it.
    const wasUnread = outcome.type === "lost" && !outcome.hadAnswer && !isStarting && !isListening(path);
    if ((outcome.type !== "gone" && !wasUnread) || attempt === MAX_ATTEMPTS) return outcome;
    stale = name;
  }
}

export function isListening(path: string): boolean {
  const socket = connect(path);
  if (socket instanceof BlockingSocket) socket.close();
  return socket instanceof BlockingSocket;
}
