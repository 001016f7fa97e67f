import { invalid } from "../../base/errors.ts";
import { checkSessionName } from "../../storage/paths.ts";

export interface WebAddress {
  /** The origin and the prefix, with no slash at the end. */
  base: string;
  session: string | undefined;
}

/** The URL parser has already put addresses into their usual form. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const FORM = "Write https://host[:port][/prefix]/NAME.";

function decodeName(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw invalid(`${JSON.stringify(segment)} is not a percent-encoded name.`, 'Write a "%" as %25.');
  }
}

/** Reads `http(s)://host[:port][/prefix][/NAME]`, and refuses one that would show the token to the network. */
export function readWebAddress(address: string, isInsecure: boolean): WebAddress {
  const url = URL.parse(address);
  // The address is not repeated, since it may hold a secret.
  if (!url) throw invalid("That is not a valid URL.", FORM);
  if (url.username || url.password || url.search || url.hash)
    throw invalid("The URL cannot have a user, a password, a query or a fragment.", `${FORM} The token is asked for.`);
  if (url.protocol === "http:" && !LOOPBACK.test(url.hostname) && !isInsecure) {
    throw invalid(
      `Over plain HTTP, anyone on the way to ${url.host} could read the token and all that you type.`,
      "Use https://, or add --insecure if you trust the whole network.",
    );
  }
  const segments = url.pathname.split("/").filter((segment) => segment !== "");
  const name = segments.pop();
  return {
    base: [url.origin, ...segments].join("/"),
    session: name === undefined ? undefined : checkSessionName(decodeName(name)),
  };
}
