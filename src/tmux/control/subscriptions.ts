// The formats that a control client follows with `refresh-client -B`.

import { failed } from "../../base/errors.ts";
import type { Timer } from "../../os/loop/loop.ts";
import { expandToDraw } from "../formats/expand.ts";
import { targetOf } from "../lookup.ts";
import type { Target, TmuxClient, TmuxServer, TmuxSession } from "../model.ts";
import { sync } from "../tree/sync.ts";

const CHECK_MS = 1000;
const SLICE_MS = 2;
const MAX_SUBSCRIPTIONS = 1000;

interface Subscription {
  /** `%N`, `%*`, `@N` or `@*`. Anything else is the session. */
  what: string;
  format: string;
  /** The values that were last sent, by place. */
  values: Map<string, string>;
}

/** Each with the words that name it in a notification. */
function placesOf(session: TmuxSession, what: string): [string, Target][] {
  const [, sign, id] = /^([%@])(\*|\d+)$/.exec(what) ?? [];
  if (!sign) return [["- - -", targetOf(session.current)]];
  const isWanted = (item: { id: number }): boolean => id === "*" || Number(id) === item.id;
  return session.links.flatMap((link): [string, Target][] => {
    const { window, index } = link;
    if (sign === "@") return isWanted(window) ? [[`@${window.id} ${index} -`, targetOf(link)]] : [];
    return window.panes.filter(isWanted).map((pane) => [`@${window.id} ${index} %${pane.id}`, targetOf(link, pane)]);
  });
}

export class Subscriptions {
  private readonly byName = new Map<string, Subscription>();
  private readonly timer: Timer;
  /** The names that this round has yet to check, last first. */
  private unchecked: string[] = [];
  private nextRound = 0;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
    private readonly notify: (line: string) => void,
  ) {
    this.timer = server.host.loop.timer(() => this.check());
  }

  /** Takes `name:what:format`, or a name alone to end that subscription. */
  change(text: string): void {
    const [, name, what, format] = /^([^:]*):([^:]*):(.*)$/s.exec(text) ?? [];
    this.byName.delete(name ?? text);
    if (name === undefined) return;
    if (this.byName.size >= MAX_SUBSCRIPTIONS) throw failed(`too many subscriptions: at most ${MAX_SUBSCRIPTIONS}`);
    this.byName.set(name, { what: what!, format: format!, values: new Map() });
    if (!this.timer.isSet) this.timer.setIn(CHECK_MS);
  }

  /** The flags of `refresh-client` that make them again. */
  asFlags(): string[] {
    return [...this.byName].flatMap(([name, { what, format }]) => ["-B", `${name}:${what}:${format}`]);
  }

  close(): void {
    this.byName.clear();
    this.timer.cancel();
  }

  /** Goes on with a round of checks for one slice, since each subscription may cover hundreds of panes. */
  private check(): void {
    sync(this.server);
    if (this.unchecked.length === 0) {
      this.unchecked = [...this.byName.keys()].sort().reverse();
      this.nextRound = performance.now() + CHECK_MS;
    }
    const deadline = performance.now() + SLICE_MS;
    while (this.unchecked.length > 0 && performance.now() < deadline) this.report(this.unchecked.pop()!);
    if (this.unchecked.length > 0) this.timer.setIn(0);
    else if (this.byName.size > 0) this.timer.setAt(this.nextRound);
  }

  private report(name: string): void {
    const { server, client } = this;
    const { session } = client;
    const subscription = this.byName.get(name);
    if (!subscription || !session) return;
    const before = subscription.values;
    subscription.values = new Map();
    for (const [place, target] of placesOf(session, subscription.what)) {
      // A format that goes over a limit has the error as its value.
      const value = expandToDraw(server, subscription.format, { ...target, client }, false);
      subscription.values.set(place, value);
      if (value !== before.get(place)) this.notify(`%subscription-changed ${name} $${session.id} ${place} : ${value}`);
    }
  }
}
