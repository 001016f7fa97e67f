import type { ArgRecord } from "../actions/core/define.ts";
import { dispatch } from "../actions/core/dispatch.ts";
import type { Eventual } from "../base/eventual.ts";
import type { Json } from "../protocol/action-call.ts";
import { leadingClient } from "../session/lookup.ts";
import type { Client, Session } from "../session/state.ts";

/** Runs one of girih's actions, as a script would. */
export function act(
  home: Session,
  name: string,
  args: ArgRecord = {},
  client: Client = leadingClient(home),
): Eventual<Json | undefined> {
  return dispatch({ session: home, client }, { name, args });
}
