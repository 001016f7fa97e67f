import type { SessionEvent } from "../../session/events/bus.ts";
import type { Session } from "../../session/state.ts";

/** Calls back with all that happens in a session, until the signal is aborted. */
export function observeUntil(session: Session, signal: AbortSignal, observer: (event: SessionEvent) => void): void {
  if (!signal.aborted) signal.addEventListener("abort", session.events.subscribe(observer), { once: true });
}
