import { printable } from "../config/printable.ts";
import type { Rect } from "../layout/rect.ts";
import type { Arrangement } from "../session/arrangement.ts";
import { showsTitle } from "../session/build-scene.ts";
import { focusedPane } from "../session/focus.ts";
import type { ScenePane } from "../session/scene.ts";
import type { Client, Session } from "../session/state.ts";
import { truncateToWidth } from "../vt/width.ts";
import { createInertScreen } from "./inert-screen.ts";

function hiddenCaption(session: Session, client: Client, { slots }: Arrangement): string | undefined {
  const slot = slots.get(focusedPane(session, client)?.id ?? "");
  return slot && !showsTitle(slot) ? session.host.screenOf(slot.pane)?.caption : undefined;
}

/** A client's question, notice or search over its bottom row, for layouts that have no bar to show them in. */
export function bannerFor(session: Session, client: Client, arrangement: Arrangement): ScenePane | undefined {
  const { question, notice, size } = client;
  const text = question
    ? `${question.text} y: quit, d: detach, Esc: cancel`
    : (notice?.text ?? hiddenCaption(session, client, arrangement));
  if (text === undefined) return undefined;
  const rect: Rect = { x: 0, y: size.rows - 1, columns: size.columns, rows: 1 };
  const content = createInertScreen(rect);
  const colors = question || notice?.level === "error" ? "97;41" : "30;42";
  const line = truncateToWidth(` ${printable(text, " ")}`, size.columns);
  content.terminal.writeText(`\x1b[1;${colors}m\x1b[K${line}`);
  return { rect, inner: rect, content, decoration: { kind: "bare" }, title: "", emphasis: "none", floating: true };
}
