import type { TmuxHost } from "./host.ts";
import type { Notification, Notifications } from "./model.ts";

/** A listener that throws costs the others nothing, and leaves no change half made. */
export function createNotifications(host: TmuxHost): Notifications {
  const listeners = new Set<(notification: Notification) => void>();
  return {
    subscribe(listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    emit(notification): void {
      host.changed();
      for (const listener of listeners) {
        try {
          listener(notification);
        } catch (error) {
          host.logError(error);
        }
      }
    },
  };
}
