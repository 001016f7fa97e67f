import { printable } from "../../base/printable.ts";
import type { Options } from "../../config/options/options.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { type Alert, summarizeAlerts } from "../../protocol/alerts.ts";
import { paneWithUid } from "../../session/lookup.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import { paneNumber } from "../../session/view/describe.ts";
import type { AttachedClient } from "../clients/attached-client.ts";

/** Notifications are dropped for a terminal that has this much waiting, and past this many a second. */
const MAX_BACKLOG_BYTES = 256 * 1024;
const MOST_PER_SECOND = 200;
/** Twice what kitty allows in one sequence. */
const MAX_KITTY_BYTES = 8192;
/** For each pane. Beyond this, the oldest notification is forgotten. */
const MAX_REMEMBERED = 64;
/** A pane that has sent a notification this lately has said itself that it is blocked or done. */
const OWN_WORD_MS = 3000;
/** Starts the OSC 99 id of an alert, which goes on with its pane's uid. */
const ALERT_ID = "alert.";

/** What the parts of one OSC 99 notification have in common. */
interface Relayed {
  /** Its id has the `r` that `namespaced` adds. The first part decides that. */
  marked: boolean;
  /** Some part asked to hear of clicks. */
  reports: boolean;
  unfinished: boolean;
}

type Protocol = Exclude<Options["host_notification_protocol"], "auto">;

function protocolOf({ client, env }: AttachedClient): Protocol {
  const chosen = client.config.options.host_notification_protocol;
  if (chosen !== "auto") return chosen;
  if (env.TERM === "xterm-kitty" || env.KITTY_WINDOW_ID) return "osc99";
  return env.TERM?.startsWith("rxvt") || env.VTE_VERSION || env.KONSOLE_VERSION ? "osc777" : "osc9";
}

type Forms = Partial<Record<Protocol, string>>;

/** A notification in each protocol but OSC 99, whose id depends on who sends it. */
function plainForms(title: string, body: string): Forms {
  const text = [title, body].filter(Boolean).join(": ");
  return {
    // A leading number and semicolon would make it one of ConEmu's commands.
    osc9: `\x1b]9;${/^\d+(;|$)/.test(text) ? " " : ""}${text}\x07`,
    osc777: `\x1b]777;notify;${title.replaceAll(";", ",") || "girih"};${body}\x07`,
    bell: "\x07",
  };
}

function write(attachment: AttachedClient, forms: Forms): void {
  const form = forms[protocolOf(attachment)];
  if (form && attachment.queued < MAX_BACKLOG_BYTES) attachment.writeText(form);
}

function fieldOf(fields: readonly string[], key: string): string | undefined {
  return fields.find((field) => field.startsWith(`${key}=`))?.slice(key.length + 1);
}

function asksForReport(fields: readonly string[]): boolean {
  return fieldOf(fields, "a")?.split(",").includes("report") === true;
}

/**
 * Gives an OSC 99 notification an id that names its pane, with `r` if the program wants to hear of clicks and `q` if
 * it is a query; and asks for clicks in any case, so that one can focus the pane.
 */
export function namespaced(pane: number, metadata: string, marked?: boolean): string {
  const fields = metadata.split(":").filter(Boolean);
  const [id, actions] = [fieldOf(fields, "i"), fieldOf(fields, "a")];
  const reports = asksForReport(fields);
  const ownId = `i=p${pane}${(marked ?? reports) ? "r" : ""}${fieldOf(fields, "p") === "?" ? "q" : ""}.${id ?? ""}`;
  const changed = fields.map((field) => {
    if (field.startsWith("i=")) return ownId;
    return field.startsWith("a=") && !reports ? `${field}${actions ? "," : ""}report` : field;
  });
  return [...(id === undefined ? [ownId] : []), ...changed, ...(actions === undefined ? ["a=report"] : [])].join(":");
}

export interface NotificationServices {
  readonly session: Session;
  readonly attachments: Iterable<AttachedClient>;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Takes panes' notifications, and alerts, to every client's terminal, in the form that each understands, and replies back. */
export class Notifications {
  private second = 0;
  private sentThisSecond = 0;
  private lastId = 0;
  private readonly relayed = new WeakMap<Pane, Map<string, Relayed>>();
  /** When each pane last sent one of its own, and the session's mark then. */
  private readonly lastSent = new WeakMap<Pane, { at: number; mark: number }>();
  /** The terminals that have had an alert about a pane's present state, which `since` identifies. */
  private readonly alerted = new WeakMap<Pane, { since: number | undefined; terminals: WeakSet<AttachedClient> }>();

  constructor(private readonly runtime: NotificationServices) {}

  /** One that came as OSC 99 has gone out already, through `relay`, to the terminals that speak that. */
  send(pane: Pane, title: string, body: string, wasRelayed: boolean): void {
    const id = `i=n${++this.lastId}`;
    const part = (metadata: string, payload: string): string => this.kitty(pane, `${id}:${metadata}`, payload);
    const osc99 = title && body ? part("d=0", title) + part("p=body", body) : part("d=1", title || body);
    this.deliver({ ...plainForms(title, body), osc99: wasRelayed ? "" : osc99 }, this.alertedOf(pane));
    this.lastSent.set(pane, { at: performance.now(), mark: this.runtime.session.mark });
    this.alerted.delete(pane);
  }

