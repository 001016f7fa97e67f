// Joins each part of the adapter to the place where a girih session asks for it.

import type { SessionAdapter } from "../session/adapter.ts";
import type { Session } from "../session/state.ts";
import type { TmuxServer } from "./model.ts";
import { programStart } from "./tree/spawn.ts";

export function sessionAdapter(server: TmuxServer, home: Session): SessionAdapter {
  return {
    programStart: (pane) => programStart(server, home, pane),
  };
}
