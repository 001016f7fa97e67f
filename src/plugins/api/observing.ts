import type { Happening } from "../../session/host.ts";
import type { Session } from "../../session/state.ts";

/** Calls back with all that happens in a session, until the signal is aborted. */
export function observeUntil(session: Session, signal: AbortSignal, observer: (happening: Happening) => void): void {
  if (!signal.aborted) signal.addEventListener("abort", session.host.observe(observer), { once: true });
}
