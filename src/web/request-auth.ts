// Decides whether a request is meant for this server, and was not made by another site's page.

import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { isEveryAddress, isLoopback, plainAddress } from "./addresses.ts";
import { Refusal } from "./responses.ts";
import type { WebSettings } from "./settings.ts";

/** Who is asking, as seen from beyond any proxy that is trusted. */
export interface Peer {
  address: string;
  /** The server's own origin, as this peer reaches it. */
  origin: string;
}

const HOST_AND_PORT = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;

function isBound(address: string, ip: string): boolean {
  if (!isEveryAddress(ip)) return address === ip;
  const own = Object.values(networkInterfaces()).flatMap((entries) => entries ?? []);
  return address === ip || own.some((entry) => plainAddress(entry.address) === address);
}

/** The port does not matter, since a tunnel or a proxy may change it. */
function isOwnHost(hostname: string, { ip, hosts, tls }: WebSettings): boolean {
  if (hostname === "localhost" || hosts.includes(hostname)) return true;
  const address = plainAddress(hostname.replace(/^\[(.*)\]$/, "$1"));
  if (!isIP(address)) return tls?.certificate.checkHost(hostname) !== undefined;
  return isLoopback(address) || isBound(address, ip) || tls?.certificate.checkIP(address) !== undefined;
}

/** Throws for a host name that is not the server's: anyone can point a name of their own at its address. */
export function identifyPeer(headers: Headers, socketAddress: string, settings: WebSettings): Peer {
  const { proxies, tls } = settings;
  const nearest = plainAddress(socketAddress);
  // Each proxy adds to the end of a list, so what comes before the trusted ones is whatever the client chose to send.
  const forwarded = (name: string): string[] => {
    const list = proxies.includes(nearest) ? headers.get(`X-Forwarded-${name}`) : null;
    return list ? list.split(",").map((each) => each.trim()) : [];
  };
  const address = forwarded("For")
    .map(plainAddress)
    .findLast((hop) => !proxies.includes(hop));
  const scheme = forwarded("Proto").at(-1) ?? (tls ? "https" : "http");
  const host = forwarded("Host").at(-1) ?? headers.get("Host") ?? "";
  const url = HOST_AND_PORT.test(host)
    ? URL.parse(`${/^(https|wss)$/i.test(scheme) ? "https" : "http"}://${host}`)
    : null;
  if (url && isOwnHost(url.hostname, settings)) return { address: address ?? nearest, origin: url.origin };
  throw new Refusal(403, "This server does not answer to that host name. If it should, add it to web_server_hosts.");
}

/** A terminal sends no origin, and a browser always does. */
export function checkOrigin(headers: Headers, peer: Peer, { origins }: WebSettings): void {
  const origin = headers.get("Origin");
  if (origin === null || origin === peer.origin || origins.includes(origin)) return;
  throw new Refusal(
    403,
    "A page of that origin may not use this server. Behind a proxy, set web_server_proxies or web_server_origins.",
  );
}
