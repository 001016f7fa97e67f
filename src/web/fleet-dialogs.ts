// Follows the dialogs of blocked panes, as plain text for the first page.

import { afterTimeout } from "../base/timeout.ts";
import { createClient } from "../directory/sources.ts";
import type { PaneAddress } from "../plugins/api/fleet.ts";
import type { Json } from "../protocol/action-call.ts";
import type { Dialog } from "../protocol/dialog.ts";
import { dialogText } from "../session/agents/dialog.ts";
import { socketPaths } from "../storage/paths.ts";

/** Each takes a connection. Further panes show their message alone. */
const MAX_FOLLOWED = 64;

type Followed = PaneAddress & { text?: string; following: AbortController };

export class FleetDialogs {
  private readonly byUid = new Map<string, Followed>();

  constructor(private readonly changed: () => void) {}

  textOf(uid: string): string | undefined {
    return this.byUid.get(uid)?.text;
  }

  /** Stops following all others. */
  follow(panes: readonly PaneAddress[]): void {
    const sessions = new Map(panes.map(({ uid, session }) => [uid, session]));
    for (const [uid, { session, following }] of this.byUid) {
      if (sessions.get(uid) === session) continue;
      following.abort();
      this.byUid.delete(uid);
    }
    for (const pane of panes) if (!this.byUid.has(pane.uid) && this.byUid.size < MAX_FOLLOWED) this.start(pane);
  }

  private start({ session, uid }: PaneAddress): void {
    const followed: Followed = { session, uid, following: new AbortController() };
    const { signal } = followed.following;
    const show = (dialog: Dialog | null): void => {
      if (signal.aborted) return;
      followed.text = dialog ? dialogText(dialog) : undefined;
      this.changed();
    };
    const onItem = (item: Json): void => show((item as { dialog: Dialog | null }).dialog);
    const services = { after: afterTimeout, foldersAnswer: async (): Promise<void> => {} };
    this.byUid.set(uid, followed);
    createClient(session, () => socketPaths(session), services, signal)
      .request({ name: "follow-dialog", args: { uid } }, undefined, { onItem, signal })
      .catch(() => show(null));
  }
}
