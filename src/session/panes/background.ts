import { failed } from "../../base/errors.ts";
import type { PluginReference } from "../../config/config.ts";
import { focusPane } from "../focus/focus.ts";
import { withdrawPopup } from "../focus/popups.ts";
import { putPane, substitute, takePane } from "../geometry/placing.ts";
import {
  activeTab,
  allPanes,
  floatingPanes,
  isFloating,
  isPlugin,
  isSelectable,
  isTiled,
  registerPane,
  requirePane,
  tabOf,
  tiledPanes,
  unregisterPane,
} from "../lookup.ts";
import type { Client, Pane, PaneId, Session } from "../state.ts";
import { closeIfEmpty, closePane, leaveTab, requireMovable, unobtrusively } from "./panes.ts";
import { discardPane, placeInTab, resolvePlugin } from "./programs.ts";

// Panes that run out of sight: plugins that belong to no tab, and panes that have been hidden in theirs.

const MAX_BACKGROUND_PLUGINS = 100;
/** The ids of the plugins of `load_plugins` start here, so that the ids in a layout do not depend on the config. */
const FIRST_CONFIGURED_ID = 1_000_000;
const NO_TAB = -1;

function backgroundPane(session: Session, number: number, plugin: PluginReference, cwd: string): Pane {
  const program = {
    kind: "plugin",
    ...plugin,
    ...resolvePlugin(session.config, plugin.url, plugin.configuration),
  } as const;
  const [id, uid] = [`plugin_${number}`, crypto.randomUUID()];
  return { id, uid, tabId: NO_TAB, program, cwd, attributes: {}, number: 0, selectable: true, focusedAt: 0 };
}

/** The plugins that run in no tab, at first those of `load_plugins`. */
export function backgroundPlugins(session: Session): Pane[] {
  session.background ??= session.config.loadPlugins
    .slice(0, MAX_BACKGROUND_PLUGINS)
    .map((plugin, index) => backgroundPane(session, FIRST_CONFIGURED_ID + index, plugin, session.cwd));
  return session.background;
}

export function startInBackground(session: Session, { url, configuration }: PluginReference, cwd: string): Pane {
  const running = backgroundPlugins(session);
  if (running.length >= MAX_BACKGROUND_PLUGINS)
    throw failed(`A session runs at most ${MAX_BACKGROUND_PLUGINS} plugins in the background.`);
  const pane = backgroundPane(session, session.next.plugin++, { url, configuration }, cwd);
  running.push(pane);
  session.paneRuntime.start(pane);
  return pane;
}

export function isInBackground(pane: Pane): boolean {
  return pane.tabId === NO_TAB;
}

/** Every plugin of the session, in a tab or not. */
export function pluginPanes(session: Session): Pane[] {
  return [...allPanes(session).filter(isPlugin), ...backgroundPlugins(session)];
}

export function requireAnyPane(session: Session, id: PaneId): Pane {
  return backgroundPlugins(session).find((pane) => pane.id === id) ?? requirePane(session, id);
}

/** Those of some panes that are still open, since one may have closed while its id was on the way. At least one must be. */
export function remainingPanes(session: Session, ids: readonly PaneId[]): Pane[] {
  const all = [...new Set(ids)].map(
    (id) => session.panes[id] ?? backgroundPlugins(session).find((pane) => pane.id === id),
  );
  const found = all.filter((pane) => pane !== undefined);
  return found.length > 0 ? found : [requirePane(session, ids[0]!)];
}

export function closeAnyPane(session: Session, pane: Pane): void {
  if (isInBackground(pane)) {
    session.background = backgroundPlugins(session).filter((other) => other !== pane);
    session.paneRuntime.close(pane);
  } else {
    closePane(session, pane);
  }
}

/** Takes a pane out of sight and leaves it running. One that was opened in another's place gives that place back. */
export function hidePane(session: Session, pane: Pane): void {
  if (isInBackground(pane)) return;
  const tab = tabOf(session, pane);
  const floating = isFloating(tab, pane);
  if (pane.popup) withdrawPopup(session, tab, pane);
  if (!floating && !isTiled(tab, pane)) return;
  const replaced = pane.replaced === undefined ? undefined : session.panes[pane.replaced];
  const staying = [...tiledPanes(session, tab), ...(floating ? floatingPanes(session, tab) : [])];
  if (replaced) substitute(session, tab, pane, replaced);
  else if (staying.some((other) => other !== pane && isSelectable(other))) takePane(session, tab, pane);
  else throw failed(`The only ${floating ? "" : "tiled "}pane of a tab cannot be hidden.`);
  for (const client of session.clients) client.group = client.group.filter((id) => id !== pane.id);
  pane.replaced = undefined;
  pane.hidden = { floating };
}

/** Returns a plugin to the background, so that it outlives the tab in which it was shown. */
export function returnToBackground(session: Session, pane: Pane): void {
  hidePane(session, pane);
  if (!pane.hidden) return;
  unregisterPane(session, pane);
  Object.assign(pane, { tabId: NO_TAB, hidden: undefined });
  backgroundPlugins(session).push(pane);
}

/** Gives a hidden pane or a background plugin a place in the client's tab. Any other stays where it is. */
export function showPane(
  session: Session,
  client: Client,
  pane: Pane,
  how: { floating?: boolean; focus: boolean },
): void {
  if ((pane.hidden && !pane.popup) || isInBackground(pane)) {
    const tab = activeTab(session, client);
    const floating = how.floating ?? pane.hidden?.floating ?? true;
    const wasInBackground = isInBackground(pane);
    const put = (): Pane => {
      putPane(session, tab, pane, { kind: floating ? "floating" : "tiled" });
      return pane;
    };
    registerPane(session, pane);
    try {
      if (how.focus) put();
      else unobtrusively(tab, put);
    } catch (error) {
      if (wasInBackground) unregisterPane(session, pane);
      throw error;
    }
    session.background = backgroundPlugins(session).filter((other) => other !== pane);
    pane.hidden = undefined;
    placeInTab(session, pane, tab);
  }
  if (how.focus && pane.selectable) focusPane(session, client, pane);
}

/** Frees a pane from the one that was opened in its place, which leaves it merely hidden. */
export function uncover(session: Session, pane: Pane): void {
  const covering = Object.values(session.panes).find((other) => other.replaced === pane.id);
  if (!covering) return;
  covering.replaced = pane.replaced;
  pane.replaced = undefined;
  pane.hidden = { floating: false };
}

/** Gives a pane's place to one that is running anywhere else. The first closes, or waits under it until it closes. */
export function replacePane(session: Session, leaving: Pane, arriving: Pane, keepsReplaced: boolean): void {
  const tab = requireMovable(session, leaving);
  if (arriving === leaving) throw failed("A pane cannot take its own place.");
  uncover(session, arriving);
  const from = arriving.hidden || isInBackground(arriving) ? undefined : requireMovable(session, arriving);
  if (from && arriving.replaced) hidePane(session, arriving);
  else if (from) leaveTab(session, from, arriving);
  registerPane(session, arriving);
  session.background = backgroundPlugins(session).filter((other) => other !== arriving);
  arriving.hidden = undefined;
  substitute(session, tab, leaving, arriving);
  arriving.replaced = keepsReplaced ? leaving.id : leaving.replaced;
  if (!keepsReplaced) discardPane(session, leaving);
  if (from) closeIfEmpty(session, from);
}
