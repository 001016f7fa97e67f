// Where a command's output and errors go, which depends on whose command it is.

import { decodeOs } from "../base/os-string.ts";
import { logMessage } from "./clients/messages.ts";
import { showMessage } from "./draw/message.ts";
import { showOutput } from "./keys/copy/mode.ts";
import type { Place } from "./language/syntax.ts";
import { isWatcher } from "./lookup.ts";
import type { TmuxClient, TmuxPane, TmuxServer } from "./model.ts";

/** Later ones are dropped. */
const MAX_CONFIG_ERRORS = 1000;
/** A pane is shown only the end of a longer output, since the loop waits while it is laid out. */
const MAX_SHOWN_LENGTH = 256 * 1024;

/** Those that nobody has been shown yet. */
const configErrors = new WeakMap<TmuxServer, string[]>();

export function addConfigError(server: TmuxServer, message: string): void {
  const errors = configErrors.getOrInsert(server, []);
  if (errors.length < MAX_CONFIG_ERRORS) errors.push(message);
}

function takeConfigErrors(server: TmuxServer): string[] {
  return configErrors.get(server)?.splice(0) ?? [];
}

export function printConfigErrors(server: TmuxServer, client: TmuxClient): void {
  for (const message of takeConfigErrors(server)) {
    if (client.sink.notify) client.sink.notify(`%config-error ${message}`);
    else printTo(server, client, message);
  }
}

/** They are kept until a client is attached. */
export function showConfigErrors(server: TmuxServer): void {
  const client = server.clients.values().find((each) => each.session !== undefined && !isWatcher(each));
  if (client && !server.loading) printConfigErrors(server, client);
}

export function showInPane(server: TmuxServer, pane: TmuxPane, output: string | Uint8Array): void {
  const end = output.slice(-MAX_SHOWN_LENGTH);
  showOutput(server, pane, typeof end === "string" ? end : decodeOs(end).replace(/\n$/, ""));
}

export function printTo(server: TmuxServer, client: TmuxClient | undefined, output: string | Uint8Array): void {
  if (!client?.session || client.isControl) client?.sink.print(output);
  else showInPane(server, client.session.current.window.active, output);
}

export function reportError(
  server: TmuxServer,
  client: TmuxClient | undefined,
  message: string,
  { file, line }: Place = {},
): void {
  if (!client) addConfigError(server, file === undefined ? message : `${file}:${line}: ${message}`);
  else if (client.session && !client.isControl)
    showMessage(
      server,
      client,
      message.replace(/^[a-z]/, (first) => first.toUpperCase()),
    );
  else {
    logMessage(server, `${client.name} message: ${message}`);
    client.status = 1;
    client.sink.error(message);
  }
}
