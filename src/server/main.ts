import { openSync, readFileSync, writeSync } from "node:fs";
import { failed, messageOf, UserError } from "../base/errors.ts";
import { system } from "../os/ffi/system.ts";
import { adopt, close, duplicate, redirect } from "../os/ipc/descriptor.ts";
import { collectGarbageWhenIdle } from "../os/loop/idle-collection.ts";
import { forgetJitSettings, releaseJit } from "../os/loop/jit.ts";
import { Launcher } from "../os/process/launcher.ts";
import { leadOwnSession } from "../os/process/self.ts";
import type { StartOutcome, StartRequest } from "../protocol/messages.ts";
import { FIRST_LINK_FD } from "../protocol/roles.ts";
import { Log } from "../storage/log.ts";
import { reportStart } from "./recovery/keeper-link.ts";
import { DRY_RUN_PASSED, NO_HANDOFF } from "./recovery/messages.ts";
import { SessionRuntime } from "./session-runtime.ts";
import { readStartup, type StartupConfig } from "./startup.ts";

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

function serve(runtime: SessionRuntime): void {
  const { log } = runtime;
  process.on("uncaughtException", (error) => log.error(error));
  process.on("unhandledRejection", (error) => log.error(error));
  process.on("SIGHUP", () => {});
  for (const signal of ["SIGTERM", "SIGINT"] as const) {
    process.on(signal, () => {
      runtime.saver.expectShutdown();
      runtime.end();
    });
  }
  collectGarbageWhenIdle(runtime.loop);
  system.askForPromptWaking();
  runtime.loop.start();
}

async function startWeb(runtime: SessionRuntime): Promise<void> {
  await (await import("./web-start.ts")).startWebServerWithSession(runtime);
}

/** Takes over a session whose server has crashed or is being upgraded. All it needs waits in its standard input. */
export async function resumeServer(): Promise<void> {
  leadOwnSession();
  forgetJitSettings();
  const { dryRun, resume } = await import("./recovery/resume.ts");
  const { readHandoff } = await import("./recovery/handoff.ts");
  try {
    const socket = adopt(duplicate(STDIN));
    discard(STDIN);
    const handoff = readHandoff(socket);
    if (!handoff) throw failed(NO_HANDOFF);
    const { reason, descriptors } = handoff;
    if (reason.type === "crash") reportStart(socket);
    if (reason.type !== "rehearsal") return serve(resume(reason, descriptors, socket));
    dryRun(descriptors);
    writeSync(STDOUT, DRY_RUN_PASSED);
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
  let startup: StartupConfig | undefined;
  try {
    // It starts while the config is read, so the first pane does not wait for it.
    const launcher = new Launcher();
    startup = await readStartup(JSON.parse(readFileSync(STDIN, "utf8")) as StartRequest);
    const log = new Log(startup.name);
    const logFd = log.open();
    if (logFd !== undefined) redirect(STDERR, logFd);
    const runtime = new SessionRuntime(startup, log);
    runtime.recovery.keeper.inherit({ link, pid: process.ppid }, []);
    reportStart(link, logFd);
    runtime.panes.spareLauncher = launcher;
    const opening = runtime.open(startup.layout);
    runtime.panes.dismissSpareLauncher();
    runtime.settings.watch();
    runtime.loop.timer(releaseJit).setIn(FIRST_FRAME_MS);
    if (startup.config.options.web_server) runtime.loop.timer(() => startWeb(runtime)).setIn(WEB_START_MS);
    serve(runtime);
    await opening;
    announce({ name: startup.name, warnings: startup.warnings });
  } catch (error) {
    const name = startup?.name ?? "";
    const { code, message, hint } =
      error instanceof UserError ? error : { code: "failed", message: messageOf(error), hint: undefined };
    // Whatever keeps a session from starting has the one exit status.
    if (code !== "conflict") announce({ name, error: { code: "failed", message, hint } });
    else announce({ name, taken: startup?.config.options.attach_to_session ? "attach" : "refuse" });
    process.exit(1);
  }
}
