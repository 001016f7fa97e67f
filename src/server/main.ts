import { openSync, writeSync } from "node:fs";
import { defaultLayout } from "../config/default-layout.ts";
import { loadConfig } from "../config/load.ts";
import { redirect } from "../os/descriptor.ts";
import { forgetJitSettings } from "../os/jit.ts";
import { Log } from "../os/log.ts";
import { messageOf, UserError } from "../protocol/errors.ts";
import type { StartOrder, StartOutcome } from "../protocol/messages.ts";
import { Server } from "./server.ts";

const [STDOUT, STDERR] = [1, 2];

/** Tells the process that started us, which is waiting for the end of our output. */
function announce(outcome: StartOutcome): void {
  try {
    writeSync(STDOUT, JSON.stringify(outcome));
  } catch {
    // It has gone, but the session can be attached to all the same.
  }
  redirect(STDOUT, STDERR);
}

export async function runServer(order: StartOrder): Promise<void> {
  forgetJitSettings();
  const log = new Log(order.name);
  redirect(STDERR, log.fd ?? openSync("/dev/null", "w"));
  process.on("uncaughtException", (error) => log.error(error));
  process.on("unhandledRejection", (error) => log.error(error));
  process.on("SIGHUP", () => {});
  try {
    const server = new Server(order, await loadConfig(order), defaultLayout(), log);
    for (const signal of ["SIGTERM", "SIGINT"] as const) process.on(signal, () => server.end());
    // A session must not keep the disk that it was started on busy.
    process.chdir("/");
    announce({});
    server.loop.start();
  } catch (error) {
    if (!(error instanceof UserError)) log.error(error);
    announce({ error: error instanceof UserError ? error.details : { code: "failed", message: messageOf(error) } });
    process.exit(1);
  }
}
