// Makes a client, and runs the command line that it has come with.

import { messageOf, UserError } from "../../base/errors.ts";
import { andThen, attempt } from "../../base/eventual.ts";
import { clampWindow } from "../../protocol/messages.ts";
import type { TmuxCall } from "../../protocol/tmux.ts";
import type { ClientProcess } from "../client-process.ts";
import { startControl } from "../control/client.ts";
import type { Sink, TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { exitClient } from "./attachment.ts";
import { logMessage } from "./messages.ts";

function sinkFor(client: () => TmuxClient): Sink {
  return {
    print(output): void {
      client().process?.write(typeof output === "string" ? `${output}\n` : output);
    },
    error(message): void {
      client().process?.writeError(message);
    },
  };
}

export function addClient(
  server: TmuxServer,
  call: Omit<TmuxCall, "type" | "words">,
  process?: ClientProcess,
): TmuxClient {
  const { pid, tty, cwd, defaults, size, isControl = false, features } = call;
  const now = Date.now();
  const client: TmuxClient = {
    ...{ name: tty ?? `client-${pid}`, pid, tty, cwd, defaults, createdAt: now, activeAt: now, isControl, features },
    size: size && !isControl ? clampWindow(size) : undefined,
    flags: new Set(),
    keyTable: "root",
    process,
    sink: sinkFor(() => client),
    status: 0,
  };
  server.clients.add(client);
  if (isControl && process) startControl(server, client, process, call.isResuming === true);
  return client;
}

/** A client that its commands have not attached exits when they are done. */
export function runCommandLine(server: TmuxServer, client: TmuxClient, words: readonly string[]): void {
  const { commands } = server;
  const done = (): void => {
    if (!client.session) exitClient(server, client);
  };
  const run = (): ReturnType<typeof commands.run> =>
    commands.run(
      words.length > 0 ? commands.parseWords(words) : commands.parse(option(server, "default-client-command")),
      { client },
    );
  attempt(
    () => andThen(run(), done),
    (error) => {
      if (!(error instanceof UserError)) server.host.logError(error);
      logMessage(server, `${client.name} message: ${messageOf(error)}`);
      client.process?.writeError(messageOf(error));
      exitClient(server, client, { status: 1 });
    },
  );
}
