// A client in control mode. It runs the lines of its input, and writes replies, notifications and the panes' output.

import { failed, messageOf } from "../../base/errors.ts";
import { encodeOs } from "../../base/os-string.ts";
import type { Timer } from "../../os/loop/loop.ts";
import type { ResumePoint } from "../../protocol/tmux.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { ClientProcess } from "../client-process.ts";
import { exitClient } from "../clients/attachment.ts";
import type { CommandList } from "../language/syntax.ts";
import type { Notification, Origin, Sink, TmuxClient, TmuxServer, TmuxSession } from "../model.ts";
import { sync } from "../tree/sync.ts";
import { Feeds, pauseAfter } from "./feeds.ts";
import { InputLines, type Line, MAX_INPUT_MIB, TOO_LONG } from "./input.ts";
import { DESCRIPTIONS } from "./notifications.ts";
import { costOf, type Entry, Outbox } from "./outbox.ts";
import { resumingWords } from "./resuming.ts";
import { Subscriptions } from "./subscriptions.ts";

/** With more than this unsent, besides the last reply, panes are paused. A client without `pause-after` has to leave. */
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;
/** With more than this unsent, the next line waits. */
const MAX_BACKLOG_FOR_COMMANDS = 4 * 1024 * 1024;
const NEWLINE = 0x0a;
const SLICE_MS = 2;
/** How long after the end of the input a command such as `wait-for` is waited for. */
const LAST_WAIT_MS = 1000;

/** A command's reply, until the command has ended. */
interface Block {
  guard: string;
  reply: Uint8Array[];
  /** What has happened meanwhile, which comes after the reply, and what that costs. */
  later: Entry[];
  laterSize: number;
  /** The panes that have started meanwhile, and may yet turn out to be in the client's session. */
  started: Set<number>;
  unplaced: Set<Entry>;
}

const controls = new WeakMap<TmuxClient, ControlClient>();
let lastCommandNumber = 0;

export function controlOf(client: TmuxClient): ControlClient | undefined {
  return controls.get(client);
}

/** Call before a program can print, since the pane may not be in the model until later. */
export function followStartedPane(server: TmuxServer, home: Session, pane: Pane): void {
  const id = server.paneIds[pane.uid];
  if (id !== undefined) for (const client of server.clients) controlOf(client)?.paneStarted(id, home, pane);
}

export function startControl(
  server: TmuxServer,
  client: TmuxClient,
  process: ClientProcess,
  isResuming: boolean,
): void {
  const control = new ControlClient(server, client, process, isResuming);
  controls.set(client, control);
  client.sink = control;
}

function lineOf(text: string): Uint8Array {
  return encodeOs(`${text}\n`);
}

/** A paste buffer, for one, may end in the middle of a line, where what follows would not be recognised. */
function asWholeLines(pieces: readonly Uint8Array[]): Uint8Array[] {
  const last = pieces.findLast((piece) => piece.length > 0)?.at(-1) ?? NEWLINE;
  return last === NEWLINE ? [...pieces] : [...pieces, Uint8Array.of(NEWLINE)];
}

