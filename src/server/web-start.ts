import { resolve } from "node:path";
import type { ErrorDetails } from "../base/errors.ts";
import { UserError } from "../base/errors.ts";
import { startWebServer, webServerStatus } from "../directory/web-server.ts";
import type { FileWorkers } from "../os/files/file-workers.ts";
import { forOwnProcess } from "../os/process/caller-defaults.ts";
import { markChanged } from "../session/changes.ts";
import type { Session } from "../session/state.ts";
import type { Log } from "../storage/log.ts";
import { ownFoldersAnswer } from "../storage/own-folders.ts";
import type { Settings } from "./settings/settings.ts";

export interface WebStartServices {
  readonly session: Session;
  readonly files: FileWorkers;
  readonly log: Log;
  readonly settings: Pick<Settings, "kept">;
  explain(error: unknown): ErrorDetails;
}

/** Starts the web server with the session's config, unless one is running. Rejects if it cannot start. */
export async function ensureWebServer({ session, settings, files }: WebStartServices): Promise<void> {
  const { after } = session.scheduler;
  await ownFoldersAnswer(files);
  if (await webServerStatus(after)) return;
  const { options } = session.config;
  const { place, cwd } = settings.kept().source;
  const order = {
    place,
    ip: options.web_server_ip,
    port: options.web_server_port,
    cert: options.web_server_cert && resolve(cwd, options.web_server_cert),
    key: options.web_server_key && resolve(cwd, options.web_server_key),
    enforceHttps: options.enforce_https_for_localhost,
  };
  try {
    await startWebServer(order, { after, variables: forOwnProcess(session.defaults.variables) });
  } catch (error) {
    // Another session has just started one.
    if (!(error instanceof UserError && error.code === "conflict")) throw error;
  }
}

/** For `web_server true`. The session goes on without it, and says why. */
export async function startWebServerWithSession(runtime: WebStartServices): Promise<void> {
  try {
    await ensureWebServer(runtime);
  } catch (error) {
    const text = `The web server did not start: ${runtime.explain(error).message.split("\n")[0]}`;
    runtime.log.warn(text);
    for (const client of runtime.session.clients) client.notice = { level: "error", text };
    markChanged(runtime.session);
  }
}
