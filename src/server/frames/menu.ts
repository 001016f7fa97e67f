import type { Arrangement } from "../../session/geometry/arrangement.ts";
import type { Client, Session } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { drawMenu, placeMenu } from "../../ui/menu/menu.ts";
import { overlayPane } from "./overlay.ts";

export function menuPane(session: Session, client: Client, arrangement: Arrangement): ScenePane | undefined {
  const menu = placeMenu(session, client, arrangement);
  // The adapter draws those that it gives.
  return menu && !menu.closed ? overlayPane(menu.rect, drawMenu(menu, client)) : undefined;
}
