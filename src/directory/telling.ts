import type { AlertNews } from "../protocol/alerts.ts";
import { serverSocketPath, serverSockets } from "../storage/server-sockets.ts";
import { STATUS_TIMEOUT_MS } from "./asking.ts";
import { createClient, type SocketServices } from "./sources.ts";

/**
 * Sends alerts to every server of this machine but the named one, and returns how many there are. It waits for none:
 * one that is stuck, has gone or is too old to know of alerts goes without. The caller has just checked the folders.
 */
export function tellServers(news: AlertNews, ownName: string | undefined, services: SocketServices): number {
  const own = ownName && serverSocketPath(ownName);
  const others = serverSockets().filter((path) => path !== own);
  for (const path of others) {
    const call = new AbortController();
    const cancelTimeout = services.after(STATUS_TIMEOUT_MS, () => call.abort());
    const hangUp = (): void => {
      cancelTimeout();
      call.abort();
    };
    createClient(path, () => [path], services, call.signal)
      .tellAlerts(news)
      .then(hangUp, hangUp);
  }
  return others.length;
}
