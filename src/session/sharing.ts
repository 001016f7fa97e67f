import type { Client, Session } from "./state.ts";

/** The clients and watchers that have come through the web server. */
export function webClients({ clients, watchers }: Session): Client[] {
  return [...clients, ...watchers].filter(({ isWeb }) => isWeb);
}

/** Those who watch with a read-only token. */
export function webWatchers({ watchers }: Session): Client[] {
  return watchers.filter(({ isWeb }) => isWeb);
}
