import type { TtyReply } from "../../input/reply.ts";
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

interface Errand {
  /** The pane that is waiting. */
  asker: object;
  send(to: AttachedClient, token: number): void;
  /** Called exactly once, with nothing if there was no answer. */
  done(answer?: string): void;
}

export interface QueryServices {
  readonly session: Session;
  readonly loop: Loop;
  attachmentOf(client: Client): AttachedClient | undefined;
}

/** Errands that go to the user's terminal one at a time, in order. */
class ErrandQueue {
  private waiting: Errand[] = [];
  private current: { errand: Errand | undefined; to: AttachedClient; token: number } | undefined;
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
  add(errand: Errand): boolean {
    if (!this.terminal()) return false;
    this.waiting.push(errand);
    if (!this.current) this.next();
    return true;
  }

  /** An answer from another terminal, or to an errand that has been given up, is dropped. */
  answered(by: AttachedClient, token: number | undefined, answer?: string): void {
    if (this.current?.to === by && (token ?? this.current.token) === this.current.token) this.finish(answer);
  }

  forget(asker: object): void {
    this.waiting = this.waiting.filter((errand) => errand.asker !== asker);
    if (this.current?.errand?.asker === asker) this.current.errand = undefined;
  }

  private terminal(): AttachedClient | undefined {
    const attachment = this.runtime.attachmentOf(leadingClient(this.runtime.session));
    return attachment && this.mayAsk(attachment.client) && attachment.queued < MAX_BACKLOG_BYTES
      ? attachment
      : undefined;
  }

  /** The errand stays current while its pane goes on, so that what that pane asks next waits behind the others. */
  private finish(answer?: string): void {
    this.timeout.cancel();
    this.current?.errand?.done(answer);
    this.current = undefined;
    this.next();
  }

  private next(): void {
    while (!this.current && this.waiting.length > 0) {
      const [errand, to] = [this.waiting.shift()!, this.terminal()];
      if (!to) {
        errand.done();
        continue;
      }
      this.current = { errand, to, token: ++this.lastToken };
      this.timeout.setIn(this.timeoutMs);
      errand.send(to, this.lastToken);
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
  private readonly queries: ErrandQueue;
  private readonly clipboard: ErrandQueue;
  private readonly barriers = new WeakMap<AttachedClient, { token: number; sentAt: number }[]>();

  constructor(runtime: QueryServices) {
    this.queries = new ErrandQueue(runtime, QUERY_TIMEOUT_MS);
    this.clipboard = new ErrandQueue(runtime, CLIPBOARD_TIMEOUT_MS, ({ isWeb }) => !isWeb);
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

  readClipboard(asker: object, target: string, done: (base64?: string) => void): boolean {
    return this.clipboard.add({ asker, send: (to) => to.writeText(`\x1b]52;${target};?\x1b\\`), done });
  }

  heard(from: AttachedClient, reply: TtyReply): void {
    if (reply.kind === "color") {
      const { which, red, green, blue } = reply;
      this.colors.set(
        which === "foreground" ? FOREGROUND_SLOT : which === "background" ? BACKGROUND_SLOT : which,
        rgbColor(red, green, blue),
      );
    } else if (reply.kind === "device-attributes") {
      this.queries.answered(from, this.barriers.get(from)?.shift()?.token ?? 0);
    } else if (reply.kind === "clipboard") {
      this.clipboard.answered(from, undefined, reply.base64);
    }
  }

  /** Call once the attachment is no longer among the server's. */
  left(attachment: AttachedClient): void {
    for (const line of [this.queries, this.clipboard]) line.answered(attachment, undefined);
  }

  forget(asker: object): void {
    for (const line of [this.queries, this.clipboard]) line.forget(asker);
  }
}
