// A one-time login link, printed as a QR code.

import { encode, renderUnicodeCompact } from "uqr";
import { failed, invalid } from "../base/errors.ts";
import { webServerStatus } from "../directory/web-server.ts";
import { LINK_FRAGMENT } from "../protocol/web.ts";
import { createToken, LINK_SECONDS, type WantedToken } from "../storage/tokens.ts";
import { isEveryAddress, isLoopback } from "../web/addresses.ts";
import { printLine } from "./output.ts";

const MAX_URL_LENGTH = 200;
/** The margin that the QR standard asks for, in modules. */
const QUIET_ZONE = 4;
/** From the colour cube, which themes leave alone: not every scanner reads an inverted code. */
const [BLACK, WHITE] = [16, 231];

/** Two modules to a cell. The upper one is its background, since blocks alone leave gaps between rows in many fonts. */
function renderInColor(text: string): string {
  const { data } = encode(text, { border: QUIET_ZONE });
  const color = (x: number, y: number): number => (data[y]?.[x] ? BLACK : WHITE);
  const row = (y: number): string => data.map((_, x) => `\x1b[48;5;${color(x, y)};38;5;${color(x, y + 1)}m▄`).join("");
  return data.flatMap((_, y) => (y % 2 ? [] : `${row(y)}\x1b[m`)).join("\n");
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[(.*)\]$/, "$1");
}

function isLocal(url: URL): boolean {
  return url.hostname === "localhost" || isLoopback(hostOf(url));
}

function checkedUrl(given: string): URL {
  const url = given.length <= MAX_URL_LENGTH ? URL.parse(given) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname)
    throw invalid(
      `--url is the address of the page, such as https://example.com/girih, of up to ${MAX_URL_LENGTH} characters.`,
    );
  if (url.protocol === "http:" && !isLocal(url))
    throw invalid("--url must be https, or the login would travel in the clear.");
  return url;
}

async function pageAddress(given: string | undefined): Promise<URL> {
  const url = given === undefined ? undefined : checkedUrl(given);
  const server = await webServerStatus();
  if (!server) throw failed("No web server is running.", "Start it first, with `girih web -d`.");
  if (url) return url;
  if (!isEveryAddress(server.ip)) return new URL(server.url);
  throw failed(
    "The web server listens on every address.",
    `Say which the link is for: --url https://HOST:${server.port}`,
  );
}

/** The secret is in the fragment, which a browser sends to no server or proxy. It is not printed as text. */
export async function printLoginLink(wanted: WantedToken, given: string | undefined): Promise<void> {
  const url = await pageAddress(given);
  const address = url.href.replace(/\/?$/, "/");
  const { name, token } = await createToken({ ...wanted, isLink: true });
  const link = address + LINK_FRAGMENT + token;
  printLine(process.stdout.isTTY ? renderInColor(link) : renderUnicodeCompact(link, { border: QUIET_ZONE }));
  printLine(`Scan it within ${LINK_SECONDS / 60} minutes to log in at ${address}. It works once.`);
  printLine(`The login is remembered, under the ${wanted.readOnly ? "read-only " : ""}token ${name}.`);
  if (isLocal(url)) printLine("Only this machine reaches that address. Behind a proxy or a tunnel, add --url.");
}
