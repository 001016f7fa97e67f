import { version } from "../../package.json";
import { messageOf } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import { pageConfig } from "../config/page-config.ts";
import { freshName } from "../directory/names.ts";
import type { Admission, SessionList } from "../protocol/web.ts";
import { checkSessionName, checkSocketFits, runtimeFolder } from "../storage/paths.ts";
import { type Asset, pageHtml } from "./assets.ts";
import { listFor } from "./listing.ts";
import { Logins } from "./login.ts";
import { checkOrigin, type Peer } from "./request-auth.ts";
import { Refusal, textResponse } from "./responses.ts";
import { readConfig, type WebSettings } from "./settings.ts";
import type { SocketRole } from "./web-client.ts";
import type { WebClients } from "./web-clients.ts";

interface Call {
  request: Request;
  peer: Peer;
  query: URLSearchParams;
  /** What the route's pattern captured, still encoded. */
  rest: string | undefined;
}

type Socket = Bun.ServerWebSocket<unknown>;

/** Makes a request a WebSocket, whose events go to `client`. */
export interface Upgrade {
  client: {
    opened(socket: Socket): void;
    received(socket: Socket, message: string | Buffer): void;
    heard(): void;
    drained(socket: Socket): void;
    closed(socket: Socket): void;
  };
}

type Answer = Response | Upgrade;
type Route = [method: "GET" | "POST", path: RegExp, answer: (call: Call) => Answer | Promise<Answer>];

function checkedName(read: () => string): string {
  try {
    const name = checkSessionName(read());
    checkSocketFits(runtimeFolder(), name);
    return name;
  } catch (error) {
    // The other errors would reveal this machine's paths.
    const isExplained = error instanceof Error && "code" in error && error.code === "invalid";
    throw new Refusal(
      400,
      isExplained ? messageOf(error) : "That cannot name a session: it is too long or badly encoded.",
    );
  }
}

function nameInPath(segment: string | undefined): string | undefined {
  return segment ? checkedName(() => decodeURIComponent(segment)) : undefined;
}

/** A browser that goes to an address asks for HTML first, and a script does not. */
function asksForPage({ headers }: Request): boolean {
  return headers.get("Accept")?.startsWith("text/html") === true;
}

/** Answers each request that has come to the right host. */
export class Routes {
  private readonly logins: Logins;
  private readonly table: readonly Route[] = [
    ["GET", /^\/assets\/(.*)$/, (call) => this.asset(call)],
    ["GET", /^\/info\/version$/, () => textResponse(version)],
    ["POST", /^\/command\/login$/, ({ request, peer }) => this.logins.logIn(request, peer)],
    ["POST", /^\/command\/logout$/, ({ request, peer }) => this.logins.logOut(request, peer)],
    ["POST", /^\/session$/, (call) => this.admit(call)],
    // This is also the address of a session with that name.
    ["GET", /^\/(session-list)$/, (call) => (asksForPage(call.request) ? this.page(call) : this.list(call))],
    ["GET", /^\/ws\/terminal(?:\/([^/]*))?$/, (call) => this.openSocket("terminal", call)],
    ["GET", /^\/ws\/control$/, (call) => this.openSocket("control", call)],
    ["GET", /^\/ws\/fleet$/, (call) => this.followFleet(call)],
    ["GET", /^\/([^/]*)$/, (call) => this.page(call)],
  ];

  constructor(
    private readonly settings: WebSettings,
    private config: Config,
    private readonly assets: ReadonlyMap<string, Asset>,
    private readonly clients: WebClients,
  ) {
    this.logins = new Logins(settings.prefix, clients.logins);
  }

  answer(request: Request, peer: Peer): Answer | Promise<Answer> {
    const method = request.method === "HEAD" ? "GET" : request.method;
    if (method !== "GET" || request.headers.has("Upgrade")) checkOrigin(request.headers, peer, this.settings);
    const { pathname, searchParams: query } = new URL(request.url, peer.origin);
    const { prefix } = this.settings;
    // A proxy may or may not have taken the prefix off.
    const paths = `${pathname}/`.startsWith(`${prefix}/`)
      ? [pathname.slice(prefix.length) || "/", pathname]
      : [pathname];
    const allowed = new Set<string>();
    for (const path of paths) {
      for (const [routeMethod, pattern, answer] of this.table) {
        const match = pattern.exec(path);
        if (match && routeMethod === method) return answer({ request, peer, query, rest: match[1] });
        if (match) allowed.add(routeMethod);
      }
    }
    if (allowed.size === 0) throw new Refusal(404, "Not found.");
    throw new Refusal(405, "That method is not allowed here.", { Allow: [...allowed].join(", ") });
  }

  /** It is the same whatever the name, and whether or not there is such a session. */
  private page({ rest }: Call): Response {
    nameInPath(rest);
    return new Response(pageHtml(this.settings.prefix), { headers: { "Content-Type": "text/html; charset=utf-8" } });
  }

  private asset({ request, rest = "" }: Call): Response {
    const asset = this.assets.get(rest);
    if (!asset) throw new Refusal(404, "Not found.");
    const headers = { "Content-Type": asset.type, ETag: asset.etag, "Cache-Control": "no-cache" };
    const isKnown = request.headers.get("If-None-Match")?.includes(asset.etag);
    return isKnown ? new Response(null, { status: 304, headers }) : new Response(asset.bytes, { headers });
  }

  private admit({ request, peer, query }: Call): Response {
    const credentials = this.logins.authenticate(request, peer);
    const wanted = query.get("session");
    const name = wanted ? checkedName(() => wanted) : freshName();
    const showsWelcome = !wanted && query.get("welcome") !== "false";
    const client = this.clients.admit(credentials, name, showsWelcome);
    return Response.json(
      {
        web_client_id: client.id,
        is_read_only: credentials.holder.readOnly,
        session_name: name,
        counts_input: true,
        config: pageConfig(this.currentConfig()),
      } satisfies Admission,
      { headers: this.logins.renewal(credentials, peer) },
    );
  }

  private currentConfig(): Config {
    try {
      this.config = readConfig(this.settings.place);
    } catch {
      // The last good config is used while the file is being edited. Sessions say what is wrong with it.
    }
    return this.config;
  }

  private async list({ request, peer }: Call): Promise<Response> {
    const { holder } = this.logins.authenticate(request, peer);
    return Response.json({
      sessions: listFor(await this.clients.directory.read(), holder),
      is_read_only: holder.readOnly,
    } satisfies SessionList);
  }

  private followFleet({ request, peer }: Call): Upgrade {
    return { client: this.clients.fleet.admit(this.logins.authenticate(request, peer)) };
  }

  private openSocket(channel: SocketRole["channel"], { request, peer, query, rest }: Call): SocketRole {
    const client = this.clients.find(query.get("web_client_id"), this.logins.authenticate(request, peer));
    if (client.isOpen(channel)) throw new Refusal(409, `That web_client_id has its ${channel} socket already.`);
    if (channel === "control") return { client, channel };
    const isBrowser = request.headers.has("Origin");
    return { client, channel, name: nameInPath(rest), query: Object.fromEntries(query), isBrowser };
  }
}
