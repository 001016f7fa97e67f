import { tabMarks } from "../../session/activity/attention.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { isGrouping } from "../../session/focus/groups.ts";
import { descendedInto, focusedGuest } from "../../session/focus/guests.ts";
import { askedOf } from "../../session/focus/questions.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { isSelectable, tiledPanes, viewedTabIds } from "../../session/lookup.ts";
import { hasMobileBars, isDesktop } from "../../session/mobile/mobile.ts";
import type { Client, Session, Tab } from "../../session/state.ts";
import { snapshotOf, type TabSnapshot } from "../../session/tab-snapshots.ts";
import { showsTitle } from "../../session/view/build-scene.ts";
import { describeTab } from "../../session/view/describe.ts";
import { NAME_PROMPT, ownTitle, tabName } from "../../session/view/titles.ts";
import type { FocusInfo, NestingInfo, PluginEvent, PluginEvents } from "../api/api.ts";

/** In the `titles` style a tab's only pane has no title row, so its title stands in for the tab's default name. */
function tabLabel(session: Session, client: Client, tab: Tab): string {
  if (tab.name) return tab.name;
  const active = tab.id === client.view.tabId;
  if (active && client.mode === "renametab") return NAME_PROMPT;
  const [only, ...others] = tiledPanes(session, tab).filter(isSelectable);
  if (!only || others.length > 0 || session.frameStyle !== "titles") return tabName(tab);
  if (active && client.mode === "renamepane" && only.attributes.name === "") return NAME_PROMPT;
  return ownTitle(session, only) || tabName(tab);
}

type TabEntry = PluginEvents["tabs"][number];

function tabEntry(session: Session, client: Client, tab: Tab): TabEntry {
  const others = session.clients.filter((other) => other !== client && other.view.tabId === tab.id && isDesktop(other));
  return {
    ...describeTab(session, client, tab),
    ...tabMarks(session, tab),
    other_focused_clients: others.map(({ id }) => id),
    label: tabLabel(session, client, tab),
  };
}

/** A tab that nobody views looks the same to everyone, until it changes or moves. */
const unviewedEntries = new WeakMap<TabSnapshot, TabEntry>();

function describeTabs(session: Session, client: Client): TabEntry[] {
  const viewed = viewedTabIds(session).add(client.view.tabId);
  return session.tabs.map((tab, position) => {
    if (viewed.has(tab.id)) return tabEntry(session, client, tab);
    const edition = snapshotOf(session, tab);
    const known = unviewedEntries.get(edition);
    if (known?.position === position) return known;
    const entry = tabEntry(session, client, tab);
    unviewedEntries.set(edition, entry);
    return entry;
  });
}

function describeFocus(session: Session, client: Client, arrangement: Arrangement): FocusInfo | undefined {
  const pane = focusedPane(session, client);
  const slot = pane && arrangement.slots.get(pane.id);
  if (!slot) return undefined;
  const { scroll, caption } = session.paneRuntime.screenOf(pane) ?? {};
  return { untitled: !showsTitle(slot), floating: slot.floating, scroll, caption, held: pane.held };
}

function describeNesting(session: Session, client: Client): NestingInfo {
  const guest = focusedGuest(session, client)?.guest;
  const descended = guest !== undefined && descendedInto(session, client) !== undefined;
  return { host: client.outerSession, guest: guest && { name: guest.name, descended, ascendKeys: guest.ascendKeys } };
}

function mobileEvents(session: Session, client: Client, arrangement: Arrangement): PluginEvent[] {
  if (!client.mobile || !hasMobileBars(client) || !arrangement.panning) return [];
  const { mobileInfo }: typeof import("./mobile-info.ts") = require("./mobile-info.ts");
  return [{ type: "mobile", data: mobileInfo(session, client, client.mobile, arrangement) }];
}

/** The session as one client's plugins see it. */
export function stateEvents(session: Session, client: Client, arrangement: Arrangement): PluginEvent[] {
  const { keys, theme, baseMode, options, ui } = client.config;
  return [
    {
      type: "mode",
      data: {
        mode: client.mode,
        baseMode,
        keys,
        theme,
        sessionName: session.name,
        hideSessionName: ui.hideSessionName,
        arrowFonts: !options.simplified_ui,
      },
    },
    { type: "tabs", data: describeTabs(session, client) },
    { type: "focus", data: describeFocus(session, client, arrangement) },
    { type: "group", data: isGrouping(client) ? { size: client.group.length, marking: client.marking } : undefined },
    { type: "nesting", data: describeNesting(session, client) },
    { type: "hint", data: hintForBar(client, arrangement) },
    ...mobileEvents(session, client, arrangement),
  ];
}

/** What one bar has to tell the client. With no client, the events that take it back. */
export function noticeEvents(client: Client | undefined): PluginEvent[] {
  return [
    { type: "notice", data: client?.notice },
    { type: "question", data: client && askedOf(client) },
  ];
}

/** Keymaps and themes are large and never change in place, so the members are first compared by identity. */
export function isSameState(before: unknown, after: unknown): boolean {
  if (typeof before !== "object" || typeof after !== "object" || !before || !after) return before === after;
  const [old, current] = [Object.values(before), Object.values(after)];
  return (
    old.length === current.length &&
    old.every((value, index) => value === current[index] || Bun.deepEquals(value, current[index]))
  );
}

/** A frame that has a title or a line below shows the hint itself. */
function hintForBar({ hover }: Client, { slots }: Arrangement): string | undefined {
  const slot = hover && slots.get(hover.paneId);
  const onFrame = slot && (showsTitle(slot) || (slot.decoration.kind === "lines" && slot.decoration.bottom));
  return onFrame ? undefined : hover?.hint;
}
