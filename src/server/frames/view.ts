import type { PluginInstances } from "../../plugins/host/instances.ts";
import { askedOf } from "../../session/focus/questions.ts";
import { arrangeFor, followCursor, isPanning } from "../../session/mobile/view.ts";
import type { Client, Session } from "../../session/state.ts";
import { buildScene } from "../../session/view/build-scene.ts";
import { followPointer } from "../../session/view/highlights.ts";
import type { Scene } from "../../session/view/scene.ts";
import { bannerFor } from "./banner.ts";
import { fieldRow } from "./field-row.ts";
import { withHints } from "./hint-screens.ts";
import { menuPane } from "./menu.ts";
import { paintFor } from "./overlay.ts";
import { paneNumberBadges } from "./pane-numbers.ts";
import { popoverPane } from "./popover.ts";
import { toastPane } from "./toast.ts";

export interface ViewServices {
  readonly session: Session;
  readonly plugins: Pick<PluginInstances, "refresh" | "showsNotices" | "popoverOf">;
}

/**
 * Output moves the cursor that a phone follows, and the text under a resting pointer. Tracking those at every read of a
 * flood would be too costly, so they catch up once, ahead of a scene.
 */
export function followOutput(session: Session, client: Client): void {
  followCursor(session, client);
  followPointer(session, client);
}

/** All that a client sees now, with its plugins brought up to date. */
export function sceneFor({ session, plugins }: ViewServices, client: Client): Scene {
  const arrangement = arrangeFor(session, client);
  plugins.refresh(session, client, arrangement);
  const built = withHints(buildScene(session, client, arrangement), session, client, arrangement);
  const scene = session.adapter?.draw?.(client, built, arrangement, paintFor(client)) ?? built;
  // A bar may lie outside the view of a client that pans.
  const isShown =
    (plugins.showsNotices(client) && !isPanning(arrangement)) ||
    (client.notice && !askedOf(client) && session.adapter?.showsNotices?.(client));
  const banner = isShown ? undefined : bannerFor(session, client, arrangement);
  const field = fieldRow(session, client);
  if (field && banner) banner.rect.y = Math.max(0, banner.rect.y - 1);
  if (field) scene.cursor = { pane: field };
  const overlays = [
    ...paneNumberBadges(session, client, arrangement),
    toastPane(client, arrangement),
    popoverPane(plugins, client),
    menuPane(session, client, arrangement),
    banner,
    field,
  ].filter((overlay) => overlay !== undefined);
  return overlays.length > 0 ? { ...scene, panes: [...scene.panes, ...overlays] } : scene;
}
