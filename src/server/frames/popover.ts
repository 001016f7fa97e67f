import type { PluginInstances } from "../../plugins/host/instances.ts";
import type { Client } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { overlayPane } from "./overlay.ts";

export function popoverPane(plugins: Pick<PluginInstances, "popoverOf">, client: Client): ScenePane | undefined {
  const placed = plugins.popoverOf(client);
  return placed && overlayPane(placed.rect, placed.rows);
}
