// What the menus of a pane and of a tab offer.

import type { ActionCall } from "../../protocol/action-call.ts";
import { allPanesOf, isFloating, isSelectable, tabOf } from "../../session/lookup.ts";
import type { OpenMenu } from "../../session/model.ts";
import type { Client, Pane, Session, Tab } from "../../session/state.ts";
import { paneLabel, tabLabel } from "../../session/view/labels.ts";
import type { Click } from "../kit/line.ts";
import { switchTo } from "../kit/shortcuts.ts";

export interface MenuEntry {
  key: string;
  label: string;
  actions: Click;
}

export interface Menu {
  title: string;
  groups: readonly (readonly MenuEntry[])[];
}

const CLEAR = { bytes: [0] };

function entry(key: string, label: string, ...actions: ActionCall[]): MenuEntry {
  return { key, label, actions };
}

/** Leaves out what does not apply, and the groups that are then empty. */
function menu(title: string, groups: readonly (readonly (MenuEntry | false)[])[]): Menu {
  const kept = groups.map((group) => group.filter((each) => each !== false));
  return { title, groups: kept.filter((group) => group.length > 0) };
}

function barsEntry({ barsHidden }: Session): MenuEntry {
  return entry("b", barsHidden ? "Show bars" : "Hide bars", { name: "toggle-bars" });
}

function paneMenu(session: Session, client: Client, pane: Pane): Menu {
  const tab = tabOf(session, pane);
  const on = (name: string): ActionCall => ({ name, args: { paneId: pane.id } });
  const split = (direction: string): ActionCall[] => [on("focus-pane-id"), { name: "new-pane", args: { direction } }];
  const rename = [on("focus-pane-id"), switchTo("renamepane"), { name: "pane-name-input", args: CLEAR }];
  // Focusing a pane that is scrolled has entered scroll mode.
  const leave = client.mode === "scroll" ? [switchTo(client.config.baseMode)] : [];
  const floating = isFloating(tab, pane);
  const others = allPanesOf(session, tab).filter((each) => each !== pane && isSelectable(each) && !each.hidden);
  const screen = session.paneRuntime.screenOf(pane);
  const isFullscreen = tab.fullscreen?.paneId === pane.id;
  return menu(paneLabel(session, pane), [
    [
      screen?.selection !== undefined && entry("y", "Copy", on("copy")),
      screen?.scroll !== undefined && entry("g", "Scroll to bottom", on("scroll-to-bottom"), ...leave),
    ],
    [
      !floating && entry("r", "Split right", ...split("right")),
      !floating && entry("d", "Split down", ...split("down")),
    ],
    [
      (isFullscreen || others.length > 0) &&
        entry("f", isFullscreen ? "Leave fullscreen" : "Fullscreen", on("toggle-fullscreen")),
      (floating || others.some((each) => !isFloating(tab, each))) &&
        entry("e", floating ? "Embed" : "Float", on("toggle-pane-embed-or-floating")),
      floating && entry("i", pane.attributes.pinned ? "Unpin" : "Pin", on("toggle-pane-pinned")),
      others.length > 0 && entry("t", "Move to new tab", on("break-pane")),
      entry("c", "Rename", ...rename),
      screen !== undefined && entry("s", "Edit scrollback", on("edit-scrollback")),
    ],
    [session.barsHidden === true && barsEntry(session), entry("x", "Close pane", on("close-pane"))],
  ]);
}

function tabMenu(session: Session, tab: Tab): Menu {
  const on = (name: string, args?: ActionCall["args"]): ActionCall => ({ name, args: { tabId: tab.id, ...args } });
  const rename = [on("go-to-tab-by-id"), switchTo("renametab"), { name: "tab-name-input", args: CLEAR }];
  return menu(tabLabel(session, tab), [
    [entry("n", "New tab", { name: "new-tab" })],
    [
      entry("r", "Rename", ...rename),
      tab !== session.tabs[0] && entry("h", "Move left", on("move-tab", { direction: "left" })),
      tab !== session.tabs.at(-1) && entry("l", "Move right", on("move-tab", { direction: "right" })),
      entry("s", tab.synced ? "Stop syncing input" : "Sync input", on("toggle-active-sync-tab")),
    ],
    [barsEntry(session), entry("x", "Close tab", on("close-tab"))],
  ]);
}

/** Undefined once its pane or tab has closed. */
export function menuFor(session: Session, client: Client, target: OpenMenu["target"]): Menu | undefined {
  if ("paneId" in target) {
    const pane = session.panes[target.paneId];
    return pane && paneMenu(session, client, pane);
  }
  const tab = "tabId" in target ? session.tabs.find(({ id }) => id === target.tabId) : undefined;
  return tab && tabMenu(session, tab);
}
