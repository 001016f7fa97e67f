import { type ArgValues, flagName } from "../actions/core/arg.ts";
import { failed, invalid, messageOf, type UserError } from "../base/errors.ts";
import { resolve } from "../base/path.ts";
import {
  type AttachOptions,
  attachTerminal,
  enclosingPane,
  exitMessage,
  requireTerminal,
  tryAttach,
} from "../client/attach.ts";
import { type StartOutcome, startOrFind } from "../client/start-session.ts";
import { noSession, notRunning, onlySession } from "../directory/refusals.ts";
import { describeSession, liveSessions } from "../directory/sessions.ts";
import { isLive, showSwitchTarget } from "../directory/starting.ts";
import type { ConfigPlace, Ended, OptionValues, StartRequest, SwitchTarget, Window } from "../protocol/messages.ts";
import { startOnlyWarnings } from "../protocol/start-only.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { ownSessionName } from "../rpc/own-session.ts";
import { currentFolder, isSameSession } from "../storage/paths.ts";
import { isSaved, listSaves, readSave } from "../storage/saves.ts";
import { perform } from "./act.ts";
import type { Globals, Invocation } from "./command.ts";
import { configPlace } from "./config-place.ts";
import { printError, printLine } from "./output.ts";
import type { ATTACH_ARGS } from "./session-args.ts";

const HEADLESS_WINDOW: Window = { columns: 120, rows: 50 };
const WEB_URL = /^https?:\/\//i;

/** What a command adds to the global flags. */
export interface Extras {
  options?: OptionValues;
  clean?: boolean;
}

async function startRequestFor(
  globals: Globals,
  { options, clean }: Extras,
  name: string | undefined,
  window: Window,
): Promise<StartRequest> {
  const { maxPanes, dataDir, debug } = globals;
  const cwd = currentFolder();
  const named = globals.newSessionWithLayout ?? globals.layout;
  const given = named ? await (await import("../rpc/given-layout.ts")).readGivenLayout(named, cwd) : undefined;
  const layout = { name: named, text: globals.layoutString, given };
  const startFlags = { maxPanes, dataFolder: dataDir ? resolve(cwd, dataDir) : undefined, debug };
  return { name, window, cwd, place: configPlace(globals, clean), layout, options, startFlags };
}

/** Resurrects or starts the session that a client is switching to, unless it is running. */
async function prepareSwitch(from: string, target: SwitchTarget, place: ConfigPlace | undefined): Promise<void> {
  const { name, layout = {}, layoutDir, cwd = currentFolder() } = target;
  try {
    await refuseOwnSession(name);
    if (await isLive(name)) return;
    const options = layoutDir === undefined ? undefined : { layout_dir: layoutDir };
    const order = { name, window: requireTerminal(), cwd, place, layout, options };
    await startOrFind({ ...order, resurrect: "waiting" });
  } catch (error) {
    throw failed(messageOf(error), `Session "${from}" is still running: \`girih attach ${from}\` goes back to it.`);
  }
}

async function refuseOwnSession(name: string): Promise<void> {
  if (process.env.GIRIH && isSameSession(name, await ownSessionName(BunChannel.open))) {
    throw failed(`This terminal is inside session "${name}" already.`);
  }
}

/** Attaches, and follows the client from session to session. Those that it has to start read the config at `place`. */
export async function attachTo(
  first: string,
  visit: AttachOptions,
  place: ConfigPlace | undefined = visit.place,
): Promise<void> {
  await refuseOwnSession(first);
  return followSwitches(await attachTerminal(first, visit), first, visit, place);
}

