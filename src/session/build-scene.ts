import { textWidth } from "../vt/width.ts";
import { type Arrangement, arrange, type Slot } from "./arrangement.ts";
import { focusedPane } from "./focus.ts";
import { activeTab } from "./lookup.ts";
import type { Decoration, Scene, ScenePane } from "./scene.ts";
import type { Client, Pane, Session } from "./state.ts";
import { NAME_PROMPT, paneTitle } from "./titles.ts";

const PLAYER_COLORS = 10;

function playerOf(client: Client): number {
  return (client.id - 1) % PLAYER_COLORS;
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
  const focused = focusedPane(session, client);
  const company = session.clients.filter((other) => other !== client && other.view.tabId === client.view.tabId);
  const theirFocus = company.map((other) => ({ player: playerOf(other), pane: focusedPane(session, other) }));

  const titleOf = (pane: Pane): string => {
    const naming = pane === focused && client.mode === "renamepane" && pane.attributes.name === "";
    return naming ? NAME_PROMPT : paneTitle(session, pane);
  };

  const describe = ({ pane, rect, inner, decoration, floating }: Slot): ScenePane => {
    const resting = client.mode === client.config.baseMode || client.mode === "normal" || client.mode === "locked";
    const others = theirFocus.filter((theirs) => theirs.pane === pane).map((theirs) => theirs.player);
    return {
      rect,
      inner,
      decoration,
      floating,
      title: titleOf(pane),
      emphasis: pane !== focused ? "none" : resting ? "focused" : "highlighted",
      scroll: session.host.screenOf(pane)?.scroll,
      held: pane.held,
      pinned: floating ? pane.attributes.pinned === true : undefined,
      players: company.length > 0 ? { own: pane === focused ? playerOf(client) : undefined, others } : undefined,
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
    const pane = { ...describe(slot), content: session.host.screenOf(slot.pane, client) };
    panes.push(pane);
    if (slot.pane === focused && !focused.held) cursor = { pane };
  }
  return {
    size: client.size,
    panes,
    cursor,
    theme: client.config.theme,
    roundedCorners: false,
    title: focused ? `${session.name} | ${paneTitle(session, focused)}` : session.name,
  };
}
