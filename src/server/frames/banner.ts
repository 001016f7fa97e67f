import { printable } from "../../base/printable.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { Rect } from "../../layout/rect.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { askedOf } from "../../session/focus/questions.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { hasMobileBars, mobileArea, seesOnePane } from "../../session/mobile/mobile.ts";
import type { Client, Session } from "../../session/state.ts";
import { showsTitle } from "../../session/view/build-scene.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { truncateToWidth } from "../../vt/width.ts";
import { overlayPane } from "./overlay.ts";

/** A phone is too narrow to say much in one row. */
const MAX_MOBILE_ROWS = 4;
/** While the bars are hidden, the banner names these. In the others it would cover text that is being read. */
const NAMED_MODES: readonly Mode[] = ["pane", "tab", "resize", "move", "session"];

/** What a title or a bar would say, if the client had one. */
function fallbackText(session: Session, client: Client, { slots }: Arrangement): string | undefined {
  if (
    session.barsHidden &&
    !client.mobile &&
    NAMED_MODES.includes(client.mode) &&
    client.mode !== client.config.baseMode
  )
    return `${client.mode.toUpperCase()} mode`;
  const slot = slots.get(focusedPane(session, client)?.id ?? "");
  if (!slot || showsTitle(slot) || client.mobile?.menu) return undefined;
  const caption = hasMobileBars(client) ? undefined : session.paneRuntime.screenOf(slot.pane)?.caption;
  if (caption !== undefined || !seesOnePane(client)) return caption;
  if (client.mode !== client.config.baseMode && client.mode !== "locked")
    return hasMobileBars(client) ? undefined : `${client.mode.toUpperCase()} mode`;
  const { held } = slot.pane;
  if (typeof held !== "object") return undefined;
  return `${held.status === null ? "Exited" : `Exit code ${held.status}`}. Enter: re-run, Esc: shell, Ctrl c: close`;
}

/** Breaks at spaces where it can, and cuts the last row. */
function inRows(text: string, columns: number, mostRows: number): string[] {
  const rows: string[] = [];
  for (let rest = text; rest !== "" && rows.length < mostRows; ) {
    const head = truncateToWidth(rest, columns);
    const space = head === rest || rows.length === mostRows - 1 ? -1 : rest.lastIndexOf(" ", head.length);
    const row = space > 0 ? rest.slice(0, space) : head;
    rows.push(row);
    rest = rest.slice(row.length).trimStart();
  }
  return rows;
}

/** A client's question, notice or search over its bottom row, for layouts that have no bar to show them in. */
export function bannerFor(session: Session, client: Client, arrangement: Arrangement): ScenePane | undefined {
  const { notice } = client;
  const question = askedOf(client);
  const area = mobileArea(client);
  const hasAnswerButtons = area.y + area.rows < client.size.rows;
  const text = question
    ? question.text +
      (hasAnswerButtons ? "" : ` ${question.answers.map(({ key, label }) => `${key}: ${label}`).join(", ")}`)
    : (notice?.text ?? fallbackText(session, client, arrangement));
  if (!text) return undefined;
  const mostRows = client.mobile ? Math.min(MAX_MOBILE_ROWS, area.rows) : 1;
  const lines = inRows(printable(text, " "), Math.max(0, area.columns - 1), mostRows);
  const rect: Rect = { ...area, y: area.y + area.rows - lines.length, rows: lines.length };
  const colors = question || notice?.level === "error" ? "97;41" : "30;42";
  return overlayPane(
    rect,
    lines.map((line) => `\x1b[1;${colors}m\x1b[K ${line}`),
  );
}
