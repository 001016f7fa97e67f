import { COOKIE_NAME, MAX_LOGIN_BYTES } from "../protocol/web.ts";
import { checkCookie, keepAlive, logIn, logOut, rememberedSeconds } from "../storage/tokens.ts";
import { parseFields } from "./json.ts";
import { LoginRate } from "./login-rate.ts";
import type { Credentials, OpenLogins } from "./open-logins.ts";
import type { Peer } from "./request-auth.ts";
import { Refusal } from "./responses.ts";

/** A browser sends one cookie for each path that has set it. */
const MAX_COOKIES = 4;

export type { Credentials };

function answer(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ success: status === 200, message }, { status, headers });
}

/** Undefined if it is too long. */
async function readBody({ body }: Request): Promise<string | undefined> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_LOGIN_BYTES) return undefined;
  }
  return bytes.toString();
}

function cookiesOf({ headers }: Request): string[] {
  return (headers.get("Cookie") ?? "")
    .split(";")
    .map((pair) => pair.trim())
    .filter((pair) => pair.startsWith(`${COOKIE_NAME}=`))
    .map((pair) => pair.slice(COOKIE_NAME.length + 1))
    .slice(0, MAX_COOKIES);
}

/** Trades a login token for a cookie, and authenticates later requests by that cookie. */
export class Logins {
  private readonly rate = new LoginRate();

  constructor(
    private readonly prefix: string,
    private readonly open: OpenLogins,
  ) {}

  async logIn(request: Request, peer: Peer): Promise<Response> {
    // Another site's page can post a form or plain text without asking, but not JSON.
    if (!/^application\/json\s*(;|$)/i.test(request.headers.get("Content-Type") ?? ""))
      return answer(415, "A login is sent as application/json.");
    const body = await readBody(request);
    if (body === undefined) return answer(413, `A login has at most ${MAX_LOGIN_BYTES} bytes.`);
    const { auth_token: token, remember_me: remember, is_link: isLink } = parseFields(body);
    if (typeof token !== "string") return answer(400, "A login is an object with an auth_token.");
    const wait = this.rate.secondsToWait(peer.address, performance.now());
    if (wait > 0) return answer(429, `Too many failed logins. Try again in ${wait} s.`, { "Retry-After": `${wait}` });
    const login = await logIn(token, remember === true, isLink === true);
    if (!login) {
      this.rate.noteFailure(peer.address, performance.now());
      return answer(401, "Invalid authentication token");
    }
    const cookie = this.cookie(login.sessionToken, peer, remember === true ? login.seconds : undefined);
    return answer(200, "Login successful", { "Set-Cookie": cookie });
  }

  /** Succeeds without a login too, since the caller is then logged out already. */
  async logOut(request: Request, peer: Peer): Promise<Response> {
    for (const cookie of cookiesOf(request)) {
      try {
        if (checkCookie(cookie)) await logOut(cookie);
      } finally {
        this.open.loggedOut(cookie);
      }
    }
    return answer(200, "Logged out", { "Set-Cookie": this.cookie("", peer, 0) });
  }

  /** Each request counts as a use of its login. */
  authenticate(request: Request, peer: Peer): Credentials {
    const cookies = cookiesOf(request);
    for (const cookie of cookies) {
      const holder = checkCookie(cookie);
      if (!holder) continue;
      // The process logs a failure, and goes on.
      void keepAlive([cookie]);
      return { holder, cookie };
    }
    throw new Refusal(401, "Log in first.", cookies.length > 0 ? { "Set-Cookie": this.cookie("", peer, 0) } : {});
  }

  /** The headers that make a browser keep a remembered login for its full time again. */
  renewal({ cookie }: Credentials, peer: Peer): Record<string, string> {
    const seconds = rememberedSeconds(cookie);
    return seconds === undefined ? {} : { "Set-Cookie": this.cookie(cookie, peer, seconds) };
  }

  private cookie(value: string, { origin }: Peer, seconds: number | undefined): string {
    const parts = [`${COOKIE_NAME}=${value}`, "HttpOnly", "SameSite=Strict", `Path=${this.prefix || "/"}`];
    if (origin.startsWith("https:")) parts.push("Secure");
    if (seconds !== undefined) parts.push(`Max-Age=${seconds}`);
    return parts.join("; ");
  }
}
