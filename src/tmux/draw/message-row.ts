import type { Rect } from "../../layout/rect.ts";
import type { Scope, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { drawFormat } from "../styles/draw-format.ts";
import { optionLook } from "./look.ts";
import { type Painting, paintingOf } from "./overlay.ts";
import type { Viewport } from "./viewport.ts";

/** Where messages and prompts go: over a status line, or with none, over the window's first or last row. */
export function messageRow(server: TmuxServer, { session }: Scope, { status, size }: Viewport): Rect {
  const line = Math.min(Number(option(server, "message-line", session)), Math.max(0, status.rows - 1));
  return { x: 0, y: Math.min(status.y + line, size.rows - 1), columns: size.columns, rows: 1 };
}

export function drawMessage(server: TmuxServer, scope: Scope, viewport: Viewport, styled: string): Painting {
  const { y, columns } = messageRow(server, scope, viewport);
  return paintingOf(0, y, [drawFormat(styled, columns, optionLook(server, "message-style", scope)).cells]);
}
