import { openSync, readFileSync, writeSync } from "node:fs";
import { failed, messageOf, UserError } from "../base/errors.ts";
import { system } from "../os/ffi/system.ts";
import { adopt, close, duplicate, redirect } from "../os/ipc/descriptor.ts";
import { forgetJitSettings, releaseJit } from "../os/loop/jit.ts";
import { shedWhenSettled } from "../os/loop/shed.ts";
import { Launcher } from "../os/process/launcher.ts";
import { leadOwnSession } from "../os/process/self.ts";
import type { StartOrder, StartOutcome } from "../protocol/messages.ts";
import { FIRST_LINK_FD } from "../protocol/roles.ts";
import { Log } from "../storage/log.ts";
import { reportStart } from "./recovery/keeper-link.ts";
import { NO_HANDOFF, REHEARSED } from "./recovery/messages.ts";
import { Server } from "./server.ts";
import { type Founded, found } from "./startup.ts";

const [STDIN, STDOUT, STDERR] = [0, 1, 2];
/** By this long after it is ready, a server has drawn its first client's first frame. */
const FIRST_FRAME_MS = 30;
/** Starting the web server waits until it cannot compete with the session's own start. */
const WEB_START_MS = 100;

/** Tells the process that started us, which is waiting for the end of our output. */
function announce(outcome: StartOutcome): void {
  try {
    writeSync(STDOUT, JSON.stringify(outcome));
  } catch {
    // It has gone, but the session can be attached to all the same.
  }
  discard(STDIN, STDOUT);
}

function discard(...fds: number[]): void {
  const nowhere = openSync("/dev/null", "r+");
  for (const fd of fds) redirect(fd, nowhere);
  close(nowhere);
}

function serve(server: Server): void {
  const { log } = server;
  process.on("uncaughtException", (error) => log.error(error));
  process.on("unhandledRejection", (error) => log.error(error));
  process.on("SIGHUP", () => {});
  for (const signal of ["SIGTERM", "SIGINT"] as const) {
    process.on(signal, () => {
      server.saver.expectShutdown();
      server.end();
    });
  }
  shedWhenSettled(server.loop);
  system.askForPromptWaking();
  server.loop.start();
}

async function startWeb(server: Server): Promise<void> {
  await (await import("./web-start.ts")).startWebServerWithSession(server);
}

/** Takes over a session whose server has crashed or is being upgraded. All it needs waits in its standard input. */
export async function resumeServer(): Promise<void> {
  leadOwnSession();
  forgetJitSettings();
  const { rehearse, resume } = await import("./recovery/resume.ts");
  const { readHandoff } = await import("./recovery/handoff.ts");
  try {
    const socket = adopt(duplicate(STDIN));
    discard(STDIN);
    const handoff = readHandoff(socket);
    if (!handoff) throw failed(NO_HANDOFF);
    const { succession, descriptors } = handoff;
    if (succession.type === "crash") reportStart(socket);
    if (succession.type !== "rehearsal") return serve(resume(succession, descriptors, socket));
    rehearse(descriptors);
    writeSync(STDOUT, REHEARSED);
    process.exit(0);
  } catch (error) {
    console.error(error instanceof UserError ? error.message : error);
    process.exit(1);
  }
}

export async function runServer(): Promise<void> {
  leadOwnSession();
  forgetJitSettings();
  const link = adopt(FIRST_LINK_FD);
  let founded: Founded | undefined;
  try {
    // It starts while the config is read, so the first pane does not wait for it.
    const launcher = new Launcher();
    founded = await found(JSON.parse(readFileSync(STDIN, "utf8")) as StartOrder);
    const log = new Log(founded.name);
    const logFd = log.open();
    if (logFd !== undefined) redirect(STDERR, logFd);
    const server = new Server(founded, log);
    server.recovery.keeper.inherit({ link, pid: process.ppid }, []);
    reportStart(link, logFd);
    server.runtime.spareLauncher = launcher;
    const opening = server.open(founded.layout);
    server.runtime.dismissSpareLauncher();
    server.settings.watch();
    server.loop.timer(releaseJit).setIn(FIRST_FRAME_MS);
    if (founded.config.options.web_server) server.loop.timer(() => startWeb(server)).setIn(WEB_START_MS);
    serve(server);
    await opening;
    announce({ name: founded.name, warnings: founded.warnings });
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
