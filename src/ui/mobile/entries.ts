import type { EventPayload, MobileInfo } from "../../plugins/api/api.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { mostUrgentFirst } from "../../protocol/needs.ts";
import type { Badges } from "../../session/activity/attention.ts";
import type { MobileMenu } from "../../session/model.ts";

/** A row of a menu. */
export interface Entry extends Badges {
  id: string;
  label: string;
  detail?: string;
  /** The client is there already. */
  isCurrent?: boolean;
  calls: readonly ActionCall[];
}

export interface Sources {
  mobile: MobileInfo;
  tabs: EventPayload<"TabUpdate">;
  sessionName: string;
}

function command(label: string, ...calls: ActionCall[]): Entry {
  return { id: label, label, calls };
}

function commands({ mobile }: Sources): Entry[] {
  return [
    command("New pane", { name: "new-pane" }),
    command("New tab", { name: "new-tab" }),
    { ...command(`Fit to my screen: ${mobile.isFitted ? "on" : "off"}`, { name: "toggle-mobile-fit" }), id: "fit" },
    ...mobile.waysToPan.map((direction) =>
      command(`Pan ${direction}`, { name: "pan-mobile-view", args: { direction } }),
    ),
    command("Detach", { name: "detach" }),
    command("Leave mobile mode", { name: "toggle-mobile-mode" }),
  ];
}

function panes({ mobile, tabs }: Sources): Entry[] {
  const entries = mobile.panes.map(({ id, title, tabName, isFocused, state, done, attention }) => ({
    id,
    label: title,
    detail: tabs.length > 1 ? tabName : undefined,
    isCurrent: isFocused,
    state,
    done,
    attention,
    calls: [{ name: "focus-pane-id", args: { paneId: id } }],
  }));
  return [...entries.sort(mostUrgentFirst), command("+ New pane", { name: "new-pane" })];
}

function tabs(sources: Sources): Entry[] {
  const entries = sources.tabs.map(({ tabId, name, active, state, done, attention, hasBell }) => ({
    id: `${tabId}`,
    label: name,
    isCurrent: active,
    state,
    done,
    attention: attention || hasBell,
    calls: [{ name: "go-to-tab-by-id", args: { tabId } }],
  }));
  return [...entries.sort(mostUrgentFirst), command("+ New tab", { name: "new-tab" })];
}

function sessions({ mobile, sessionName }: Sources): Entry[] {
  if (!mobile.otherSessions) return [];
  const others = mobile.otherSessions.map(({ name, state, done, attention }) => ({
    ...command(name, { name: "switch-session", args: { name } }),
    state,
    done,
    attention,
  }));
  const own: Entry = {
    ...command(sessionName),
    isCurrent: true,
    state: mobile.panes.some(({ state }) => state === "blocked") ? "blocked" : undefined,
    done: mobile.panes.some(({ done }) => done),
    attention: mobile.panes.some(({ attention }) => attention),
  };
  return [own, ...others].sort(mostUrgentFirst);
}

export const MENUS: Readonly<Record<MobileMenu, { title: string; entries(sources: Sources): Entry[] }>> = {
  main: { title: "Menu", entries: commands },
  panes: { title: "Panes", entries: panes },
  tabs: { title: "Tabs", entries: tabs },
  sessions: { title: "Sessions", entries: sessions },
};
