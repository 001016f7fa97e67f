import type { ColorReply, TtyReply } from "../../input/reply.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import { leadingClient } from "../../session/lookup.ts";
import type { Client, Session } from "../../session/state.ts";
import { type Color, rgbColor } from "../../vt/color.ts";
import { BACKGROUND_SLOT, FOREGROUND_SLOT } from "../../vt/palette.ts";
import type { AttachedClient } from "./attached-client.ts";

const QUERY_TIMEOUT_MS = 500;
/** The terminal may ask the user first. */
const CLIPBOARD_TIMEOUT_MS = 30_000;
/** A barrier that has not come back by now is taken to be lost, or every later answer would be matched one off. */
const BARRIER_LIFE_MS = 3000;
/** A terminal with this much to draw first would not answer in time. */
const MAX_BACKLOG_BYTES = 1024 * 1024;
/** Every terminal answers DA1, and in order, so its answer marks the end of the answers to what came before. */
const BARRIER = "\x1b[c";

interface Query {
  /** The pane that is waiting. */
  asker: object;
  /** Whose terminal is asked, if not that of the client that typed last. */
  client?: Client | undefined;
  send(to: AttachedClient, token: number): void;
  /** Called exactly once, with nothing if there was no answer. */
  done(answer?: string): void;
}

export interface QueryServices {
  readonly session: Session;
  readonly loop: Loop;
  attachmentOf(client: Client): AttachedClient | undefined;
}

/** Queries that go to the user's terminal one at a time, in order. */
class QueryQueue {
  private waiting: Query[] = [];
  private current: { query: Query | undefined; to: AttachedClient; token: number } | undefined;
  private lastToken = 0;
  private readonly timeout: Timer;

  constructor(
    private readonly runtime: QueryServices,
    private readonly timeoutMs: number,
    private readonly mayAsk: (client: Client) => boolean = () => true,
  ) {
    this.timeout = runtime.loop.timer(() => this.finish());
  }

  /** Returns false, and does nothing, if there is no terminal to ask. */
  add(query: Query): boolean {
    if (!this.terminal(query)) return false;
    this.waiting.push(query);
    if (!this.current) this.next();
    return true;
  }

  /** An answer from another terminal, or to a query that has been given up, is dropped. */
  answered(by: AttachedClient, token: number | undefined, answer?: string): void {
    if (this.current?.to === by && (token ?? this.current.token) === this.current.token) this.finish(answer);
  }

  forget(asker: object): void {
    this.waiting = this.waiting.filter((query) => query.asker !== asker);
    if (this.current?.query?.asker === asker) this.current.query = undefined;
  }

  private terminal({ client }: Query): AttachedClient | undefined {
    const attachment = this.runtime.attachmentOf(client ?? leadingClient(this.runtime.session));
    return attachment && this.mayAsk(attachment.client) && attachment.queued < MAX_BACKLOG_BYTES
      ? attachment
      : undefined;
  }

  /** The query stays current while `done` runs, so that the same pane's next query goes to the back of the queue. */
  private finish(answer?: string): void {
    this.timeout.cancel();
    this.current?.query?.done(answer);
    this.current = undefined;
    this.next();
  }

  private next(): void {
    while (!this.current && this.waiting.length > 0) {
      const query = this.waiting.shift()!;
      const to = this.terminal(query);
      if (!to) {
        query.done();
        continue;
      }
      this.current = { query, to, token: ++this.lastToken };
      this.timeout.setIn(this.timeoutMs);
      query.send(to, this.lastToken);
    }
  }
}

/**
 * Forwards panes' questions to the terminal of the client that typed last. Whatever a terminal says, asked or not and
 * in time or not, goes into a cache; a pane is answered from that, so it always gets one well-formed answer.
 */
export class TtyQueries {
  /** By slot. */
  readonly colors = new Map<number, Color>();
  private readonly queries: QueryQueue;
  private readonly clipboard: QueryQueue;
  private readonly barriers = new WeakMap<AttachedClient, { token: number; sentAt: number }[]>();

  constructor(runtime: QueryServices) {
    this.queries = new QueryQueue(runtime, QUERY_TIMEOUT_MS);
    this.clipboard = new QueryQueue(runtime, CLIPBOARD_TIMEOUT_MS, ({ isWeb }) => !isWeb);
  }

  /** Sends queries that nothing waits for. */
  probe(to: AttachedClient, text: string, token = 0): void {
    const sentAt = performance.now();
    const alive = this.barriers.get(to)?.filter((barrier) => sentAt - barrier.sentAt < BARRIER_LIFE_MS) ?? [];
    this.barriers.set(to, [...alive, { token, sentAt }]);
    to.writeText(text + BARRIER);
  }

  /** These two return false if there is nobody to ask, and then `done` is not called. */
  consult(asker: object, text: string, done: () => void): boolean {
    return this.queries.add({ asker, send: (to, token) => this.probe(to, text, token), done });
  }

  readClipboard(asker: object, target: string, done: (base64?: string) => void, client?: Client): boolean {
    return this.clipboard.add({ asker, client, send: (to) => to.writeText(`\x1b]52;${target};?\x1b\\`), done });
  }

  noteColor({ which, red, green, blue }: ColorReply): void {
    const slot = which === "foreground" ? FOREGROUND_SLOT : which === "background" ? BACKGROUND_SLOT : which;
    this.colors.set(slot, rgbColor(red, green, blue));
  }

  heard(from: AttachedClient, reply: TtyReply): void {
    if (reply.kind === "color") {
      this.noteColor(reply);
    } else if (reply.kind === "device-attributes") {
      this.queries.answered(from, this.barriers.get(from)?.shift()?.token ?? 0);
    } else if (reply.kind === "clipboard") {
      this.clipboard.answered(from, undefined, reply.base64);
    }
  }

  /** Call once the attachment is no longer among the session's. */
  left(attachment: AttachedClient): void {
    for (const queue of [this.queries, this.clipboard]) queue.answered(attachment, undefined);
  }

  forget(asker: object): void {
    for (const queue of [this.queries, this.clipboard]) queue.forget(asker);
  }
}
