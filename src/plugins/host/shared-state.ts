import type { Client } from "../../session/state.ts";
import type { EventDeclaration, PluginContext } from "../api/define.ts";

const known = new WeakMap<Client, { edition: number; states: Map<EventDeclaration, unknown> }>();

/** Works a state out once for all of a client's plugins. A bar in each of twenty tabs would otherwise cost twenty times. */
export function sharedState(context: PluginContext, event: EventDeclaration): unknown {
  const { client, services } = context;
  const edition = services.edition();
  if (known.get(client)?.edition !== edition) known.set(client, { edition, states: new Map() });
  return known.get(client)!.states.getOrInsertComputed(event, () => event.state?.(context));
}
