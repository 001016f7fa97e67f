import { resolve } from "node:path";
import type { ArgValues } from "../actions/arg.ts";
import { attachTerminal, requireTerminal } from "../client/attach.ts";
import { EAGER_JIT } from "../os/jit.ts";
import { logPath } from "../os/log.ts";
import { currentFolder, socketNames, socketPath } from "../os/paths.ts";
import { failed, UserError } from "../protocol/errors.ts";
import type { StartOrder, StartOutcome, Window } from "../protocol/messages.ts";
import type { Globals } from "./command.ts";
import type { ATTACH_ARGS } from "./commands.ts";
import { liveSessions, noSession, onlySession, unknownSession } from "./find-session.ts";
import { Link } from "./link.ts";
import { printLine } from "./output.ts";
import { freshName } from "./session-names.ts";

const HEADLESS_WINDOW: Window = { columns: 120, rows: 50 };

/** Starts a session's server, and returns once it takes requests. Returns false if the name is taken. */
async function startServer(globals: Globals, name: string, window: Window): Promise<boolean> {
  socketPath(name);
  const cwd = currentFolder();
  const absolute = (path: string | undefined): string | undefined => path && resolve(cwd, path);
  const order: StartOrder = {
    name,
    window,
    cwd,
    configFile: absolute(globals.config),
    configFolder: absolute(globals.configDir),
  };
  const server = Bun.spawn([process.execPath, "--server", JSON.stringify(order)], {
    stdio: ["ignore", "pipe", "ignore"],
    cwd: "/",
    env: { ...process.env, ...EAGER_JIT },
    detached: true,
  });
  server.unref();
  const answer = await server.stdout.text();
  if (!answer) throw failed("The server stopped while it was starting.", `There may be more in ${logPath(name)}.`);
  const { error } = JSON.parse(answer) as StartOutcome;
  if (error && error.code !== "conflict") throw new UserError(error);
  return !error;
}

async function attachTo(name: string): Promise<void> {
  if (name === process.env.ZELLIJ_SESSION_NAME && process.env.GIRIH) {
    throw failed(`This terminal is inside session "${name}" already.`);
  }
  const reason = await attachTerminal(name);
  printLine(reason === "quit" ? "Bye from girih!" : `Detached from session "${name}".`);
}

function alreadyExists(name: string): UserError {
  return failed(`Session already exists: ${name}`, "Attach to it, or choose another name.");
}

/** `girih` with no command. */
export async function startCommand(globals: Globals): Promise<void> {
  const window = requireTerminal();
  const name = globals.session ?? freshName(socketNames());
  if (!(await startServer(globals, name, window))) throw alreadyExists(name);
  await attachTo(name);
}

async function isLive(name: string): Promise<boolean> {
  const link = await Link.open(name);
  link?.close();
  return link !== undefined;
}

/** Undefined if there is none, and one may be created. */
async function chooseSession(
  name: string | undefined,
  index: number | undefined,
  mayCreate: boolean,
): Promise<string | undefined> {
  if (name !== undefined && (await isLive(name))) return name;
  if (name !== undefined && mayCreate) return undefined;
  const sessions = await liveSessions();
  if (index !== undefined) {
    if (index < sessions.length || mayCreate) return sessions[index]?.name;
    throw noSession(`There is no session with index ${index}.`, "Run `girih list-sessions` to see them.");
  }
  if (sessions.length === 0 && mayCreate) return undefined;
  const matching = sessions.filter((session) => session.name.startsWith(name ?? ""));
  if (name !== undefined && matching.length === 0) throw unknownSession(name);
  return onlySession(matching, "Name the one to attach to.");
}

/** Waits for a server that someone else is starting at this moment. */
async function awaitRival(name: string): Promise<void> {
  const [TRIES, PAUSE_MS] = [200, 10];
  for (let tries = 0; tries < TRIES && !(await isLive(name)); tries++) await Bun.sleep(PAUSE_MS);
}

export async function attachCommand(globals: Globals, args: ArgValues<typeof ATTACH_ARGS>): Promise<void> {
  const wanted = args.name ?? globals.session;
  const found = await chooseSession(wanted, args.index, args.create === true || args.createBackground === true);
  const name = found ?? wanted ?? freshName(socketNames());
  if (args.createBackground) {
    if (found || !(await startServer(globals, name, args.size ?? HEADLESS_WINDOW))) throw alreadyExists(name);
    return;
  }
  const window = requireTerminal();
  if (!found && !(await startServer(globals, name, window))) await awaitRival(name);
  await attachTo(name);
}
