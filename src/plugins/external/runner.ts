import { messageOf } from "../../base/errors.ts";
import type { Size } from "../../layout/rect.ts";
import type { Timer } from "../../os/loop/loop.ts";
import { EVENTS } from "../api/registry.ts";
import type { Context } from "../host/context.ts";
import type { Seat } from "../host/seat.ts";
import type { Entry, Sandbox, SandboxHandlers } from "../sandbox/contract.ts";
import type { Pieces } from "../sandbox/pieces.ts";
import { createPools } from "../sandbox/pool.ts";
import { startSandbox } from "../sandbox/start.ts";
import type { Dialect } from "./dialect.ts";
import { sandboxEnvironment } from "./environment.ts";
import { Inbox, type Letter } from "./inbox.ts";
import { pluginCache, type Source } from "./source.ts";

/** A plugin with a long queue is still drawn this often. */
const DRAW_EVERY_MS = 16;
/** What a plugin that is being closed has for the call in hand and for `BeforeClose`. */
const FAREWELL_MS = 1000;
/** A drawing that took the server long to paint is followed by a rest of this many times as long. */
const REST_PER_PAINTING = 9;
const MAX_REST_MS = 500;
const MAX_COMPLAINTS = 100;
const HEARTBEAT_EVENT = "SessionUpdate";
const HEARTBEAT_MS = 1000;

/** The plugin's pane, as its runner sees it. */
export interface Stage {
  /** While it is, events wait. */
  readonly isAsking: boolean;
  readonly mayReadEnvironment: boolean;
  drawn(text: string): void;
}

/** Feeds a sandbox its events and messages, one call at a time, and has it draw. The server never waits for it. */
export class Runner {
  private readonly inbox = new Inbox();
  private running: { sandbox: Sandbox; dialect: Dialect } | undefined;
  private size: Size | undefined;
  private wantsDrawing = false;
  /** Its last call asked for a drawing, and it has made none since. */
  private hasAskedToDraw = false;
  private working: Promise<void> | undefined;
  /** The answers to its requests for permissions, which go before all else. */
  private readonly answers: boolean[] = [];
  /** Set while it may not draw. */
  private readonly rest: Timer;
  /** It stops while the plugin is out of sight. Coming into sight is news of the session, which starts it again. */
  private readonly heartbeat: Timer;
  private lastBeat: unknown;
  private isClosing = false;
  private hasFailed = false;
  private readonly complaints = new Set<string>();

  constructor(
    private readonly seat: Seat,
    private readonly context: Context,
    private readonly stage: Stage,
  ) {
    this.rest = seat.services.loop.timer(() => this.wake());
    this.heartbeat = seat.services.loop.timer(() => {
      const isSeen = context.isVisible && context.client !== context.session.headlessClient;
      if (isSeen) context.send(EVENTS.get(HEARTBEAT_EVENT)!, this.lastBeat);
    });
  }

  /** Gives the files that the plugin is made of, once it has started, and goes on to load it. */
  async start({ kind, file }: Source): Promise<readonly string[]> {
    const { seat, context } = this;
    const handlers: SandboxHandlers = {
      command: (message, from) => this.answer(message, from === "worker"),
      log: (text) => seat.services.log.debug(`Plugin ${seat.pane.id}: ${text}`),
      failed: (error) => this.fail(error),
    };
    const order = { location: file, kind, file, cacheFolder: `${pluginCache()}/compiled`, isFresh: seat.isFresh };
    await context.folders.makeMounts();
    if (this.isClosing) return [];
    const starting = startSandbox(
      { ...order, mounts: context.folders.mounts, env: this.environment() },
      handlers,
      seat.services.loop,
      context.perSession(createPools),
    );
    const [sandbox, speak] = await Promise.all([
      starting,
      kind === "wasm"
        ? import("../zellij/wasm-dialect.ts").then(({ wasmDialect }) => wasmDialect)
        : import("./script-dialect.ts").then(({ scriptDialect }) => scriptDialect),
    ]);
    if (this.isClosing) {
      sandbox.stop();
      return [];
    }
    const dialect = speak(sandbox.version);
    this.running = { sandbox, dialect };
    context.folders.listeners.add(() => sandbox.change({ mounts: context.folders.mounts }));
    this.wantsDrawing = true;
    this.work(() => this.call("load", dialect.configuration(seat.configuration)));
    return sandbox.sources;
  }

  post(letter: Letter): void {
    if (!this.isClosing && this.inbox.add(letter)) {
      this.wake();
      return;
    }
    if (letter.kind === "pipe") letter.done();
    if (!this.isClosing) this.complain("It is too far behind, so events and messages are being dropped.");
  }

  postState(name: string, payload: unknown): void {
    if (name === HEARTBEAT_EVENT && this.running?.dialect.expectsHeartbeat && !this.isClosing) {
      this.lastBeat = payload;
      this.heartbeat.setIn(HEARTBEAT_MS);
    }
    this.inbox.addState(name, payload);
    this.wake();
  }

  permissionsChanged(answer: boolean | undefined): void {
    if (answer !== undefined && answer !== this.answers.at(-1)) this.answers.push(answer);
    this.running?.sandbox.change({ env: this.environment() });
    this.wake();
  }

  postToWorker(worker: string, name: string, payload: string): void {
    this.running?.sandbox.postToWorker(worker, this.running.dialect.workerMessage(worker, name, payload));
  }

