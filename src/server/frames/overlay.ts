import type { Rect } from "../../layout/rect.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { createInertScreen } from "../panes/inert-screen.ts";

export const NO_WRAP = "\x1b[?7l";

/** Rows of styled text that lie over a client's view, with no frame. A row that is too long is cut. */
export function overlayPane(rect: Rect, rows: readonly string[]): ScenePane {
  const content = createInertScreen(rect);
  content.terminal.writeText(NO_WRAP + rows.join("\r\n"));
  return { rect, inner: rect, content, decoration: { kind: "bare" }, title: "", emphasis: "none", floating: true };
}
