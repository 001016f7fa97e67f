import type { Size } from "../../layout/rect.ts";
import { clampWindow } from "../../protocol/messages.ts";
import type { TmuxClient, TmuxServer, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";

/** The size at which a window opens. `client` has asked for it, and may be about to attach. */
export function newWindowSize(server: TmuxServer, session: TmuxSession, client: TmuxClient | undefined): Size {
  if (session.links.length > 0 && client?.session === session) return session.current.window.tab.size;
  const [columns = 0, rows = 0] = option(server, "default-size", session).split("x").map(Number);
  return clampWindow({ columns, rows });
}
