import { markChanged } from "../../session/changes.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";

/** Has a client's screen made again, with its formats expanded afresh. Output alone never does that. */
export function redraw({ viewer }: TmuxClient): void {
  if (viewer) markChanged(viewer.home);
}

export function redrawAll(server: TmuxServer): void {
  for (const client of server.clients) redraw(client);
}