  resize(size: Size): void {
    if (this.size?.columns === size.columns && this.size.rows === size.rows) return;
    this.size = size;
    this.wantsDrawing = true;
    this.rest.cancel();
    this.wake();
  }

  /** Keeps a plugin that draws without end from taking more than a small share of the server's thread. */
  painted(milliseconds: number): void {
    if (milliseconds >= 1) this.rest.setIn(Math.min(milliseconds * REST_PER_PAINTING, MAX_REST_MS));
  }

  fail(error: unknown): void {
    this.hasFailed = true;
    if (!this.isClosing) this.seat.fail(error);
  }

  /** Lets the call in hand end, since it may be the one that closed the pane, and then says goodbye. */
  async close(): Promise<void> {
    this.isClosing = true;
    this.inbox.clear();
    this.rest.cancel();
    this.heartbeat.cancel();
    const impatience = this.seat.services.loop.timer(() => this.running?.sandbox.stop());
    impatience.setIn(FAREWELL_MS);
    try {
      if (this.hasFailed) return;
      await this.working;
      if (!this.hasFailed && this.context.isSubscribed(EVENTS.get("BeforeClose")!))
        await this.update("BeforeClose", undefined);
    } catch (error) {
      this.complain(messageOf(error));
    } finally {
      impatience.cancel();
      this.running?.sandbox.stop();
      this.context.close();
    }
  }

  private environment(): Readonly<Record<string, string>> {
    return sandboxEnvironment(this.seat.services.environmentOf(this.seat.pane), this.stage.mayReadEnvironment);
  }

  private get hasWork(): boolean {
    if (this.isClosing || this.stage.isAsking) return false;
    const mayDraw = this.wantsDrawing && this.size !== undefined && !this.rest.isSet;
    return this.answers.length > 0 || !this.inbox.isEmpty || mayDraw;
  }

  private wake(): void {
    if (this.running && !this.working && this.hasWork) this.work(async () => {});
  }

  private work(first: () => Promise<void>): void {
    this.working = first()
      .then(() => this.drain())
      .catch((error) => this.fail(error))
      .finally(() => {
        this.working = undefined;
        if (!this.hasFailed) this.wake();
      });
  }

  private async drain(): Promise<void> {
    let drawnAt = performance.now();
    while (this.hasWork) {
      const answer = this.answers.shift();
      if (answer !== undefined) {
        await this.update("PermissionRequestResult", answer);
        this.wantsDrawing = true;
      }
      if (this.hasWork) await this.deliver(this.inbox.take());
      if (this.rest.isSet || (!this.inbox.isEmpty && performance.now() - drawnAt < DRAW_EVERY_MS)) continue;
      await this.draw();
      drawnAt = performance.now();
    }
  }

  private async deliver(letter: Letter | undefined): Promise<void> {
    if (letter?.kind === "event") {
      // A key may have come before the plugin could subscribe, so that is looked at only now.
      if (this.context.isSubscribed(EVENTS.get(letter.name)!)) await this.update(letter.name, letter.payload);
    } else if (letter) {
      try {
        const { sandbox, dialect } = this.running!;
        if (sandbox.takesPipes) await this.call("pipe", dialect.pipe(letter.message));
        if (letter.message.source.kind === "cli") await this.draw();
      } finally {
        letter.done();
      }
    }
  }

  private async update(name: string, payload: unknown): Promise<void> {
    const message = this.running?.dialect.event(name, payload);
    if (message) await this.call("update", ...message);
  }

  private async draw(): Promise<void> {
    const { size } = this;
    if (!this.wantsDrawing || !size || this.isClosing || this.stage.isAsking) return;
    this.wantsDrawing = false;
    this.hasAskedToDraw = false;
    this.stage.drawn(await this.during(() => this.running!.sandbox.render(size)));
  }

  private async call(entry: Entry, ...message: Pieces): Promise<void> {
    const { sandbox, dialect } = this.running!;
    const { size } = this;
    if (this.hasAskedToDraw && dialect.drawsEachTime && size) await this.during(() => sandbox.rehearse(size));
    this.hasAskedToDraw = await this.during(() => sandbox.call(entry, ...message));
    this.wantsDrawing ||= this.hasAskedToDraw;
  }

  private async during<Result>(call: () => Promise<Result>): Promise<Result> {
    this.context.beginCall();
    try {
      return await call();
    } finally {
      this.context.endCall();
    }
  }

  private async answer(message: Uint8Array, isFromWorker: boolean): Promise<Uint8Array | undefined> {
    const dialect = this.running?.dialect;
    if (!dialect) return undefined;
    const command = dialect.readCommand(message);
    let reason = command.fault;
    if (command.fault === undefined) {
      try {
        const result = await this.context.command(command.name, command.payload, isFromWorker);
        const implied = dialect.impliedBy?.(command.name, command.payload);
        if (implied) await this.context.command(implied, undefined, isFromWorker);
        return dialect.reply(command.name, result);
      } catch (error) {
        this.seat.services.report(error);
        reason = messageOf(error);
      }
    }
    this.complain(`${command.name ?? "A command"} failed: ${reason}`);
    return dialect.refusal(command.name, reason!);
  }

  /** Each thing is logged once, since a plugin may well do it on every event. */
  private complain(text: string): void {
    if (this.complaints.has(text) || this.complaints.size >= MAX_COMPLAINTS) return;
    this.complaints.add(text);
    this.seat.services.log.warn(`Plugin ${this.seat.pane.id} (${this.seat.url}): ${text}`);
  }
}
