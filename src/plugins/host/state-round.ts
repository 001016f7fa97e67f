import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import type { Client, Session } from "../../session/state.ts";
import type { EventDeclaration, PluginContext } from "../api/define.ts";

/** One pass over a client's plugins, in which each state is worked out once however many of them follow it. */
export class StateRound {
  private readonly states = new Map<EventDeclaration, unknown>();

  constructor(
    private readonly session: Session,
    private readonly client: Client,
    /** Before a frame, only the states that are `isOfView` are sent. */
    readonly occasion: "frame" | "change",
    private known?: Arrangement,
  ) {}

  get arrangement(): Arrangement {
    this.known ??= arrangeFor(this.session, this.client);
    return this.known;
  }

  stateOf(event: EventDeclaration, context: PluginContext): unknown {
    if (event.isOwn) return event.state?.(context, this);
    return this.states.getOrInsertComputed(event, () => event.state?.(context, this));
  }
}

/** Keymaps and themes are large and never change in place, so the members are first compared by identity. */
export function isSameState(before: unknown, after: unknown): boolean {
  if (typeof before !== "object" || typeof after !== "object" || !before || !after) return before === after;
  const [old, current] = [Object.values(before), Object.values(after)];
  return (
    old.length === current.length &&
    old.every((value, index) => value === current[index] || Bun.deepEquals(value, current[index]))
  );
}
