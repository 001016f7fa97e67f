import type { Rect } from "../../layout/rect.ts";
import { loadField, MODE_FIELDS } from "../../session/focus/mode-field.ts";
import { askedOf } from "../../session/focus/questions.ts";
import { mobileArea } from "../../session/mobile/mobile.ts";
import type { Client, Session } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { TextField } from "../../ui/kit/field.ts";
import { Ink } from "../../ui/kit/ink.ts";
import { lineWidth, toSgr } from "../../ui/kit/line.ts";
import { keyLabel } from "../../ui/kit/shortcuts.ts";
import { overlayPane } from "./overlay.ts";

const HINTS = [
  ["Enter", "Done"],
  ["Esc", "Cancel"],
] as const;

/** The name or the search that a client is typing, with its cursor, over the bottom row. */
export function fieldRow(session: Session, client: Client): ScenePane | undefined {
  const definition = MODE_FIELDS[client.mode];
  if (!definition || client.notice || askedOf(client)) return undefined;
  const area = mobileArea(client);
  if (area.rows < 1 || area.columns < 1) return undefined;
  const ink = new Ink(client.config.theme, false);
  const previous = definition.previous?.(session, client);
  const field = new TextField(` ${definition.label}`, previous ? `${keyLabel("Up")} ${previous}` : "");
  loadField(session, client, field);
  const { line, caret } = field.draw(ink, area.columns);
  const hints = HINTS.filter(([key]) => client.config.keys[client.mode].has(key)).flatMap(([key, label]) => [
    ink.text(` ${keyLabel(key)}`, "key"),
    ink.text(` ${label} `, "faint"),
  ]);
  const gap = area.columns - lineWidth(line) - lineWidth(hints);
  const row = gap > 0 ? [...line, ink.text(" ".repeat(gap)), ...hints] : line;
  const rect: Rect = { ...area, y: area.y + area.rows - 1, rows: 1 };
  return overlayPane(rect, [`${toSgr(row)}\x1b[${caret + 1}G`]);
}
