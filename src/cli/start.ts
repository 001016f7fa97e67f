import { resolve } from "node:path";
import type { ArgValues } from "../actions/arg.ts";
import { attachTerminal, requireTerminal, type Visit } from "../client/attach.ts";
import { EAGER_JIT } from "../os/jit.ts";
import { currentFolder, socketPath, stateFolder } from "../os/paths.ts";
import { failed, UserError } from "../protocol/errors.ts";
import type { ConfigPlace, OptionValues, StartOrder, StartOutcome, Window } from "../protocol/messages.ts";
import { perform } from "./act.ts";
import type { Globals, Invocation } from "./command.ts";
import type { ATTACH_ARGS } from "./commands.ts";
import { liveSessions, noSession, onlySession, unknownSession } from "./find-session.ts";
import { Link } from "./link.ts";
import { printLine } from "./output.ts";

const HEADLESS_WINDOW: Window = { columns: 120, rows: 50 };

/** What a command adds to the global flags. */
export interface Extras {
  options?: OptionValues;
  clean?: boolean;
}

/** Undefined if nothing is said, so that the usual places are searched. */
function configPlace({ config, configDir }: Globals, clean: boolean | undefined): ConfigPlace | undefined {
  const absolute = (path: string | undefined): string | undefined =>
    path ? resolve(currentFolder(), path) : undefined;
  const configFile = absolute(config ?? process.env.ZELLIJ_CONFIG_FILE);
  const configFolder = absolute(configDir ?? process.env.ZELLIJ_CONFIG_DIR);
  return configFile || configFolder || clean ? { configFile, configFolder, clean } : undefined;
}

/** Starts a session's server, and returns once it takes requests or has found its name taken. */
async function startServer(
  globals: Globals,
  { options, clean }: Extras,
  name: string | undefined,
  window: Window,
): Promise<StartOutcome> {
  if (name !== undefined) socketPath(name);
  const layout = { name: globals.newSessionWithLayout ?? globals.layout, text: globals.layoutString };
  const order: StartOrder = { name, window, cwd: currentFolder(), place: configPlace(globals, clean), layout, options };
  const server = Bun.spawn([process.execPath, "--server"], {
    stdio: [Buffer.from(JSON.stringify(order)), "pipe", "ignore"],
    cwd: "/",
    env: { ...process.env, ...EAGER_JIT },
    detached: true,
  });
  server.unref();
  const answer = await server.stdout.text();
  if (!answer) throw failed("The server stopped while it was starting.", `There may be more in ${stateFolder()}/logs.`);
  const outcome = JSON.parse(answer) as StartOutcome;
  if (outcome.error) throw new UserError(outcome.error);
  return outcome;
}

async function attachTo(name: string, visit: Visit): Promise<void> {
  if (name === process.env.ZELLIJ_SESSION_NAME && process.env.GIRIH) {
    throw failed(`This terminal is inside session "${name}" already.`);
  }
  const reason = await attachTerminal(name, visit);
  printLine(reason === "quit" ? "Bye from girih!" : `Detached from session "${name}".`);
}

function visitFor(globals: Globals, { options, clean }: Extras): Visit {
  return { place: configPlace(globals, clean), options };
}

function alreadyExists(name: string): UserError {
  return failed(`Session already exists: ${name}`, "Attach to it, or choose another name.");
}

async function isLive(name: string): Promise<boolean> {
  const link = await Link.open(name);
  link?.close();
  return link !== undefined;
}

/** `girih` with no command. A layout given for a session that is running adds its tabs to that session. */
export async function startCommand(invocation: Invocation, extras: Extras = {}): Promise<void> {
  const { globals } = invocation;
  const { session, layout, layoutString } = globals;
  const running = session ?? process.env.ZELLIJ_SESSION_NAME;
  if ((layout ?? layoutString) !== undefined && running && (await isLive(running))) {
    return perform(invocation, "", "new-tab", [
      layout === undefined ? `--layout-string=${layoutString}` : `--layout=${layout}`,
    ]);
  }
  const { name, taken } = await startServer(globals, extras, session, requireTerminal());
  if (taken === "refuse") throw alreadyExists(name);
  await attachTo(name, taken ? visitFor(globals, extras) : {});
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

export async function attachCommand(
  globals: Globals,
  args: ArgValues<typeof ATTACH_ARGS>,
  extras: Extras,
): Promise<void> {
  const wanted = args.name ?? globals.session;
  const found = await chooseSession(wanted, args.index, args.create === true || args.createBackground === true);
  const window = args.createBackground ? (args.size ?? HEADLESS_WINDOW) : requireTerminal();
  const { name, taken } = found ? { name: found, taken: true } : await startServer(globals, extras, wanted, window);
  if (taken && !found) await awaitRival(name);
  if (!args.createBackground) await attachTo(name, taken ? visitFor(globals, extras) : {});
  else if (taken && !args.ifMissing) throw alreadyExists(name);
}

export async function watchCommand(globals: Globals, wanted: string | undefined): Promise<void> {
  const name = await chooseSession(wanted ?? globals.session, undefined, false);
  requireTerminal();
  if (name) await attachTo(name, { ...visitFor(globals, {}), watch: true });
}
