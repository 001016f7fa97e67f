import type { EventBus, SessionEvent } from "../session/events/bus.ts";

type Listener = (event: SessionEvent) => void;

/** Hands each event to every listener at once. One that throws is reported, and the others still hear it. */
export function createEventBus(report: (error: unknown) => void): EventBus {
  const listeners = new Set<Listener>();
  return {
    subscribe(listener: Listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    emit(event: SessionEvent): void {
      for (const listener of listeners) {
        try {
          listener(event);
        } catch (error) {
          report(error);
        }
      }
    },
  };
}
