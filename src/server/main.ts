import { openSync, readFileSync, writeSync } from "node:fs";
import { failed, messageOf, UserError } from "../base/errors.ts";
import { READABLE } from "../os/ffi/platform.ts";
import { system } from "../os/ffi/system.ts";
import { adopt, close, duplicate, redirect } from "../os/ipc/descriptor.ts";
import type { Watcher } from "../os/loop/loop.ts";
import type { Launcher } from "../os/process/launcher.ts";
import { raiseSoftLimits } from "../os/process/limits.ts";
import { forgetEngineSettings, leadOwnSession } from "../os/process/self.ts";
import { FIRST_LINK_FD, NEW_SERVER, SERVER_LISTENS } from "../protocol/roles.ts";
import { AS_TMUX_FLAG, TMUX_SOCKET_FD, TMUX_START_FD, type TmuxStart } from "../protocol/tmux.ts";
import { openLog, serverLogPath } from "../storage/log.ts";
import { reportStart } from "./recovery/keeper-link.ts";
import { DRY_RUN_PASSED, NO_HANDOFF } from "./recovery/messages.ts";
import { Server } from "./server.ts";
import { ServerSocket } from "./server-socket.ts";

const [STDIN, STDOUT, STDERR] = [0, 1, 2];

function discard(fd: number): void {
  const nowhere = openSync("/dev/null", "r+");
  redirect(fd, nowhere);
  close(nowhere);
}

/** Tells the command that started us, which is waiting for it. */
function announce(text: string): void {
  try {
    writeSync(STDOUT, text);
  } catch {
    // It has gone.
  }
  discard(STDOUT);
}

function serve(server: Server): void {
  raiseSoftLimits();
  process.on("uncaughtException", (error) => server.log.error(error));
  process.on("unhandledRejection", (error) => server.log.error(error));
  process.on("SIGHUP", () => {});
  for (const signal of ["SIGTERM", "SIGINT"] as const) process.on(signal, () => server.shutDown());
  system.askForPromptWaking();
  server.loop.start();
}

/** Takes over from a server that has crashed or is being upgraded. All it needs waits in its standard input. */
export async function resumeServer(): Promise<void> {
  leadOwnSession();
  forgetEngineSettings();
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
    dryRun(reason.sessions, descriptors);
    writeSync(STDOUT, DRY_RUN_PASSED);
    process.exit(0);
  } catch (error) {
    console.error(error instanceof UserError ? error.message : error);
    process.exit(1);
  }
}

/** The command that started us keeps our input open until it has opened its session, or given up. */
function expectFirstSession(server: Server): void {
  const stopExpecting = server.expectSession();
  const watcher: Watcher = {
    readable(): void {
      server.loop.watch(STDIN, 0, watcher);
      discard(STDIN);
      stopExpecting();
    },
  };
  server.loop.watch(STDIN, READABLE, watcher);
}

function beginAsTmux(server: Server): void {
  const { TmuxService }: typeof import("./tmux/service.ts") = require("./tmux/service.ts");
  const start = JSON.parse(readFileSync(TMUX_START_FD, "utf8")) as TmuxStart;
  close(TMUX_START_FD);
  const service = new TmuxService(server, adopt(TMUX_SOCKET_FD), start);
  server.tmux = service;
  service.begin();
}

export function runServer(launcher: Launcher | undefined): void {
  leadOwnSession();
  const name = process.env[NEW_SERVER] ?? "";
  delete process.env[NEW_SERVER];
  try {
    const link = adopt(FIRST_LINK_FD);
    const socket = ServerSocket.create(name);
    // Another server has just taken the name, and the command goes there.
    if (!socket) process.exit(0);
    announce(SERVER_LISTENS);
    const logFd = openLog(serverLogPath());
    if (logFd !== undefined) redirect(STDERR, logFd);
    const server = new Server();
    server.spareLauncher.start(launcher);
    expectFirstSession(server);
    server.listenAt(socket);
    if (process.argv.includes(AS_TMUX_FLAG)) beginAsTmux(server);
    server.recovery.keeper.inherit({ link, pid: process.ppid }, []);
    reportStart(link, logFd);
    server.recovery.keeper.update();
    server.recovery.keeper.reportResumed();
    if (logFd !== undefined) close(logFd);
    serve(server);
  } catch (error) {
    const hint = error instanceof UserError ? error.hint : undefined;
    announce(JSON.stringify(failed(messageOf(error), hint).details));
    console.error(error);
    process.exit(1);
  }
}
