import { parsePaneColor } from "../../config/layouts/pane-attributes.ts";
import { DEFAULT_COLOR } from "../../vt/color.ts";
import { textWidth } from "../../vt/width.ts";
import { titleBadges } from "../activity/attention.ts";
import { focusedPane } from "../focus/focus.ts";
import { askedAbout } from "../focus/guests.ts";
import { popupHint } from "../focus/popup-keys.ts";
import { type Arrangement, arrange, type Slot } from "../geometry/arrangement.ts";
import { activeTab } from "../lookup.ts";
import { isDesktop } from "../mobile/mobile.ts";
import { isPanning } from "../mobile/view.ts";
import { isInSidebar } from "../sidebar.ts";
import type { Client, Pane, Session } from "../state.ts";
import { highlightedCells } from "./highlights.ts";
import { paneLabel } from "./labels.ts";
import type { Decoration, Scene, ScenePane } from "./scene.ts";
import { scrollbarCells } from "./scrollbar.ts";
import { NAME_PROMPT, ownTitle } from "./titles.ts";

const PLAYER_COLORS = 10;

function playerOf(client: Client): number {
  return (client.id - 1) % PLAYER_COLORS;
}

function defaultColorsOf({ attributes: { default_fg, default_bg } }: Pane): ScenePane["defaultColors"] {
  const color = (text: string | undefined): number => (text && parsePaneColor(text)) || DEFAULT_COLOR;
  return default_fg || default_bg ? { foreground: color(default_fg), background: color(default_bg) } : undefined;
}

function stackRowDecoration(session: Session, { slots }: Arrangement, slot: Slot, widest: number): Decoration {
  const { open, members, rect } = slot.stackRow!;
  const right = slot.decoration.kind === "lines" && slot.decoration.right;
  if (session.config.options.stacked_pane_list) return { kind: "stack-row", open, listWidth: widest, right };
  const below = members.some((id) => slots.get(id)!.shown && slots.get(id)!.rect.y < rect.y);
  const corners = session.frameStyle === "full" ? (below ? "bottom" : "top") : undefined;
  return { kind: "stack-row", open, right, corners };
}

export function buildScene(
  session: Session,
  client: Client,
  arrangement: Arrangement = arrange(session, activeTab(session, client)),
): Scene {
  const focused = client.modal ?? focusedPane(session, client);
  const sharesFocus = client.watching || session.config.options.mirror_session;
  const otherViewers = sharesFocus
    ? []
    : session.clients.filter((other) => other !== client && other.view.tabId === client.view.tabId && isDesktop(other));
  const theirFocus = otherViewers.map((other) => ({ player: playerOf(other), pane: focusedPane(session, other) }));

  const titleOf = (pane: Pane): string => {
    const naming = pane === focused && client.mode === "renamepane" && pane.attributes.name === "";
    if (naming) return NAME_PROMPT;
    return session.paneRuntime.screenOf(pane)?.caption ?? paneLabel(session, pane) + titleBadges(session, pane);
  };

  const emphasisOf = (pane: Pane): ScenePane["emphasis"] => {
    if (pane.bell === "flashing" || pane.highlighted || client.group.includes(pane.id)) return "highlighted";
    if (pane !== focused) return client.hover?.paneId === pane.id ? "highlighted" : "none";
    return [client.config.baseMode, "normal", "locked"].includes(client.mode) ? "focused" : "highlighted";
  };

  const describe = ({ pane, rect, inner, decoration, floating }: Slot): ScenePane => {
    const others = theirFocus.filter((theirs) => theirs.pane === pane).map((theirs) => theirs.player);
    return {
      rect,
      inner,
      decoration,
      floating,
      title: titleOf(pane),
      emphasis: emphasisOf(pane),
      hint:
        client.hover?.paneId === pane.id ? client.hover.hint : pane === focused ? popupHint(client, pane) : undefined,
      scroll: shownScroll(session, pane),
      held: pane.held,
      pinned: floating && !pane.popup ? pane.attributes.pinned === true : undefined,
      players: otherViewers.length > 0 ? { own: pane === focused ? playerOf(client) : undefined, others } : undefined,
    };
  };

  const panes: ScenePane[] = [];
  let cursor: Scene["cursor"];
  for (const slot of arrangement.slots.values()) {
    if (slot.stackRow) {
      const { rect, members } = slot.stackRow;
      const widest = Math.max(...members.map((id) => textWidth(titleOf(session.panes[id]!))));
      const decoration = stackRowDecoration(session, arrangement, slot, widest);
      panes.push({ ...describe(slot), rect, inner: { ...rect, rows: 0 }, decoration });
    }
    if (!slot.shown || slot.rect.columns === 0 || slot.rect.rows === 0) continue;
    const cover = session.adapter?.coverOf?.(slot.pane, client);
    const content = cover?.screen ?? session.paneRuntime.screenOf(slot.pane, client);
    const marked = cover ? undefined : highlightedCells(session, client, slot.pane);
    const pane: ScenePane = {
      ...describe(slot),
      content,
      highlights:
        cover?.highlights ?? content?.highlights().concat(marked ?? [], scrollbarCells(client, content, slot.inner)),
      isMarked: marked !== undefined || (slot.pane === focused && isPanning(arrangement)),
      defaultColors: defaultColorsOf(slot.pane),
    };
    panes.push(pane);
    if (slot.pane === focused && (content?.cursorAt || !focused.held)) cursor = { pane, at: content?.cursorAt };
  }
  return {
    size: client.size,
    panes,
    cursor: askedAbout(session, client) || isInSidebar(client) || client.menu ? undefined : cursor,
    theme: client.config.theme,
    roundedCorners: client.config.ui.roundedCorners,
    title: focused ? `${session.name} | ${ownTitle(session, focused) || paneLabel(session, focused)}` : session.name,
  };
}

/** Compact titles give the length of the history only while the pane is scrolled. */
export function shownScroll(session: Session, pane: Pane): ScenePane["scroll"] {
  const scroll = session.paneRuntime.screenOf(pane)?.scroll;
  return session.config.options.compact_titles && scroll?.position === 0 ? undefined : scroll;
}

export function showsTitle({ decoration, stackRow }: Slot): boolean {
  return stackRow !== undefined || decoration.kind === "box" || (decoration.kind === "lines" && decoration.title);
}