/** Goes on from the end of a stay in the session `first`. */
export async function followSwitches(
  firstEnded: Ended,
  first: string,
  visit: AttachOptions,
  place?: ConfigPlace,
): Promise<void> {
  let [name, ended] = [first, firstEnded];
  while (ended.reason === "switch" && ended.target) {
    const { target } = ended;
    const lastSession = ended.session ?? name;
    await prepareSwitch(lastSession, target, place);
    name = target.name;
    // Requests act as the client that came last, so these follow the attaching and move nobody else.
    const attached = attachTerminal(name, {
      place: visit.place,
      options: visit.options,
      watch: visit.watch,
      lastSession,
      focus: target.paneId,
      sidebar: target.sidebar,
    });
    [ended] = await Promise.all([attached, showSwitchTarget(target)]);
  }
  if (ended.reason !== "redirected") printLine(exitMessage(ended.reason, `session "${ended.session ?? name}"`));
}

function givenFlags(values: Readonly<Record<string, unknown>>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `--${flagName(name)}`));
}

/** The flags that are given and that only a start reads. The server knows which of the `options` are such. */
function startFlagsOf(globals: Globals, others: Readonly<Record<string, unknown>> = {}): string[] {
  const { layout, layoutString, newSessionWithLayout, maxPanes, dataDir, debug } = globals;
  return givenFlags({ layout, layoutString, newSessionWithLayout, maxPanes, dataDir, debug, ...others });
}

/** For when there is no status bar to say it in. */
function printLateFlags(flags: readonly string[]): void {
  for (const warning of startOnlyWarnings(flags)) printError(warning);
}

/** What a client brings to a session that was running already. */
function visitFor(globals: Globals, { options, clean }: Extras, lateFlags: string[]): AttachOptions {
  return { place: configPlace(globals, clean), options, lateFlags };
}

function alreadyExists(name: string): UserError {
  return failed(`Session already exists: ${name}`, "Attach to it, or choose another name.");
}

/** `girih` with no command. A layout given for a session that is running adds its tabs to that session. */
export async function startCommand(invocation: Invocation, extras: Extras = {}): Promise<void> {
  const { globals } = invocation;
  const { session, layout, layoutString, newSessionWithLayout, noFocus } = globals;
  const adds = (layout ?? layoutString) !== undefined && newSessionWithLayout === undefined;
  const running = adds ? (session ?? (await ownSessionName(BunChannel.open))) : undefined;
  if (running && (await isLive(running, session === undefined))) {
    return perform(invocation, "", "new-tab", [
      layout === undefined ? `--layout-string=${layoutString}` : `--layout=${layout}`,
      ...(noFocus ? ["--no-focus"] : []),
    ]);
  }
  if (noFocus) throw noSession("--no-focus needs a running session to add the layout to.", "Name one with --session.");
  const order = await startRequestFor(globals, extras, session, requireTerminal());
  const { name, taken, warnings } = await startOrFind(order);
  if (taken === "refuse") throw alreadyExists(name);
  // The layout has been read, and may be what said to attach.
  const lateFlags = startFlagsOf(globals, {
    layout: undefined,
    layoutString: undefined,
    newSessionWithLayout: undefined,
  });
  await attachTo(name, taken ? visitFor(globals, extras, lateFlags) : { warnings }, order.place);
}

function refuseIfOnlyExited(): void {
  const saves = listSaves().sort((a, b) => a.createdAt - b.createdAt);
  if (saves.length === 0) return;
  throw noSession(
    `No session is running. These have exited: ${saves.map(({ name }) => name).join(", ")}.`,
    "`girih attach NAME` resurrects one.",
  );
}

/** Undefined if there is none, and one may be started. */
async function chooseSession(
  name: string | undefined,
  index: number | undefined,
  { mayCreate = false, mayResurrect = false }: { mayCreate?: boolean; mayResurrect?: boolean } = {},
): Promise<string | undefined> {
  if (name !== undefined) {
    const session = await describeSession(name);
    if (session?.name === name) return name;
    // A name that a session has given up reaches it, unless another session can be started under that name.
    if (mayCreate || (mayResurrect && isSaved(name))) return undefined;
    if (session) return name;
  }
  const sessions = await liveSessions();
  if (index !== undefined) {
    if (index < sessions.length || mayCreate) return sessions[index]?.name;
    throw noSession(`There is no session with index ${index}.`, "Run `girih list-sessions` to see them.");
  }
  if (sessions.length === 0 && mayCreate) return undefined;
  const matching = sessions.filter((session) => session.name.startsWith(name ?? ""));
  if (name !== undefined && matching.length === 0) throw await notRunning(name);
  if (matching.length === 0 && mayResurrect) refuseIfOnlyExited();
  return onlySession(matching, "Name the one to attach to.");
}

