// Joins each part of the adapter to the place where a girih session asks for it.

import type { SessionAdapter } from "../session/adapter.ts";
import type { Session } from "../session/state.ts";
import type { TmuxServer } from "./model.ts";

export function sessionAdapter(_server: TmuxServer, _home: Session): SessionAdapter {
  return {};
}
