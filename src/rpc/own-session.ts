// A pane's variables name the session that it started in, and it may have moved since. This also runs on Node.

import { UserError } from "../base/errors.ts";
import type { Caller } from "../protocol/messages.ts";
import type { Environment } from "../protocol/pane-variables.ts";
import { callerIn, ownPaneUid } from "./caller.ts";
import { EndedUnanswered, PaneElsewhere, type RpcClient } from "./client.ts";
import type { OpenSocket } from "./transport.ts";

/** A pane that keeps moving is given up on. */
const MAX_REDIRECTS = 32;

export interface SessionFinder {
  /** Throws if the session is not running. */
  connect(name: string): Promise<RpcClient>;
  open: OpenSocket;
  /** Those that name the pane, if they are not this process's. */
  variables?: Environment;
}

async function locate({ open, variables }: Omit<SessionFinder, "connect">): Promise<string | undefined> {
  const uid = ownPaneUid(variables);
  return uid === undefined ? undefined : (await import("./locate-pane.ts")).locatePane(uid, open);
}

/** The session that this process's pane is in now. It costs a connection, which `inOwnSession` spares a request. */
export async function ownSessionName(open: OpenSocket): Promise<string | undefined> {
  return (await locate({ open })) ?? (process.env.ZELLIJ_SESSION_NAME || undefined);
}

/** Connects to the session that the variables name or, if that has ended, to the one that has this process's pane. */
export async function connectToOwn(name: string, finder: SessionFinder): Promise<RpcClient> {
  try {
    return await finder.connect(name);
  } catch (error) {
    const found = error instanceof UserError ? await locate(finder) : undefined;
    if (found === undefined) throw error;
    return finder.connect(found);
  }
}

/** Makes a request of the session that has this process's pane, starting with `first`. A closed pane is in none, so `first` answers. */
export async function inOwnSession<Result>(
  first: RpcClient,
  finder: SessionFinder,
  request: (client: RpcClient, caller: Caller) => Promise<Result>,
): Promise<Result> {
  let client = first;
  let followsPane = true;
  for (let redirects = 0; ; redirects++) {
    try {
      return await request(client, { ...callerIn(client.name, finder.variables), followsPane });
    } catch (error) {
      const hasEnded = error instanceof EndedUnanswered;
      if (!(hasEnded || error instanceof PaneElsewhere) || redirects === MAX_REDIRECTS) throw error;
      const found = (error instanceof PaneElsewhere ? error.session : undefined) ?? (await locate(finder));
      if (hasEnded && found === undefined) throw error;
      followsPane = found !== undefined;
      client = await connectToOwn(found ?? client.name, finder);
    }
  }
}
