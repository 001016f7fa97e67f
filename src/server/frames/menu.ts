import type { Arrangement } from "../../session/geometry/arrangement.ts";
import type { Client, Session } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { drawMenu, placeMenu } from "../../ui/menu/menu.ts";
import { createInertScreen } from "../panes/inert-screen.ts";

export function menuPane(session: Session, client: Client, arrangement: Arrangement): ScenePane | undefined {
  const menu = placeMenu(session, client, arrangement);
  if (!menu) return undefined;
  const { rect } = menu;
  const content = createInertScreen(rect);
  content.terminal.writeText(`\x1b[?7l${drawMenu(menu, client).join("\r\n")}`);
  return { rect, inner: rect, content, decoration: { kind: "bare" }, title: "", emphasis: "none", floating: true };
}
