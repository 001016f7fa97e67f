import { isIP } from "node:net";
import { resolve } from "node:path";
import { version } from "../../package.json";
import { type ArgValues, arg, expected, flagName, toMilliseconds } from "../actions/core/arg.ts";
import { invalid, messageOf, UserError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import {
  startWebServer,
  stopWebServer,
  type WebStartRequest,
  webServerStatus,
  webUrl,
} from "../directory/web-server.ts";
import { checkSessionName, currentFolder } from "../storage/paths.ts";
import { createToken, listTokens, revokeAllTokens, revokeToken } from "../storage/tokens.ts";
import type { Globals, Invocation } from "./command.ts";
import { configPlace } from "./config-place.ts";
import { printLine } from "./output.ts";

const MAX_PORT = 65535;
const MAX_LIFETIME = "3650d";

export const WEB_ARGS = {
  start: arg.flag({ help: "Serve until stopped, which is the default" }),
  daemonize: arg.flag({ short: "d", help: "Serve in the background" }),
  serverStartupTimeout: arg.duration({ help: "How long to wait for it to start in the background (10 s)" }),
  stop: arg.flag({ help: "Stop the web server" }),
  status: arg.flag({ help: "Say whether it is online, and its version" }),
  timeout: arg.duration({ help: "How long to wait for its status (30 s)" }),
  ip: arg.custom("one", "IP", (value) => (isIP(`${value}`) ? `${value}` : expected("an IP address")))({
    help: "The address to listen on (127.0.0.1)",
  }),
  port: arg.custom("one", "PORT", (value) =>
    /^\d+$/.test(`${value}`) && Number(value) <= MAX_PORT ? Number(value) : expected(`a port up to ${MAX_PORT}`),
  )({ help: "The port to listen on (8082); 0 is any free one" }),
  cert: arg.path({ help: "The TLS certificate, which any address but loopback needs" }),
  key: arg.path({ help: "The certificate's key" }),
  createToken: arg.flag({ help: "Make a login token, and print it this once" }),
  createReadOnlyToken: arg.flag({ help: "The same, for one that can only watch shared sessions" }),
  tokenName: arg.text({ help: "The name of the new token" }),
  onlySession: arg.texts({ help: "Limit the new read-only token to the session of this name" }),
  expiresIn: arg.duration({ help: "End the new token and its logins after this long, such as 2h or 7d" }),
  qr: arg.flag({ help: "In place of the token, print a QR code that logs in once, within two minutes" }),
  url: arg.text({ help: "The page's address for the QR code, if it is not the one that the server listens on" }),
  listTokens: arg.flag({ help: "List the tokens' names" }),
  revokeToken: arg.text({ help: "Revoke the token of this name, and disconnect whoever uses it" }),
  revokeAllTokens: arg.flag({ help: "Revoke every token" }),
};

type WebArgs = ArgValues<typeof WEB_ARGS>;
type Flag = keyof WebArgs;

function startRequestFor(globals: Globals, { ip, port, cert, key }: WebArgs): WebStartRequest {
  const absolute = (path: string | undefined): string | undefined => path && resolve(currentFolder(), path);
  return { place: configPlace(globals, false), ip, port, cert: absolute(cert), key: absolute(key) };
}

async function start(args: WebArgs, { globals }: Invocation): Promise<void> {
  const request = startRequestFor(globals, args);
  const { status, stopped } = args.daemonize
    ? { status: await startWebServer(request, { timeoutMs: toMilliseconds(args.serverStartupTimeout ?? "10s") }) }
    : await (await import("../web/main.ts")).serveWeb(request);
  printLine(`Web Server started on ${status.ip} port ${status.port}`);
  await stopped;
}

async function configuredUrl(request: WebStartRequest): Promise<string> {
  const { options } = (await import("../web/settings.ts")).readConfig(request.place);
  const isHttps = options.web_server_cert !== undefined || options.enforce_https_for_localhost;
  return webUrl(isHttps, request.ip ?? options.web_server_ip, request.port ?? options.web_server_port);
}

/** A status request carries no secret, so any certificate will do. */
async function versionAt(url: string, timeoutMs: number): Promise<string | undefined> {
  process.env.NO_PROXY = process.env.no_proxy = "*";
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(`${url}/info/version`, {
      signal,
      redirect: "error",
      tls: { rejectUnauthorized: false },
    });
    return response.ok ? /^\d[\w.+-]{0,40}$/.exec((await response.text()).trim())?.[0] : undefined;
  } catch {
    return undefined;
  }
}

