import { openSync, readFileSync, writeSync } from "node:fs";
import { version } from "../../package.json";
import { failed, messageOf, UserError } from "../base/errors.ts";
import { type WebOutcome, type WebStartRequest, type WebStatus, webUrl } from "../directory/web-server.ts";
import { redirect } from "../os/ipc/descriptor.ts";
import { Log, logPath } from "../storage/log.ts";
import { watchTokens } from "../storage/tokens.ts";
import { loadAssets } from "./assets.ts";
import { answerLocally, claimControl } from "./control-socket.ts";
import { listen } from "./listener.ts";
import { Routes } from "./routes.ts";
import { readConfig, settingsFor } from "./settings.ts";
import { WebClients } from "./web-clients.ts";

const [STDIN, STDOUT] = [0, 1];
const LOG_NAME = "girih-web";
/** Time for the close frames to go out. */
const CLOSING_MS = 100;

/** Returns once it listens. `stopped` settles when the process should exit. */
export async function serveWeb(order: WebStartRequest): Promise<{ status: WebStatus; stopped: Promise<void> }> {
  const config = readConfig(order.place);
  const settings = settingsFor(order, config);
  const controlAddress = await claimControl();
  const log = new Log(() => logPath(LOG_NAME));
  const clients = new WebClients(settings.place);
  const listener = listen(settings, new Routes(settings, config, await loadAssets(), clients), log);
  const { ip, tls, prefix } = settings;
  const port = listener.port ?? settings.port;
  const status = { version, pid: process.pid, ip, port, url: webUrl(tls !== undefined, ip, port) + prefix };
  const stopped = Promise.withResolvers<void>();
  const stop = (): void => {
    void listener.stop();
    void Promise.allSettled([clients.closeAll(), Bun.sleep(CLOSING_MS)]).then(() => stopped.resolve());
  };
  answerLocally(controlAddress, status, stop);
  watchTokens(() => clients.logins.recheck());
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, stop);
  // A bug costs the one client that met it.
  process.on("uncaughtException", (error) => log.error(error));
  process.on("unhandledRejection", (error) => log.error(error));
  return { status, stopped: stopped.promise };
}

/** Whoever started us is waiting for the end of our output. */
function announce(outcome: WebOutcome): void {
  try {
    writeSync(STDOUT, JSON.stringify(outcome));
  } catch {
    // It has gone, but the server is of use all the same.
  }
  redirect(STDOUT, openSync("/dev/null", "w"));
}

/** The web server in the background, with its order on standard input. Returns the exit status. */
export async function runWebDaemon(): Promise<number> {
  try {
    const { status, stopped } = await serveWeb(JSON.parse(readFileSync(STDIN, "utf8")) as WebStartRequest);
    announce({ status });
    await stopped;
    return 0;
  } catch (error) {
    announce({ error: (error instanceof UserError ? error : failed(messageOf(error))).details });
    return 1;
  }
}
