// A one-time login link, printed as a QR code.

import { renderUnicodeCompact } from "uqr";
import { failed, invalid } from "../base/errors.ts";
import { webServerStatus } from "../directory/web-server.ts";
import { LINK_FRAGMENT } from "../protocol/web.ts";
import { createToken, LINK_SECONDS, type WantedToken } from "../storage/tokens.ts";
import { isEveryAddress, isLoopback } from "../web/addresses.ts";
import { printLine } from "./output.ts";

const MAX_URL_LENGTH = 200;
/** The margin that the QR standard asks for, in modules. */
const QUIET_ZONE = 4;
/** White on black from the colour cube, which themes leave alone: not every scanner reads an inverted code. */
const COLORS = "\x1b[38;5;231;48;5;16m";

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
  const code = renderUnicodeCompact(address + LINK_FRAGMENT + token, { border: QUIET_ZONE });
  for (const row of code.split("\n")) printLine(process.stdout.isTTY ? `${COLORS}${row}\x1b[m` : row);
  printLine(`Scan it within ${LINK_SECONDS / 60} minutes to log in at ${address}. It works once.`);
  printLine(`The login is remembered, under the ${wanted.readOnly ? "read-only " : ""}token ${name}.`);
  if (isLocal(url)) printLine("Only this machine reaches that address. Behind a proxy or a tunnel, add --url.");
}
