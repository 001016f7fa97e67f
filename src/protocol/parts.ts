/** An item or a result that is too large to make in one turn of the server's loop is sent in parts. */

import type { Json } from "./action-call.ts";
import type { Part, ServerMessage } from "./messages.ts";

type Fields = Record<string, Json | undefined>;

/** Concatenates strings and lists, and merges objects field by field. For any other value, the later one wins. */
function join(earlier: Json | undefined, later: Json | undefined): Json | undefined {
  if (typeof earlier === "string" && typeof later === "string") return earlier + later;
  if (typeof earlier !== "object" || typeof later !== "object" || !earlier || !later) return later;
  if (Array.isArray(earlier)) for (const each of later as Json[]) earlier.push(each);
  else for (const [key, each] of Object.entries(later)) (earlier as Fields)[key] = join((earlier as Fields)[key], each);
  return earlier;
}

/**
 * Puts the parts together again, so that a caller gets the whole or nothing. Use one for each connection, so that parts
 * from a server that has been replaced are discarded.
 */
export function joiningParts(receive: (message: Exclude<ServerMessage, Part>) => void): (message: object) => void {
  const held = new Map<number, Json | undefined>();
  return (given) => {
    const message = given as ServerMessage;
    if (message.type === "part") {
      held.set(message.id, join(held.get(message.id), message.part));
      return;
    }
    if (held.size > 0 && (message.type === "item" || message.type === "reply")) {
      if (message.type === "item") message.item = join(held.get(message.id), message.item)!;
      else message.result = join(held.get(message.id), message.result);
      held.delete(message.id);
    }
    receive(message);
  };
}
