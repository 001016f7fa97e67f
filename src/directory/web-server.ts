// Starts, stops and asks the user's web server. Nothing here blocks, so a session's server may call it.

import { type ErrorDetails, failed, UserError } from "../base/errors.ts";
import type { Variables } from "../base/process-defaults.ts";
import { type After, within } from "../base/timeout.ts";
import { statsOf } from "../os/files/stats.ts";
import { ownExecutable } from "../os/process/self.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { Link } from "../rpc/link.ts";
import { isPrivate, lastingFolder, socketAddress } from "../storage/paths.ts";

export const CONTROL_FILE = "control";
const STARTUP_TIMEOUT_MS = 10_000;
const ANSWER_TIMEOUT_MS = 5000;

/** The flags of `girih web`, which override the config. Paths are absolute. */
export interface WebStartRequest {
  place?: ConfigPlace;
  ip?: string;
  port?: number;
  cert?: string;
  key?: string;
  enforceHttps?: boolean;
}

export interface WebStatus {
  version: string;
  pid: number;
  ip: string;
  port: number;
  /** With the prefix, if there is one, and no slash at its end. */
  url: string;
}

/** What a web server in the background prints, as one line, once it listens or has given up. */
export type WebOutcome = { status: WebStatus } | { error: ErrorDetails };

/** Not under the runtime folder, which may go at logout while the web server stays. */
export function controlFolder(): string {
  return `${lastingFolder()}/web`;
}

export function webUrl(isHttps: boolean, ip: string, port: number): string {
  return `${isHttps ? "https" : "http"}://${ip.includes(":") ? `[${ip}]` : ip}:${port}`;
}

interface WebStartOptions {
  after?: After;
  timeoutMs?: number;
  /** Those of the session that starts it, where they are not this process's. */
  variables?: Variables;
}

/** Returns once it listens. Throws a `UserError`, whose code is `conflict` if one is running already. */
export async function startWebServer(
  request: WebStartRequest,
  { after, timeoutMs = STARTUP_TIMEOUT_MS, variables }: WebStartOptions,
): Promise<WebStatus> {
  const daemon = Bun.spawn([ownExecutable(), "--web-server"], {
    stdio: [Buffer.from(JSON.stringify(request)), "pipe", "ignore"],
    argv0: "girih",
    cwd: "/",
    env: variables ?? process.env,
    detached: true,
  });
  daemon.unref();
  const answer = await within(daemon.stdout.text(), timeoutMs, after);
  if (answer === undefined) {
    daemon.kill("SIGKILL");
    throw failed("Timed out waiting for the web server to start.");
  }
  if (!answer) throw failed("The web server stopped while it was starting.");
  const outcome = JSON.parse(answer) as WebOutcome;
  if ("error" in outcome) throw new UserError(outcome.error);
  return outcome.status;
}

/** The server answers with its status and closes the connection, which after `stop` it does by exiting. */
async function ask(
  type: "status" | "stop",
  after?: After,
  timeoutMs = ANSWER_TIMEOUT_MS,
): Promise<WebStatus | undefined> {
  const folder = controlFolder();
  const unix = isPrivate(statsOf(folder)) ? socketAddress(folder, CONTROL_FILE) : undefined;
  if (unix === undefined) return undefined;
  let status: WebStatus | undefined;
  const closed = Promise.withResolvers<true>();
  const link: Link = new Link((listener) => BunChannel.open([unix], listener), {
    opened: () => link.send({ type }),
    message(message): void {
      status = message as unknown as WebStatus;
    },
    lost: () => closed.resolve(true),
    refused: () => closed.resolve(true),
    failed: closed.reject,
  });
  link.connect();
  if (await within(closed.promise, timeoutMs, after).finally(() => link.close())) return status;
  throw failed(`The web server has not answered for ${timeoutMs / 1000} s.`);
}

/** Undefined if none is running. Throws a `UserError` if it is stuck. */
export function webServerStatus(after?: After, timeoutMs?: number): Promise<WebStatus | undefined> {
  return ask("status", after, timeoutMs);
}

/** Returns once it has gone, or false if none was running. */
export async function stopWebServer(after?: After): Promise<boolean> {
  return (await ask("stop", after)) !== undefined;
}