  relay(pane: Pane, metadata: string, payload: string): void {
    if (metadata.length + payload.length > MAX_KITTY_BYTES) return;
    const fields = metadata.split(":");
    const isShown = !["?", "alive", "close"].includes(fieldOf(fields, "p") ?? "");
    const osc99 = this.kitty(pane, metadata, payload, this.follow(pane, fields)?.marked);
    this.deliver({ osc99 }, isShown ? this.alertedOf(pane) : undefined);
  }

  /** Sends one notification for some alerts. Of an alert and its pane's own notification, only the first goes out. */
  announce(attachment: AttachedClient, alerts: readonly Alert[]): void {
    const news = alerts.filter(({ uid }) => {
      const pane = paneWithUid(this.runtime.session, uid);
      if (!pane) return true;
      if (this.hasJustNotified(pane)) return false;
      const terminals = this.alertedOf(pane) ?? new WeakSet();
      this.alerted.set(pane, { since: pane.activity?.since, terminals: terminals.add(attachment) });
      return true;
    });
    if (news.length === 0) return;
    const summary = summarizeAlerts(news);
    const [title, body] = [printable(summary.title), printable(summary.body)];
    const start = `\x1b]99;i=${ALERT_ID}${news[0]!.uid}`;
    const osc99 = `${start}:d=0:a=focus,report;${title}\x1b\\${start}:p=body;${body}\x1b\\`;
    write(attachment, { ...plainForms(title, body), osc99 });
  }

  /** A terminal's OSC 99: a click, or the answer to a query. */
  heard({ client }: AttachedClient, metadata: string, payload: string): void {
    const fields = metadata.split(":");
    const fullId = fieldOf(fields, "i") ?? "";
    // A notification that has merely closed was not clicked.
    const isClick = !["close", "alive"].includes(fieldOf(fields, "p") ?? "");
    if (fullId.startsWith(ALERT_ID) && isClick)
      this.runtime.run(client, [{ name: "go-to-pane", args: { uid: fullId.slice(ALERT_ID.length) } }]);
    const [, number, reports, query, id] = /^p(\d+)(r?)(q?)\.(.*)$/.exec(fullId) ?? [];
    const pane = this.runtime.session.panes[`terminal_${number}`];
    if (!pane) return;
    const known = this.relayed.get(pane)?.get(id ?? "");
    if (reports || query || (known?.reports && !known.marked)) {
      const restored = fields.flatMap((field) => (field.startsWith("i=") ? (id ? `i=${id}` : []) : field));
      this.runtime.session.paneRuntime.write(pane, Buffer.from(`\x1b]99;${restored.join(":")};${payload}\x1b\\`));
    }
    if (!query && isClick) this.runtime.run(client, [{ name: "focus-pane-id", args: { paneId: pane.id } }]);
  }

  private hasJustNotified(pane: Pane): boolean {
    const last = this.lastSent.get(pane);
    const inputMark = this.runtime.session.paneRuntime.screenOf(pane)?.inputMark ?? 0;
    return last !== undefined && performance.now() - last.at < OWN_WORD_MS && last.mark >= inputMark;
  }

  private alertedOf(pane: Pane): WeakSet<AttachedClient> | undefined {
    const known = this.alerted.get(pane);
    return pane.told && known?.since === pane.activity?.since ? known?.terminals : undefined;
  }

  /** A terminal joins a notification's parts, and closes it, by its id, so all of them must go out under one. */
  private follow(pane: Pane, fields: readonly string[]): Relayed | undefined {
    const byId = this.relayed.get(pane) ?? new Map<string, Relayed>();
    const [id, part] = [fieldOf(fields, "i") ?? "", fieldOf(fields, "p")];
    const known = byId.get(id);
    if (part === "close") return known;
    if (part === "?" || part === "alive") return undefined;
    const reports = asksForReport(fields);
    const notification = known?.unfinished ? known : { marked: reports, reports, unfinished: false };
    notification.reports ||= reports;
    notification.unfinished = fieldOf(fields, "d") === "0";
    byId.delete(id);
    this.relayed.set(pane, byId.set(id, notification));
    if (byId.size > MAX_REMEMBERED) byId.delete(byId.keys().next().value!);
    return notification;
  }

  private kitty(pane: Pane, metadata: string, payload: string, marked?: boolean): string {
    return `\x1b]99;${namespaced(paneNumber(pane), metadata, marked)};${payload}\x1b\\`;
  }

  private deliver(forms: Forms, except: WeakSet<AttachedClient> | undefined): void {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.second) [this.second, this.sentThisSecond] = [second, 0];
    if (++this.sentThisSecond > MOST_PER_SECOND) return;
    for (const attachment of this.runtime.attachments) if (!except?.has(attachment)) write(attachment, forms);
  }
}
