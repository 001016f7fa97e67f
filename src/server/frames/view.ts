import type { PluginInstances } from "../../plugins/host/instances.ts";
import { leadingClient } from "../../session/lookup.ts";
import { arrangeFor, isPanning } from "../../session/mobile/view.ts";
import type { Client, Session } from "../../session/state.ts";
import { buildScene } from "../../session/view/build-scene.ts";
import { followPointer } from "../../session/view/highlights.ts";
import type { Scene } from "../../session/view/scene.ts";
import { bannerFor } from "./banner.ts";

export interface ViewServices {
  readonly session: Session;
  readonly plugins: Pick<PluginInstances, "refresh" | "showsNotices">;
}

/** All that a client sees now, with its plugins brought up to date. */
export function sceneFor({ session, plugins }: ViewServices, client: Client): Scene {
  if (client.watching) client.view = leadingClient(session).view;
  const arrangement = arrangeFor(session, client);
  followPointer(session, client);
  plugins.refresh(session, client, arrangement);
  const scene = buildScene(session, client, arrangement);
  // A bar may lie outside the view of a client that pans.
  const banner =
    plugins.showsNotices(client) && !isPanning(arrangement) ? undefined : bannerFor(session, client, arrangement);
  return banner ? { ...scene, panes: [...scene.panes, banner] } : scene;
}
