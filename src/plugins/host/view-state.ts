// Works out the states of api/events/view.ts.

import { type Badges, tabBadges } from "../../session/activity/attention.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { descendedInto, focusedGuest } from "../../session/focus/guests.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { isSelectable, tiledPanes, viewedTabIds } from "../../session/lookup.ts";
import { isDesktop } from "../../session/mobile/mobile.ts";
import type { Client, Session, Tab } from "../../session/state.ts";
import { snapshotOf, type TabSnapshot } from "../../session/tab-snapshots.ts";
import { shownScroll, showsTitle } from "../../session/view/build-scene.ts";
import { tabLabel } from "../../session/view/labels.ts";
import { NAME_PROMPT, ownTitle } from "../../session/view/titles.ts";
import { type PluginTabInfo, tabInfoOf } from "../api/info.ts";
import type { FocusInfo, NestingInfo } from "../api/view.ts";

/** In the `titles` style a tab's only pane has no title row, so its title stands in for the tab's default name. */
function labelInBar(session: Session, client: Client, tab: Tab): string {
  if (tab.name) return tab.name;
  const active = tab.id === client.view.tabId;
  if (active && client.mode === "renametab") return NAME_PROMPT;
  const [only, ...others] = tiledPanes(session, tab).filter(isSelectable);
  if (!only || others.length > 0 || session.frameStyle !== "titles") return tabLabel(session, tab);
  if (active && client.mode === "renamepane" && only.attributes.name === "") return NAME_PROMPT;
  return (!session.config.options.automatic_names && ownTitle(session, only)) || tabLabel(session, tab);
}

type TabEntry = PluginTabInfo & Badges & { label: string };

function tabEntry(session: Session, client: Client, tab: Tab): TabEntry {
  const others = session.clients.filter((other) => other !== client && other.view.tabId === tab.id && isDesktop(other));
  return {
    ...tabInfoOf(session, client, tab),
    ...tabBadges(session, tab),
    otherClients: others.map(({ id }) => id),
    label: labelInBar(session, client, tab),
  };
}

/** Cached by snapshot: a tab that nobody views looks the same to every client until it changes or moves. */
const unviewedEntries = new WeakMap<TabSnapshot, TabEntry>();

export function describeTabs(session: Session, client: Client): TabEntry[] {
  const viewed = viewedTabIds(session).add(client.view.tabId);
  return session.tabs.map((tab, position) => {
    if (viewed.has(tab.id)) return tabEntry(session, client, tab);
    const snapshot = snapshotOf(session, tab);
    const known = unviewedEntries.get(snapshot);
    if (known?.position === position) return known;
    const entry = tabEntry(session, client, tab);
    unviewedEntries.set(snapshot, entry);
    return entry;
  });
}

export function describeFocus(session: Session, client: Client, arrangement: Arrangement): FocusInfo | undefined {
  const pane = focusedPane(session, client);
  const slot = pane && arrangement.slots.get(pane.id);
  if (!slot) return undefined;
  const [scroll, caption] = [shownScroll(session, pane), session.paneRuntime.screenOf(pane)?.caption];
  return { untitled: !showsTitle(slot), floating: slot.floating, scroll, caption, held: pane.held };
}

export function describeNesting(session: Session, client: Client): NestingInfo {
  const guest = focusedGuest(session, client)?.guest;
  const descended = guest !== undefined && descendedInto(session, client) !== undefined;
  return { host: client.outerSession, guest: guest && { name: guest.name, descended, ascendKeys: guest.ascendKeys } };
}

/** A frame that has a title or a line below shows the hint itself. */
export function hintForBar({ hover }: Client, { slots }: Arrangement): string | undefined {
  const slot = hover && slots.get(hover.paneId);
  const onFrame = slot && (showsTitle(slot) || (slot.decoration.kind === "lines" && slot.decoration.bottom));
  return onFrame ? undefined : hover?.hint;
}