/** The user's own web server is asked on its control socket. Any other address is asked over HTTP. */
async function status(args: WebArgs, { globals, program }: Invocation): Promise<void> {
  const timeoutMs = toMilliseconds(args.timeout ?? "30s");
  const own = await webServerStatus(undefined, timeoutMs);
  const isOwn = own !== undefined && (args.ip ?? own.ip) === own.ip && (args.port ?? own.port) === own.port;
  const url = isOwn ? own.url : await configuredUrl(startRequestFor(globals, args));
  const running = isOwn ? own.version : await versionAt(url, timeoutMs);
  if (running === undefined) return printLine(`Web server is offline, checked: ${url}`);
  printLine(`Web server online with version: ${printable(running)}. Checked: ${url}`);
  if (isOwn && running !== version)
    printLine(`\nThis is girih ${version}. To restart the server: ${program} web --stop && ${program} web -d`);
}

async function stop(): Promise<void> {
  printLine((await stopWebServer()) ? "Stopped web server." : "No web server is running.");
}

function lifetimeOf(duration: string): number {
  const milliseconds = toMilliseconds(duration);
  if (milliseconds > 0 && milliseconds <= toMilliseconds(MAX_LIFETIME)) return milliseconds;
  throw invalid(`--expires-in is more than 0 and at most ${MAX_LIFETIME}.`);
}

async function create(args: WebArgs, { globals }: Invocation): Promise<void> {
  // Ignoring it would give a token for every session to someone who asked for less.
  if (globals.session !== undefined) throw invalid("--session does not limit a token.", "Use --only-session.");
  if (args.url !== undefined && !args.qr) throw invalid("--url is for --qr.");
  const readOnly = args.createReadOnlyToken === true;
  const wanted = {
    name: args.tokenName,
    readOnly,
    sessions: args.onlySession?.length ? args.onlySession.map((name) => checkSessionName(name)) : undefined,
    lifetimeMs: args.expiresIn === undefined ? undefined : lifetimeOf(args.expiresIn),
  };
  if (args.qr) return (await import("./web-link.ts")).printLoginLink(wanted, args.url);
  const { name, token } = await createToken(wanted);
  printLine(`Created token successfully\n\n${name}: ${token}${readOnly ? " (read-only)" : ""}`);
}

async function list(): Promise<void> {
  for (const { name, createdAt, readOnly, sessions, expiresAt, hasExpired } of listTokens()) {
    const marks = [
      readOnly && "READ-ONLY",
      sessions && `ONLY ${sessions.map((session) => JSON.stringify(session)).join(", ")}`,
      expiresAt && `${hasExpired ? "EXPIRED" : "EXPIRES"} ${expiresAt}`,
    ];
    printLine(`${name}: created at ${createdAt}${marks.map((mark) => (mark ? ` [${mark}]` : "")).join("")}`);
  }
}

async function revoke(args: WebArgs): Promise<void> {
  await revokeToken(args.revokeToken ?? "");
  printLine("Successfully revoked token.");
}

async function revokeAll(): Promise<void> {
  await revokeAllTokens();
  printLine("Successfully revoked all auth tokens");
}

/** The flag that selects this operation, and the other flags that it accepts. */
type Job = [flag: Flag, takes: Flag[], run: (args: WebArgs, invocation: Invocation) => Promise<void>];

const TOKEN_FLAGS: Flag[] = ["tokenName", "onlySession", "expiresIn", "qr", "url"];
const START: Job = ["start", ["daemonize", "serverStartupTimeout", "ip", "port", "cert", "key"], start];
const JOBS: Job[] = [
  START,
  ["stop", [], stop],
  ["status", ["timeout", "ip", "port"], status],
  ["createToken", TOKEN_FLAGS, create],
  ["createReadOnlyToken", TOKEN_FLAGS, create],
  ["listTokens", [], list],
  ["revokeToken", [], revoke],
  ["revokeAllTokens", [], revokeAll],
];

export async function runWeb(invocation: Invocation, args: WebArgs): Promise<void> {
  const given = (Object.keys(args) as Flag[]).filter((name) => args[name] !== undefined && args[name] !== false);
  const [flag, takes, run] = JOBS.find(([name]) => given.includes(name)) ?? START;
  const stray = given.find((name) => name !== flag && !takes.includes(name));
  if (stray) throw invalid(`--${flagName(stray)} cannot be used with --${flagName(flag)}.`);
  // Every failure has the exit status 2, as in Zellij.
  await run(args, invocation).catch((error: unknown) => {
    throw invalid(messageOf(error), error instanceof UserError ? error.hint : undefined);
  });
}