async function attachToUrl(url: string, args: ArgValues<typeof ATTACH_ARGS>, { options }: Extras): Promise<void> {
  if (args.create || args.createBackground || args.forceRunCommands || options)
    throw invalid("A URL cannot be used with --create, --create-background, --force-run-commands or options.");
  await (await import("./remote/web-attach.ts")).attachOverWeb(url, args);
}

export async function attachCommand(
  globals: Globals,
  args: ArgValues<typeof ATTACH_ARGS>,
  extras: Extras,
): Promise<void> {
  const wanted = args.name ?? globals.session;
  if (args.name !== undefined && WEB_URL.test(args.name)) {
    printLateFlags(startFlagsOf(globals));
    return attachToUrl(args.name, args, extras);
  }
  if ((args.token ?? args.remember ?? args.forget ?? args.caCert ?? args.insecure) !== undefined)
    throw invalid("--token, --remember, --forget, --ca-cert and --insecure need an http:// or https:// URL.");
  const lateFlags = startFlagsOf(globals, { size: args.size, forceRunCommands: args.forceRunCommands });
  const typedIn = args.nest ? undefined : enclosingPane();
  // Settings are for a client of its own, and would be lost on the one that is looking at the pane.
  const hasSettings = (extras.options ?? extras.clean ?? globals.config ?? globals.configDir) !== undefined;
  const visit = { ...visitFor(globals, extras, lateFlags), typedIn: hasSettings ? undefined : typedIn };
  if (wanted !== undefined && !args.createBackground) {
    if (await tryAttach(wanted, () => attachTo(wanted, visit))) return;
  }
  const found = await chooseSession(wanted, args.index, {
    mayCreate: args.create === true || args.createBackground === true,
    mayResurrect: true,
  });
  const window = args.createBackground ? (args.size ?? HEADLESS_WINDOW) : requireTerminal();
  const order = await startRequestFor(globals, extras, wanted, window);
  // With no terminal there is no status bar to say it.
  const warning = args.createBackground && !found && wanted !== undefined && readSave(wanted)?.warning;
  if (warning) printError(warning);
  const losesLayout = !found && wanted !== undefined && (order.layout.name ?? order.layout.text) && isSaved(wanted);
  const outcome: StartOutcome = found
    ? { name: found, taken: "attach" }
    : await startOrFind({ ...order, resurrect: args.forceRunCommands ? "running" : "waiting" });
  const { name, taken, warnings = [] } = outcome;
  if (losesLayout) warnings.push("The layout is not applied, since a resurrected session has its own.");
  if (!args.createBackground) return attachTo(name, taken ? visit : { warnings, typedIn }, order.place);
  if (taken && !args.ifMissing) throw alreadyExists(name);
  // With no client to have them, none of the options is applied to a session that was running.
  if (taken) printLateFlags([...lateFlags, ...givenFlags(extras.options ?? {})]);
  for (const each of warnings) printError(each);
}

export async function watchCommand(globals: Globals, wanted: string | undefined): Promise<void> {
  if (WEB_URL.test(wanted ?? ""))
    throw invalid("Through a web server, it is the token that makes a watcher.", "Attach with a read-only token.");
  const name = await chooseSession(wanted ?? globals.session, undefined);
  requireTerminal();
  // A notice lasts until a key, and a watcher's keys count for nothing.
  printLateFlags(startFlagsOf(globals));
  if (name) await attachTo(name, { place: configPlace(globals, undefined), watch: true });
}
