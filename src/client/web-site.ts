import { messageOf, UserError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { type Admission, COOKIE_NAME, COOKIE_VALUE, findAgain, type ListedSession } from "../protocol/web.ts";
import { clientLoop } from "./terminal.ts";

export const ANSWER_LIMIT_MS = 15_000;
const MAX_ANSWER_BYTES = 1024 * 1024;
const MAX_QUOTED_CHARACTERS = 300;
const [UNAUTHORIZED, TOO_MANY_REQUESTS, FIRST_SERVER_ERROR] = [401, 429, 500];

/** Which certificates are trusted. `authority` is PEM text, and replaces the system's authorities. */
export interface Trust {
  authority?: string;
  isInsecure: boolean;
}

/** Why a web server did not let the client in. Only an `outage` may pass by itself. */
export class WebFailure extends UserError {
  constructor(
    readonly kind: "outage" | "unauthorized" | "refusal",
    message: string,
    hint?: string,
  ) {
    super({ code: "failed", message, hint });
  }
}

export function isUnauthorized(error: unknown): error is WebFailure {
  return error instanceof WebFailure && error.kind === "unauthorized";
}

/** Makes text from a server safe to show in a terminal. */
export function quote(text: string): string {
  return printable(text, " ").trim().slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
}

/** A JSON object, or an empty one if the text is anything else. */
export function readObject(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** What lets a client open its sockets. */
export interface Ticket {
  id: string;
  /** The session that it leads to, if the server says. */
  offered: string | undefined;
  /** The server is girih's, and the token may type. */
  countsInput: boolean;
}

interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** The routes of one web server, girih's or Zellij's. It needs the client's loop to be running. */
export class WebSite {
  readonly host: string;
  /** The session token. */
  cookie: string | undefined;
  private readonly tls: Bun.TLSOptions;

  constructor(
    /** The origin and the prefix, with no slash at the end. */
    readonly base: string,
    { authority, isInsecure }: Trust,
  ) {
    this.host = new URL(base).host;
    this.tls = { ca: authority, rejectUnauthorized: !isInsecure };
  }

  /** Throws if the server cannot be reached or its certificate is not trusted. Any answer will do. */
  async reach(): Promise<void> {
    await this.ask("/info/version");
  }

  /** Trades a login token for a session token, which it keeps. */
  async logIn(token: string, remember: boolean): Promise<void> {
    this.cookie = undefined;
    const { headers } = this.accept(await this.ask("/command/login", { auth_token: token, remember_me: remember }));
    const prefix = `${COOKIE_NAME}=`;
    const cookie = headers.getSetCookie().findLast((each) => each.startsWith(prefix));
    const value = cookie?.slice(prefix.length).split(";")[0] ?? "";
    if (!COOKIE_VALUE.test(value)) throw this.unknownServer();
    this.cookie = value;
  }

  async admit(session: string | undefined): Promise<Ticket> {
    const query = session === undefined ? "" : `?session=${encodeURIComponent(session)}`;
    const admission: Partial<Admission> = readObject(this.accept(await this.ask(`/session${query}`, {})).text);
    const { web_client_id: id, session_name: offered, is_read_only: isReadOnly } = admission;
    if (typeof id !== "string" || isReadOnly === undefined) throw this.unknownServer();
    return {
      id,
      countsInput: admission.counts_input === true && !isReadOnly,
      offered: typeof offered === "string" && offered !== "" ? offered.toWellFormed() : undefined,
    };
  }

  /** The present name of a session, if it is running. */
  async findAgain(session: string, id: string | undefined): Promise<string | undefined> {
    const { sessions } = readObject(this.accept(await this.ask("/session-list")).text);
    if (!Array.isArray(sessions)) throw this.unknownServer();
    const named = sessions.filter((each: ListedSession | null) => typeof each?.name === "string");
    return findAgain(named, session, id)?.name.toWellFormed();
  }

  openSocket(path: string, query: Record<string, string>): Bun.WebSocket {
    const url = `${this.base.replace(/^http/, "ws")}${path}?${new URLSearchParams(query)}`;
    return new WebSocket(url, { headers: this.cookieHeader(), tls: this.tls, perMessageDeflate: false });
  }

  private cookieHeader(): Record<string, string> {
    return this.cookie === undefined ? {} : { Cookie: `${COOKIE_NAME}=${this.cookie}` };
  }

  /** A request with a body is a POST. */
  private async ask(path: string, body?: object): Promise<Answer> {
    const controller = new AbortController();
    const limit = clientLoop().timer(() => controller.abort(new Error("it does not answer")));
    limit.setIn(ANSWER_LIMIT_MS);
    try {
      const response = await fetch(this.base + path, {
        method: body ? "POST" : "GET",
        headers: { ...this.cookieHeader(), ...(body && { "Content-Type": "application/json" }) },
        body: body && JSON.stringify(body),
        redirect: "manual",
        // A proxy named in the environment would read whatever goes over plain HTTP, even to loopback.
        proxy: false,
        keepalive: false,
        tls: this.tls,
        signal: controller.signal,
      });
      return { status: response.status, headers: response.headers, text: await readBounded(response) };
    } catch (error) {
      throw this.unreachable(error);
    } finally {
      limit.cancel();
    }
  }

  /** Throws unless the answer is a success. */
  private accept(answer: Answer): Answer {
    const { status, headers, text } = answer;
    if (status >= 200 && status < 300) return answer;
    if (status === UNAUTHORIZED) throw new WebFailure("unauthorized", `${this.host} does not accept the token.`);
    const location = headers.get("Location");
    if (location !== null) {
      const message = `${this.host} redirects to ${quote(location)}, and a token is not sent on.`;
      throw new WebFailure("refusal", message, "If you trust that address, attach to it.");
    }
    const { message } = readObject(text);
    const isPlain = headers.get("Content-Type")?.startsWith("text/plain");
    const words = quote(typeof message === "string" ? message : isPlain ? text : "");
    const wait = /^\d{1,6}$/.exec(headers.get("Retry-After") ?? "")?.[0];
    throw new WebFailure(
      status === TOO_MANY_REQUESTS || status >= FIRST_SERVER_ERROR ? "outage" : "refusal",
      `${this.host} answered ${status}${words === "" ? "." : `: ${words}`}`,
      wait && `Try again in ${wait} seconds.`,
    );
  }

  private unreachable(error: unknown): WebFailure {
    const { code } = error as { code?: unknown };
    const reason = quote(messageOf(error)).replace(/\.$/, "");
    if (/CERT(?!IFICATE_VERIFICATION)|SIGNATURE/.test(`${code}`)) {
      const hint = "Name its authority with --ca-cert FILE, or skip the check with --insecure.";
      return new WebFailure("refusal", `The certificate of ${this.host} is not trusted: ${reason}.`, hint);
    }
    const cause = /REFUSED/i.test(`${code}`) ? "the connection was refused" : reason;
    return new WebFailure("outage", `Cannot reach ${this.host}: ${cause}.`, "Check that `girih web` is running there.");
  }

  private unknownServer(): WebFailure {
    return new WebFailure("refusal", `${this.base} does not answer as a web server of girih or of Zellij 0.45 does.`);
  }
}

/** The rest of a longer body is not read. */
async function readBounded({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_ANSWER_BYTES) break;
  }
  return Buffer.concat(chunks).toString();
}
