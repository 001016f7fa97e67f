import { invalid } from "../../base/errors.ts";
import type { Host } from "../../client/ssh.ts";
import { checkSessionName } from "../../storage/paths.ts";

const SCHEME = "ssh://";
const MAX_PORT = 65_535;
/** ssh puts these names into the shell commands of its config, such as ProxyCommand, so they hold no shell syntax. */
const AUTHORITY = /^(?:(\w[\w.@+-]*)@)?(?:(\w[\w.+-]*)|\[([\da-f]*:[\da-f:.]+(?:%[\w.-]+)?)\])(?::(\d+))?$/i;

/** Reads `[user@]host[:port]`, where an IPv6 address is in brackets. */
export function readHost(text: string): Host {
  const [, user, name, address, digits] = AUTHORITY.exec(text) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  const host = name ?? address;
  if (host !== undefined && port !== 0 && (port ?? 0) <= MAX_PORT) return { name: host, user, port };
  throw invalid(
    `${JSON.stringify(text)} cannot name a host.`,
    "Write [user@]host[:port], with an IPv6 address in brackets. For any other name, add a Host to ~/.ssh/config.",
  );
}

/** Reads `ssh://[user@]host[:port][/NAME]`. The name is taken as it stands, as it is on any other command line. */
export function readAddress(address: string): { host: Host; session: string | undefined } {
  const [authority = "", ...path] = address.slice(SCHEME.length).split("/");
  const name = path.join("/");
  return { host: readHost(authority), session: name === "" ? undefined : checkSessionName(name) };
}
