// Takes a server's alerts to all who are to be told. They are pushed to the other servers as they happen, so no server
// has to follow another's sessions, and `notify_command` is run by the pane's own server alone.

import { UserError } from "../../base/errors.ts";
import { tellServers } from "../../directory/telling.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { afterOn } from "../../os/loop/after.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { Alert, AlertNews } from "../../protocol/alerts.ts";
import { mostUrgentFirst } from "../../protocol/needs.ts";
import { paneUidIn } from "../../protocol/pane-variables.ts";
import { isLookedAt, paneLookedAt } from "../../session/activity/done.ts";
import type { Session } from "../../session/state.ts";
import { ownFoldersAnswer } from "../../storage/own-folders.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import { AlertDetector, type Raised } from "./alert-detector.ts";
import type { Notifications } from "./notifications.ts";
import type { NotifyCommand } from "./notify-command.ts";

/** How long an alert stays in a toast. */
const TOAST_MS = 8000;
/** In one toast, and in one message to another server. The most urgent are kept. */
const MAX_ALERTS = 1000;

export interface AlertedSession {
  readonly session: Session;
  readonly attachments: Iterable<AttachedClient>;
  readonly notifications: Pick<Notifications, "announce">;
  readonly notifyCommand: Pick<NotifyCommand, "add">;
}

export interface AlertServices {
  readonly loop: Loop;
  readonly files: FileWorkers;
  readonly socket: { name: string } | undefined;
  /** Has every session to which a client is attached. */
  readonly active: Iterable<AlertedSession>;
  sessionWithPane(uid: string): string | undefined;
}

function expiryOf({ time }: Alert): number {
  return Date.parse(time) + TOAST_MS;
}

export class Alerts {
  private readonly detector: AlertDetector<AlertedSession>;
  private readonly expiry: Timer;
  /** What the other servers have yet to be told, and until when their clients may have a toast of ours. */
  private unsent: AlertNews | undefined;
  private shownElsewhereUntil = 0;

  constructor(private readonly server: AlertServices) {
    this.expiry = server.loop.timer(() => this.updateToasts([]));
    this.detector = new AlertDetector(server.loop, {
      raised: (batch) => this.raise(batch),
      withdrawn: (uid) => this.withdraw(uid),
    });
  }

  watch(runtime: AlertedSession): void {
    this.detector.watch(runtime);
  }

  /** From another server. One that was stopped for a while finds old news waiting, and drops it. */
  receive({ raised, withdrawn }: AlertNews): void {
    this.updateToasts(withdrawn);
    const fresh = raised.filter((alert) => expiryOf(alert) > Date.now());
    this.tellClients(() => fresh, new Map());
  }

  private raise(batch: readonly Raised<AlertedSession>[]): void {
    const bySession = Map.groupBy(batch, ({ source }) => source);
    const isPublic = ({ source }: Raised<AlertedSession>): boolean =>
      !source.session.config.options.disable_session_metadata;
    const alertsOf = (some: readonly Raised<AlertedSession>[]): Alert[] => some.map(({ alert }) => alert);
    const own = new Map([...bySession].map(([source, some]) => [source, alertsOf(some)]));
    this.tellClients((runtime) => alertsOf(batch.filter((each) => each.source === runtime || isPublic(each))), own);
    for (const [{ session, notifyCommand }, some] of bySession)
      notifyCommand.add(alertsOf(some.filter(({ pane }) => !isLookedAt(session, pane))));
    const shared = alertsOf(batch.filter(isPublic));
    if (shared.length > 0) this.tellServers({ raised: shared, withdrawn: [] });
  }

  private withdraw(uid: string): void {
    if (this.expiry.isSet) this.updateToasts([uid]);
    if (this.unsent || Date.now() < this.shownElsewhereUntil) this.tellServers({ raised: [], withdrawn: [uid] });
  }

  /** A watcher is told nothing, and a web client only what `own` has for its session. */
  private tellClients(alertsFor: (runtime: AlertedSession) => Alert[], own: Map<AlertedSession, Alert[]>): void {
    for (const runtime of this.server.active) {
      for (const attachment of runtime.attachments) {
        const { client } = attachment;
        if (client.watching || runtime.session.tabs.length === 0) continue;
        const seen = paneLookedAt(runtime.session, client)?.uid;
        const alerts = (client.isWeb ? (own.get(runtime) ?? []) : alertsFor(runtime)).filter(({ uid }) => uid !== seen);
        if (alerts.length > 0) this.tellClient(runtime, attachment, alerts);
      }
    }
    this.updateToasts([]);
  }

  private tellClient({ notifications }: AlertedSession, attachment: AttachedClient, alerts: readonly Alert[]): void {
    const { client, env } = attachment;
    const { notify_toast, notify_terminal } = client.config.options;
    if (notify_toast) {
      const uids = new Set(alerts.map(({ uid }) => uid));
      const older = client.toast?.filter(({ uid }) => !uids.has(uid)) ?? [];
      client.toast = [...alerts, ...older].sort(mostUrgentFirst).slice(0, MAX_ALERTS);
      attachment.redraw(false);
    }
    // The terminal of a client that runs in one of our panes is another client's, which is told in its own right.
    const outerPane = paneUidIn(env);
    if (notify_terminal && !(outerPane && this.server.sessionWithPane(outerPane)))
      notifications.announce(attachment, alerts);
  }

  /** Takes out what has been withdrawn or has expired, and sets the timer for the next to expire. */
  private updateToasts(withdrawn: readonly string[]): void {
    const now = Date.now();
    const gone = new Set(withdrawn);
    let next = Number.POSITIVE_INFINITY;
    for (const { attachments } of this.server.active) {
      for (const attachment of attachments) {
        const { client } = attachment;
        const kept = client.toast?.filter((alert) => expiryOf(alert) > now && !gone.has(alert.uid));
        if (kept?.length !== client.toast?.length) attachment.redraw(false);
        client.toast = kept?.length ? kept : undefined;
        next = Math.min(next, ...(kept ?? []).map(expiryOf));
      }
    }
    if (Number.isFinite(next)) this.expiry.setIn(next - now);
    else this.expiry.cancel();
  }

  /** News that comes while the folder of sockets is being checked goes in the same message. */
  private tellServers(news: AlertNews): void {
    const { unsent } = this;
    const stillRaised = unsent?.raised.filter(({ uid }) => !news.withdrawn.includes(uid)) ?? [];
    this.unsent = {
      raised: [...stillRaised, ...news.raised].slice(0, MAX_ALERTS),
      withdrawn: [...(unsent?.withdrawn ?? []), ...news.withdrawn].slice(0, MAX_ALERTS),
    };
    if (unsent) return;
    this.send().catch((error: unknown) => {
      this.unsent = undefined;
      if (!(error instanceof UserError)) this.server.loop.report(error);
    });
  }

  private async send(): Promise<void> {
    const { files, loop, socket } = this.server;
    const foldersAnswer = (): Promise<void> => ownFoldersAnswer(files);
    await foldersAnswer();
    const news = this.unsent!;
    this.unsent = undefined;
    const count = tellServers(news, socket?.name, { after: afterOn(loop), foldersAnswer });
    if (count > 0 && news.raised.length > 0) this.shownElsewhereUntil = Date.now() + TOAST_MS;
  }
}