class ControlClient implements Sink {
  readonly feeds: Feeds;
  readonly subscriptions: Subscriptions;
  private readonly outbox: Outbox;
  private readonly input = new InputLines();
  private readonly unsubscribe: () => void;
  /** Sends the notifications once the commands that are ready have run. */
  private readonly flush: Timer;
  private readonly lastWait: Timer;
  private notifications: Notification[] = [];
  private block: Block | undefined;
  /** The size of the last reply, until the outbox has emptied. */
  private replySize = 0;
  private wake: (() => void) | undefined;
  private resumePoint: ResumePoint | undefined;
  /** The session that it was last in. */
  private session: TmuxSession | undefined;
  /** The next line waits for room in the outbox. */
  private isFull = false;
  private isClosed = false;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
    private readonly process: ClientProcess,
    /** The commands that run now are not the program's, which expects no reply to them. */
    private isResuming: boolean,
  ) {
    const { loop } = server.host;
    const notify = (line: string): void => this.notify(line);
    this.outbox = new Outbox(process, () => pauseAfter(client) !== undefined);
    this.subscriptions = new Subscriptions(server, client, notify);
    this.feeds = new Feeds(server, client, this.outbox, {
      notify,
      output: (pane, bytes) => this.output(pane, bytes),
      isUnwanted: (pane) =>
        server.clients.values().every((each) => !each.session || controlOf(each)?.feeds.stateOf(pane) === "off"),
    });
    this.flush = loop.timer(() => {
      sync(server);
      if (this.isClosed || this.block) return;
      this.feeds.update();
      this.sendNotifications();
      if (this.resumePoint) this.markResumePoint(this.resumePoint.inputBytes);
    });
    this.lastWait = loop.timer(() => (this.block ? this.lastWait.setIn(LAST_WAIT_MS) : this.leave()));
    this.unsubscribe = server.events.subscribe((notification) => this.heard(notification));
    process.onDrained = () => this.send();
    process.onLeaving = () => this.close();
    this.feeds.update();
  }

  begin(origin: Origin): void {
    if (this.isClosed || this.isResuming) return;
    this.endBlock(false);
    const guard = `${Math.floor(Date.now() / 1000)} ${++lastCommandNumber} ${origin.isControlLine ? 1 : 0}`;
    const reply = [lineOf(`%begin ${guard}`)];
    this.block = { guard, reply, later: [], laterSize: 0, started: new Set(), unplaced: new Set() };
  }

  print(output: string | Uint8Array): void {
    const bytes = typeof output === "string" ? lineOf(output) : output;
    if (this.block) this.block.reply.push(bytes);
    else if (!this.isResuming) this.add({ bytes: Buffer.concat(asWholeLines([bytes])) });
  }

  error(message: string): void {
    this.print(message);
  }

  end(_origin: Origin, hasFailed: boolean): void {
    this.endBlock(hasFailed);
  }

  paneStarted(id: number, home: Session, pane: Pane): void {
    if (this.isClosed) return;
    this.block?.started.add(id);
    this.feeds.follow(id, home.paneRuntime.outputOf(pane));
  }

  /** It is sent away before the sessions close. */
  serverEnding(): void {
    this.sendNotifications();
    for (let left = this.server.sessions.size; left > 0; left--) this.notify("%sessions-changed");
  }

  /** A directory's name may have a newline, which must not start a line of the protocol. */
  notify(line: string): void {
    this.add({ bytes: lineOf(line.replaceAll("\n", "\\012")) });
  }

  private heard(notification: Notification): void {
    if (!DESCRIPTIONS[notification.name]) return;
    this.notifications.push(notification);
    if (!this.flush.isSet) this.flush.setIn(0);
    const isFirst = !this.session;
    this.session = this.client.session ?? this.session;
    if (isFirst && this.session) this.runLines().catch((error: unknown) => this.server.host.logError(error));
  }

  private sendNotifications(): void {
    for (const notification of this.notifications.splice(0)) {
      const line = DESCRIPTIONS[notification.name]!(notification, this.client, this.server);
      if (line) this.notify(line);
    }
  }

  private shows(pane: number): boolean {
    return this.server.panes.get(pane)?.window.links.some(({ session }) => session === this.client.session) ?? false;
  }

  private output(pane: number, bytes: Uint8Array): void {
    const { block } = this;
    const isShown = this.shows(pane);
    if (!isShown && !block?.started.has(pane)) return;
    const entry = { bytes: Buffer.from(bytes), output: { pane, at: performance.now() } };
    if (!isShown) block?.unplaced.add(entry);
    // A client has to hear of a pane before it gets that pane's output.
    if (!block) this.sendNotifications();
    this.add(entry);
  }

  private add(entry: Entry): void {
    const { block, outbox } = this;
    if (this.isClosed) return;
    if (block) {
      block.later.push(entry);
      block.laterSize += costOf(entry);
    } else {
      outbox.add(entry);
      this.send();
    }
    const isOver = (): boolean => outbox.size + (block?.laterSize ?? 0) > MAX_BACKLOG_BYTES + this.replySize;
    if (entry.output && isOver() && pauseAfter(this.client) !== undefined) this.feeds.pauseBacklogs();
    if (!isOver() || this.isClosed) return;
    outbox.drop();
    this.block = undefined;
    this.leave("too far behind");
  }

  private endBlock(hasFailed: boolean): void {
    const { block, outbox } = this;
    if (!block) return;
    this.block = undefined;
    const bytes = Buffer.concat([
      ...asWholeLines(block.reply),
      lineOf(`${hasFailed ? "%error" : "%end"} ${block.guard}`),
    ]);
    this.replySize = Math.max(this.replySize, bytes.length);
    outbox.add({ bytes });
    if (block.later.length > 0) this.sendNotifications();
    for (const entry of block.later) {
      const pane = entry.output?.pane;
      const isStray = pane !== undefined && block.unplaced.has(entry) && !this.shows(pane);
      if (!isStray && (pane === undefined || this.feeds.stateOf(pane) !== "paused")) outbox.add(entry);
    }
    if (this.notifications.length > 0) this.flush.setIn(0);
    this.send();
  }

  private send(): void {
    this.outbox.send();
    if (this.outbox.size === 0) this.replySize = 0;
    this.feeds.sent();
    if (this.isFull) this.wake?.();
  }

  private async runLines(): Promise<void> {
    const { server, client, input } = this;
    const ended = (): void => {
      input.hasEnded = true;
      if (!this.isClosed) this.lastWait.setIn(LAST_WAIT_MS);
      this.wake?.();
    };
    // The commands of the command line come first.
    await server.commands.run([], { client });
    this.isResuming = false;
    if (this.isClosed) return;
    const reading = this.process.readFile("-", (bytes) => {
      const room = input.add(bytes);
      if (input.hasEnded) throw failed("The input has ended.");
      this.wake?.();
      return room;
    });
    reading.then(ended, ended);
    for (let since = performance.now(); !this.isClosed; ) {
      const isFull = this.outbox.size > MAX_BACKLOG_FOR_COMMANDS;
      this.isFull = isFull;
      const line = isFull ? undefined : input.take();
      if (line === undefined && !isFull && input.hasEnded) this.leave();
      else if (line === undefined) await this.nextChange(!isFull);
      else await this.runLine(line);
      if (performance.now() - since < SLICE_MS) continue;
      if (line !== undefined) await new Promise<void>((resolve) => server.host.loop.timer(resolve).setIn(0));
      since = performance.now();
    }
  }

  /** Tells the client's process how to come back if the server is replaced. */
  private markResumePoint(inputBytes: number): void {
    if (!this.client.session) return;
    const words = resumingWords(this.client, [...this.feeds.asFlags(), ...this.subscriptions.asFlags()]);
    const before = this.resumePoint;
    const point = { inputBytes, words };
    if (Bun.deepEquals(before, point)) return;
    this.resumePoint = point;
    this.add({ bytes: new Uint8Array(), sent: () => this.process.markResumePoint(point) });
  }

  private nextChange(isAnswered: boolean): Promise<void> {
    this.lastWait.cancel();
    const { promise, resolve } = Promise.withResolvers<void>();
    this.wake = resolve;
    if (isAnswered) this.markResumePoint(this.input.length);
    return promise;
  }

  private async runLine(line: Line): Promise<void> {
    const { server, client } = this;
    const origin: Origin = { client, isControlLine: true };
    if (this.input.hasEnded) this.lastWait.setIn(LAST_WAIT_MS);
    let commands: CommandList;
    try {
      if (line === TOO_LONG) throw failed(`command too long: at most ${MAX_INPUT_MIB} MiB`);
      commands = server.commands.parse(line, origin);
    } catch (error) {
      this.begin(origin);
      this.error(`parse error: ${messageOf(error)}`);
      this.endBlock(true);
      return;
    }
    await server.commands.run(commands, origin);
  }

  private leave(reason?: string): void {
    // Most are described for its session, which it is about to lose.
    if (!reason) this.sendNotifications();
    // Most notifications cannot be described once the client has left its session.
    if (!this.isClosed && !reason) this.sendNotifications();
    if (!this.isClosed) exitClient(this.server, this.client, reason ? { reason, status: 1 } : {});
  }

  private close(): void {
    if (this.isClosed) return;
    this.endBlock(false);
    this.sendNotifications();
    // It is sent away before it would hear of its session's end.
    if (this.session && !this.server.sessions.has(this.session.id)) this.notify("%sessions-changed");
    this.isClosed = true;
    this.outbox.send(Number.POSITIVE_INFINITY);
    this.unsubscribe();
    this.feeds.close();
    this.subscriptions.close();
    this.flush.cancel();
    this.lastWait.cancel();
    this.wake?.();
  }
}
