import { isIP, SocketAddress } from "node:net";

/** Normalizes an IP address: an IPv4 peer of an IPv6 socket is the same peer. Other text is left as it is. */
export function plainAddress(address: string): string {
  if (isIP(address) !== 6) return address;
  return new SocketAddress({ address, family: "ipv6" }).address.replace(/^::ffff:(?=\d+\.)/, "");
}

export function isLoopback(address: string): boolean {
  return address === "::1" || (isIP(address) === 4 && address.startsWith("127."));
}

export function isEveryAddress(address: string): boolean {
  return address === "0.0.0.0" || address === "::";
}
