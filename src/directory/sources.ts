// Where a directory hears of sessions: from a server's own socket, or from the socket of a single session.

import { UserError } from "../base/errors.ts";
import { type After, within } from "../base/timeout.ts";
import { type SessionEntry, type SessionsUpdate, sessionEntry } from "../protocol/directory.ts";
import type { PaneInfo, TabInfo } from "../protocol/info.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { RpcClient } from "../rpc/client.ts";
import type { Dial } from "../rpc/transport.ts";
import { socketPaths } from "../storage/paths.ts";
import { STATUS_TIMEOUT_MS } from "./asking.ts";
import { describeSilent } from "./sessions.ts";

/** After an event, a single session is asked again this much later, so that a burst costs one query. */
const REQUERY_MS = 100;

/** Reports some sessions until the signal is aborted. It settles sooner if it can follow them no further. */
export type Source = (update: (update: SessionsUpdate) => void, signal: AbortSignal) => Promise<void>;

export interface SocketServices {
  after: After;
  /** Rejects if a folder of sockets has hung. Otherwise those folders may be used straight after. */
  foldersAnswer(): Promise<void>;
}

const NO_SESSIONS: SessionsUpdate = { names: [], changed: [] };

/** The caller has just checked the folders, so only a reconnection checks them again. */
export function createClient(
  name: string,
  paths: () => string[],
  services: SocketServices,
  signal: AbortSignal,
): RpcClient {
  const dial: Dial = async (listener, attempt) => {
    if (attempt > 0) await services.foldersAnswer();
    return BunChannel.open(paths(), listener);
  };
  const client = new RpcClient(name, dial, { after: services.after });
  signal.addEventListener("abort", () => client.close());
  return client;
}

/** All the sessions of another server on this machine. */
export function serverSource(path: string, services: SocketServices): Source {
  return async (update, signal) => {
    const client = createClient(path, () => [path], services, signal);
    // Whatever the failure, its sessions are then looked for at their own sockets.
    await client.follow(update).catch(() => {});
    update(NO_SESSIONS);
  };
}

/** Asks only what every release answers. A keeper whose servers keep failing gives the status alone. */
export async function queryEntry(client: RpcClient): Promise<SessionEntry> {
  const [info, tabs, panes] = await Promise.all([
    client.status(),
    client.request({ name: "list-tabs" }).catch(() => []),
    client.request({ name: "list-panes", args: { all: true } }).catch(() => []),
  ]);
  return sessionEntry(info, tabs as TabInfo[], panes as PaneInfo[]);
}

/** A session that no server has reported, because its server is stuck, is of the first release, or has lost its own socket. */
export function sessionSource(name: string, services: SocketServices): Source {
  return async (update, signal) => {
    const client = createClient(name, () => socketPaths(name), services, signal);
    const report = (entry: SessionEntry): void => update({ names: [entry.name], changed: [entry] });
    let hasAnswered = false;
    const query = async (): Promise<void> => {
      report(await queryEntry(client));
      hasAnswered = true;
    };
    let cancelQuery: (() => void) | undefined;
    const querySoon = (): void => {
      cancelQuery ??= services.after(REQUERY_MS, () => {
        cancelQuery = undefined;
        // The stream fails too, and that is dealt with below.
        query().catch(() => {});
      });
    };
    try {
      const first = query();
      await within(first, STATUS_TIMEOUT_MS, services.after);
      if (!hasAnswered) {
        const silent = await services.foldersAnswer().then(() => describeSilent(name));
        if (!hasAnswered) report(sessionEntry(silent, [], []));
      }
      await first;
      await client.request({ name: "events" }, undefined, { onItem: querySoon });
      update(NO_SESSIONS);
    } catch (error) {
      if (error instanceof UserError && error.code === "no_session") update(NO_SESSIONS);
    } finally {
      cancelQuery?.();
    }
  };
}
