import type { Rect } from "../../layout/rect.ts";
import type { Paint } from "../../session/adapter.ts";
import type { Client } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { createInertScreen } from "../panes/inert-screen.ts";

export const NO_WRAP = "\x1b[?7l";

/** Rows of styled text that lie over a client's view, with no frame. A row that is too long is cut. */
export function overlayPane(rect: Rect, rows: readonly string[]): ScenePane {
  const content = createInertScreen(rect);
  content.terminal.writeText(NO_WRAP + rows.join("\r\n"));
  return { rect, inner: rect, content, decoration: { kind: "bare" }, title: "", emphasis: "none", floating: true };
}

interface Painted {
  rect: Rect;
  rows: readonly string[];
  pane: ScenePane;
}

const painted = new WeakMap<Client, Painted[]>();

/** Makes the overlays of one scene. Those that are as in the client's last scene are not parsed again. */
export function paintFor(client: Client): Paint {
  const [before, now] = [painted.get(client) ?? [], [] as Painted[]];
  painted.set(client, now);
  return (rect, rows) => {
    const same = before.findIndex((each) => Bun.deepEquals(each.rect, rect) && Bun.deepEquals(each.rows, rows));
    const pane = same < 0 ? overlayPane(rect, rows) : before.splice(same, 1)[0]!.pane;
    now.push({ rect, rows, pane });
    return pane;
  };
}
