import type { SwitchTarget } from "../protocol/messages.ts";
import { connectLocally } from "../rpc/local.ts";
import { describeSession } from "./sessions.ts";

/**
 * Asks the server, since one that is dying still takes connections. A name that a session has given up reaches it,
 * but is free for a new session to take.
 */
export async function isLive(name: string, orFormer = false): Promise<boolean> {
  const session = await describeSession(name);
  return session !== undefined && (orFormer || session.name === name);
}

/** Shows the tab or pane that a switch asks for. One that is not there leaves the view as it is. */
export async function showSwitchTarget({ name, tabPosition, paneId }: SwitchTarget): Promise<void> {
  if (tabPosition === undefined && paneId === undefined) return;
  const link = await connectLocally(name);
  if (tabPosition !== undefined)
    await link?.request({ name: "go-to-tab", args: { index: tabPosition } }).catch(() => {});
  if (paneId !== undefined) await link?.request({ name: "focus-pane-id", args: { paneId } }).catch(() => {});
  link?.close();
}
