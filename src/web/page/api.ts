import type { Admission, SessionList } from "../../protocol/web.ts";
import { addressOf, urlOf } from "./address.ts";

const TIMEOUT_MS = 15_000;
const MAX_REASON_LENGTH = 300;
/** Stands for the status when nothing answered. */
const NO_ANSWER = 0;

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = NO_ANSWER,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }

  get needsLogin(): boolean {
    return this.status === 401;
  }

  get isTemporary(): boolean {
    return this.status === NO_ANSWER || this.status === 429 || this.status >= 500;
  }
}

/** The server's own words. A proxy's are a page of HTML, which is of no use here. */
async function reasonOf(response: Response): Promise<string> {
  const type = response.headers.get("Content-Type") ?? "";
  const reported: unknown = type.includes("json")
    ? (await response.json()).message
    : type.startsWith("text/plain") && (await response.text());
  if (typeof reported === "string" && reported !== "") return reported.slice(0, MAX_REASON_LENGTH);
  return `The web server answered with status ${response.status}.`;
}

/** Throws nothing but a `Refusal`. */
async function ask<Answer>(url: URL, request: RequestInit = {}): Promise<Answer> {
  let refusal = new Refusal("The web server cannot be reached.");
  try {
    const response = await fetch(url, { ...request, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return await response.json();
    refusal = new Refusal(await reasonOf(response), response.status, Number(response.headers.get("Retry-After")));
  } catch {
    // A browser does not say why a request failed.
  }
  throw refusal;
}

function post<Answer>(url: URL, body: object = {}): Promise<Answer> {
  return ask(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

export async function logIn(token: string, remember: boolean): Promise<void> {
  await post(urlOf("command/login"), { auth_token: token, remember_me: remember });
}

/** The login is remembered, since whoever scanned the link has no token to type. */
export async function logInByLink(secret: string): Promise<void> {
  await post(urlOf("command/login"), { auth_token: secret, remember_me: true, is_link: true });
}

/** Ends the login on the server, and loads the page afresh so that nothing of a session stays in it. */
export async function logOut(): Promise<void> {
  await post(urlOf("command/logout"));
  location.replace(addressOf());
}

export function admit(session: string | undefined): Promise<Admission> {
  return post(urlOf("session", session === undefined ? { welcome: "false" } : { session }));
}

export function fetchSessions(): Promise<SessionList> {
  return ask(urlOf("session-list"));
}
