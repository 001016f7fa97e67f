// Raises the browser's notification when a pane becomes blocked or done, and takes it back when that is over.

import { ALERT_KINDS } from "../../protocol/alerts.ts";
import { type Need, needOf } from "../../protocol/needs.ts";
import type { PaneEntry } from "../../ui/sidebar/entries.ts";
import { paneAddress, urlOf } from "./address.ts";
import { type FleetLink, paneEntriesOf } from "./fleet-link.ts";
import { Listeners } from "./listeners.ts";
import { recall, remember } from "./storage.ts";

const STORAGE_KEY = "girih-notifications";
/** The same news within this long of its end is a screen that was being redrawn. */
const FLICKER_MS = 1000;
/** An event that has ended is remembered, since its session may only have dropped out of the list for a moment. */
const MAX_REMEMBERED = 4096;

export type NotifierState = "on" | "off" | "denied" | "unavailable";

type News = { need: Need; message: string | null; since: number; tag: string; endedAt?: number };

async function startWorker(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register(urlOf("assets/notifications.js"));
  // `ready` would never settle, as the page is outside the worker's scope.
  const worker = registration.installing ?? registration.waiting;
  while (!registration.active && worker && worker.state !== "redundant")
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  return registration;
}

export class Notifier {
  readonly changes = new Listeners<void>();
  /** The uids of the panes whose notifications are tapped. */
  readonly taps = new Listeners<string>();
  /** Why the last notification could not be shown. */
  problem = "";
  private isWanted = recall(STORAGE_KEY) === "on";
  private worker: ServiceWorkerRegistration | undefined;
  private work = Promise.resolve();
  /** By uid, the last news of each pane. */
  private readonly told = new Map<string, News>();

  constructor(private readonly link: FleetLink) {
    link.changes.add(() => this.review());
    if (this.state === "unavailable") return;
    navigator.serviceWorker.onmessage = ({ data }) => this.taps.tell(data.uid);
  }

  get state(): NotifierState {
    if (!("serviceWorker" in navigator && "Notification" in window)) return "unavailable";
    if (Notification.permission === "denied") return "denied";
    return this.isWanted && Notification.permission === "granted" ? "on" : "off";
  }

  /** Call it from a button, which is the only place where permission is asked for. */
  async toggle(): Promise<void> {
    this.isWanted = this.state === "off" && (await Notification.requestPermission()) === "granted";
    remember(STORAGE_KEY, this.isWanted ? "on" : "off");
    this.problem = "";
    if (this.isWanted) this.withWorker(async () => {});
    else this.withdraw(() => true);
    this.changes.tell();
  }

  private review(): void {
    const { status, state, startedAt = 0, now } = this.link;
    if (status === "needs-login") this.withdraw(() => true);
    if (status !== "live" || !state) return;
    const current = new Set<string>();
    for (const entry of paneEntriesOf(state)) {
      const { uid, message, since = 0 } = entry.pane;
      const need = ALERT_KINDS.find((kind) => kind === needOf(entry.pane));
      if (entry.kind !== "need" || !need) continue;
      current.add(uid);
      const last = this.told.get(uid);
      const isFlicker = last?.message === message && now - (last.endedAt ?? 0) < FLICKER_MS;
      const isKnown = last?.need === need && (last.since === since || isFlicker);
      // Every open page makes the same tag for an event, so the browser shows it once.
      const tag = isKnown ? last.tag : `${uid} ${need} ${since}`;
      this.told.delete(uid);
      this.told.set(uid, { need, message, since, tag });
      if (isKnown) continue;
      if (last) this.withdraw((shown) => shown === last.tag);
      // What was already so when the page was opened is no event.
      if (since >= startedAt && this.state === "on") this.raise(entry, need, tag);
    }
    for (const [uid, news] of this.told) {
      if (current.has(uid)) continue;
      if (news.endedAt === undefined) this.withdrawSoon(uid, news);
      news.endedAt ??= now;
      if (this.told.size > MAX_REMEMBERED) this.told.delete(uid);
    }
  }

  private raise({ session, tab, pane }: PaneEntry, need: Need, tag: string): void {
    const body = [`${session.name} › ${tab.name}`, pane.message].filter(Boolean).join(": ");
    const data = { uid: pane.uid, address: paneAddress(pane.uid) };
    const icon = urlOf("assets/icon-192.png").href;
    this.withWorker((worker) => worker.showNotification(`${pane.label} is ${need}`, { body, tag, icon, data }));
  }

  /** A state that flickers keeps its notification. */
  private withdrawSoon(uid: string, news: News): void {
    setTimeout(() => this.told.get(uid) === news && this.withdraw((tag) => tag === news.tag), FLICKER_MS);
  }

  private withdraw(isOver: (tag: string) => boolean): void {
    if (!this.worker && this.state !== "on") return;
    this.withWorker(async (worker) => {
      for (const notification of await worker.getNotifications()) if (isOver(notification.tag)) notification.close();
    });
  }

  /** Phones' browsers show notifications only through a service worker. */
  private withWorker(use: (worker: ServiceWorkerRegistration) => Promise<void>): void {
    // One use at a time: Chromium can forget a notification that is being shown while the others are listed.
    this.work = this.work
      .then(async () => {
        this.worker ??= await startWorker();
        await use(this.worker);
      })
      .catch((error: Error) => {
        this.worker = undefined;
        this.problem = `This browser cannot show notifications here. ${error.message}`;
        this.changes.tell();
      });
  }
}
