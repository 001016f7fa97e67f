// Clients that reconnect after a crash or an upgrade.

import { version } from "../../../package.json";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Attach } from "../../protocol/messages.ts";
import type { Client, Notice, Session } from "../../session/state.ts";
import type { ClientRecord } from "../recovery/records/client.ts";

/** A client of the last server. The higher its `rank`, the later it had typed. */
export type ReturningClient = ClientRecord & { rank: number };

export interface ReturnServices {
  readonly session: Session;
  /** What clients that come back after a crash or an upgrade are told. */
  readonly greeting: Notice | undefined;
}

/** Gives a client, or the headless client, the mode and the marked panes that it had under the last server. */
export function resumeWork(client: Client, { mode, detour, group, marking }: ClientRecord): void {
  Object.assign(client, { mode, detour, group, marking });
}

/** Puts a client that is coming back where it was, and tells any client what it should know about this server. */
export function restoreClient(
  { session, greeting }: ReturnServices,
  client: Client,
  attach: Attach,
  kept: ReturningClient | undefined,
): void {
  if (kept) {
    const hasTab = session.tabs.some(({ id }) => id === kept.view.tabId);
    if (hasTab && !session.config.options.mirror_session) client.view = kept.view;
    if (!session.tabs.some(({ id }) => id === client.view.previousTabId)) client.view.previousTabId = undefined;
    // Coming back is not typing, or scripts would act for whichever client was slowest. Every later mark is higher.
    client.activeAt = kept.rank;
    resumeWork(client, kept);
    client.mobileWishes = kept.mobileWishes;
    client.mobile = kept.mobile;
    client.sidebar = kept.sidebar && { ...kept.sidebar, isRestored: kept.sidebar.isFocused };
  } else if (attach.sidebar && !client.watching) {
    client.sidebar = { isDocked: true, isFocused: false };
  }
  if (attach.resume !== undefined) {
    client.notice = greeting ?? client.notice;
  } else if (typeof attach.version === "string" && attach.version !== version) {
    const text = `This session runs girih ${version}. \`girih upgrade-session ${session.name}\` moves it to ${attach.version}.`;
    client.notice = { level: "info", text: cleanLabel(text) };
  }
}
