import { arrange } from "../session/arrangement.ts";
import { buildScene } from "../session/build-scene.ts";
import { followPointer } from "../session/highlights.ts";
import { activeTab, leadingClient } from "../session/lookup.ts";
import type { Scene } from "../session/scene.ts";
import type { Client } from "../session/state.ts";
import { bannerFor } from "./banner.ts";
import type { Server } from "./server.ts";

/** All that a client sees now, with its plugins brought up to date. */
export function sceneFor({ session, plugins }: Server, client: Client): Scene {
  if (client.watching) client.view = leadingClient(session).view;
  const arrangement = arrange(session, activeTab(session, client));
  followPointer(session, client);
  plugins.refresh(session, client, arrangement);
  const scene = buildScene(session, client, arrangement);
  const banner = plugins.showsNotices(client) ? undefined : bannerFor(session, client, arrangement);
  return banner ? { ...scene, panes: [...scene.panes, banner] } : scene;
}
