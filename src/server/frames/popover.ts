import type { PluginInstances } from "../../plugins/host/instances.ts";
import type { Client } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { createInertScreen } from "../panes/inert-screen.ts";

export function popoverPane(plugins: Pick<PluginInstances, "popoverOf">, client: Client): ScenePane | undefined {
  const placed = plugins.popoverOf(client);
  if (!placed) return undefined;
  const { rect, rows } = placed;
  const content = createInertScreen(rect);
  content.terminal.writeText(`\x1b[?7l${rows.join("\r\n")}`);
  return { rect, inner: rect, content, decoration: { kind: "bare" }, title: "", emphasis: "none", floating: true };
}
