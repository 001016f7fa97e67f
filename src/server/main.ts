import { openSync, readFileSync, writeSync } from "node:fs";
import { close, redirect } from "../os/descriptor.ts";
import { forgetJitSettings } from "../os/jit.ts";
import { Log } from "../os/log.ts";
import { messageOf, UserError } from "../protocol/errors.ts";
import type { StartOrder, StartOutcome } from "../protocol/messages.ts";
import { type Founded, found } from "./founding.ts";
import { Server } from "./server.ts";

const [STDIN, STDOUT, STDERR] = [0, 1, 2];

/** Tells the process that started us, which is waiting for the end of our output. */
function announce(outcome: StartOutcome): void {
  try {
    writeSync(STDOUT, JSON.stringify(outcome));
  } catch {
    // It has gone, but the session can be attached to all the same.
  }
  const nowhere = openSync("/dev/null", "r+");
  redirect(STDIN, nowhere);
  redirect(STDOUT, nowhere);
  close(nowhere);
}

function serve(founded: Founded): void {
  const log = new Log(founded.name);
  if (log.fd !== undefined) redirect(STDERR, log.fd);
  process.on("uncaughtException", (error) => log.error(error));
  process.on("unhandledRejection", (error) => log.error(error));
  process.on("SIGHUP", () => {});
  const server = new Server(founded, log);
  for (const signal of ["SIGTERM", "SIGINT"] as const) process.on(signal, () => server.end());
  server.settings.watch();
  server.loop.start();
}

export async function runServer(): Promise<void> {
  forgetJitSettings();
  let founded: Founded | undefined;
  try {
    founded = await found(JSON.parse(readFileSync(STDIN, "utf8")) as StartOrder);
    serve(founded);
    announce({ name: founded.name });
  } catch (error) {
    const name = founded?.name ?? "";
    const { code, message, hint } =
      error instanceof UserError ? error : { code: "failed", message: messageOf(error), hint: undefined };
    // Whatever keeps a session from starting has the one exit status.
    if (code !== "conflict") announce({ name, error: { code: "failed", message, hint } });
    else announce({ name, taken: founded?.config.options.attach_to_session ? "attach" : "refuse" });
    process.exit(1);
  }
}
