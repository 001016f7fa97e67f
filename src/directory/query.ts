import type { After } from "../base/timeout.ts";
import type { PaneInfo, SessionInfo, TabInfo } from "../protocol/info.ts";
import type { RpcClient } from "../rpc/client.ts";
import { socketNames } from "../storage/paths.ts";
import { listSaves } from "../storage/saves.ts";
import { oldestFirst } from "./asking.ts";
import { askSession } from "./sessions.ts";

/** A running session and what is in it. One that does not answer in time has no version, tabs or panes. */
export type QueriedSession = SessionInfo & { tabs: TabInfo[]; panes: PaneInfo[] };

export async function listPanes(link: RpcClient): Promise<PaneInfo[]> {
  return (await link.request({ name: "list-panes", args: { all: true } })) as PaneInfo[];
}

/** Asks only what every release answers. */
async function survey(link: RpcClient): Promise<QueriedSession> {
  const session = await link.status();
  if (session.metadata_disabled) return { ...session, tabs: [], panes: [] };
  const tabs = (await link.request({ name: "list-tabs" })) as TabInfo[];
  return { ...session, tabs, panes: await listPanes(link) };
}

/** Undefined if it is not running. */
export function querySession(name: string, after?: After): Promise<QueriedSession | undefined> {
  return askSession(name, survey, (silent) => ({ ...silent, tabs: [], panes: [] }), after);
}

/** Oldest first. All are asked at once, so the slowest decides how long it takes. */
export async function querySessions(
  names: readonly string[] = socketNames(),
  after?: After,
): Promise<QueriedSession[]> {
  const sessions = await Promise.all(names.map((name) => querySession(name, after)));
  return sessions.filter((session) => session !== undefined).sort(oldestFirst);
}

/** The sessions that are saved, other than those that are running. */
export function exitedSessions(live: readonly { name: string }[]): SessionInfo[] {
  const names = new Set(live.map(({ name }) => name));
  return listSaves().flatMap(({ name, createdAt }): SessionInfo[] => {
    const created_at = new Date(createdAt).toISOString();
    return names.has(name) ? [] : [{ name, exited: true, created_at, clients: 0, server_pid: null, version: null }];
  });
}
