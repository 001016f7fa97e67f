import { invalid } from "../../base/errors.ts";
import { EVENT_TYPES, type PaneDelivery } from "../../protocol/events.ts";
import { readCursor } from "../../session/events/cursor.ts";
import { eventCursor, streamEvents } from "../../session/events/event-stream.ts";
import { Subscription, type SubscriptionOptions, subscriptionCursor } from "../../session/events/subscription.ts";
import { requirePane } from "../../session/lookup.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction, type Exchange } from "../core/define.ts";
import { checkGuards, GUARDS, paneWithPurpose } from "../core/targets.ts";

function requireExchange({ exchange }: Context): Exchange {
  if (exchange) return exchange;
  throw invalid("Only a script can read a stream.");
}

export const events = defineAction({
  name: "events",
  summary: "Print what happens in a session, as lines of JSON.",
  internal: true,
  readOnly: true,
  takesClosedPane: true,
  args: {
    type: arg.choices(EVENT_TYPES)({ help: "Only these events, besides snapshots and gaps" }),
    paneId: arg.paneId({ short: "p", help: "Only the events of this pane, until it closes" }),
    since: arg.integer({ help: "Start with the events after this mark" }),
    allSessions: arg.flag({ help: "Follow every session, and those that start later" }),
  },
  run: (context, { type, paneId, since }) =>
    streamEvents(context.session, { types: type, paneId, since }, requireExchange(context)),
  resume({ session, exchange }, { type }, cursor) {
    const resumed = readCursor(eventCursor, cursor);
    return streamEvents(session, { types: type, paneId: resumed.paneId }, exchange, resumed);
  },
});

function subscriptionOptions(scrollback: number | undefined, ansi = false): SubscriptionOptions {
  return { scrollback: scrollback === 0 ? Number.POSITIVE_INFINITY : scrollback, ansi };
}

export const subscribe = defineAction({
  name: "subscribe",
  summary: "Print the text of panes, and again whenever it changes.",
  internal: true,
  readOnly: true,
  args: {
    paneId: arg.paneIds({
      short: "p",
      required: true,
      greedy: true,
      unless: "panePurpose",
      help: "The panes to follow",
    }),
    panePurpose: arg.text({ excludes: ["paneId"], help: "Choose the pane by its purpose, in place of its id" }),
    scrollback: arg.integer({ short: "s", bare: "0", help: "Start with the history, or with its last N rows" }),
    format: arg.choice(["raw", "json"])({ short: "f", help: "Print the bare lines (the default), or lines of JSON" }),
    ansi: arg.flag({ help: "Keep colours and attributes" }),
    ...GUARDS,
  },
  run(context, { paneId, panePurpose, scrollback, ansi, ...guards }) {
    const { session, client } = context;
    const panes =
      panePurpose === undefined
        ? paneId.map((id) => requirePane(session, id))
        : [paneWithPurpose(session, panePurpose)];
    for (const { id } of panes) checkGuards(session, client, { ...guards, paneId: id });
    return new Subscription(session, subscriptionOptions(scrollback, ansi), requireExchange(context)).run(panes);
  },
  resume: ({ session, exchange }, { scrollback, ansi }, cursor) =>
    new Subscription(session, subscriptionOptions(scrollback, ansi), exchange).resume(
      readCursor(subscriptionCursor, cursor),
    ),
  // A long history comes in parts, ahead of the rest of its delivery. As JSON they make one line with it.
  printPart({ scrollback }: { scrollback: string[] }, { format }, followsPart) {
    if (format !== "json") return `${scrollback.join("\n")}\n`;
    return (followsPart ? "," : '{"event":"pane_update","scrollback":[') + JSON.stringify(scrollback).slice(1, -1);
  },
  printItem(delivery: PaneDelivery, { format }, followsPart) {
    if (format === "json" && followsPart)
      return `],${JSON.stringify({ ...delivery, event: undefined, scrollback: undefined }).slice(1)}`;
    if (format === "json") return JSON.stringify(delivery);
    return delivery.event === "pane_update"
      ? [...(delivery.scrollback ?? []), ...delivery.viewport].join("\n")
      : undefined;
  },
});
