import { messageOf } from "../../base/errors.ts";
import type { Size } from "../../layout/rect.ts";
import type { Timer } from "../../os/loop/loop.ts";
import { EVENTS } from "../api/registry.ts";
import type { Context } from "../host/context.ts";
import type { InstanceHandle } from "../host/instance-handle.ts";
import type { Entry, Sandbox, SandboxHandlers } from "../sandbox/contract.ts";
import type { Pieces } from "../sandbox/pieces.ts";
import { createPools } from "../sandbox/pool.ts";
import { startSandbox } from "../sandbox/start.ts";
import type { Dialect } from "./dialect.ts";
import { sandboxEnvironment } from "./environment.ts";
import { Inbox, type InboxItem } from "./inbox.ts";
import { pluginCache, type Source } from "./source.ts";

/** A plugin with a long queue is still drawn this often. */
const DRAW_EVERY_MS = 16;
/** How long a closing plugin has to finish its current call and handle `BeforeClose`. */
const TEARDOWN_MS = 1000;
/** Back-pressure: after a slow paint, the plugin is not drawn for this many times as long. */
const REST_PER_PAINTING = 9;
const MAX_REST_MS = 500;
const MAX_WARNINGS = 100;
const HEARTBEAT_EVENT = "SessionUpdate";
const HEARTBEAT_MS = 1000;

/** What a runner needs of the `ExternalPlugin` that owns it. */
export interface RunnerOwner {
  /** Events are queued while the user is being asked for permissions. */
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
  /** Repeats `SessionUpdate` for plugins that expect it, while they are in sight. The next real one restarts it. */
  private readonly heartbeat: Timer;
  private lastBeat: unknown;
  private isClosing = false;
  private hasFailed = false;
  private readonly warnings = new Set<string>();

  constructor(
    private readonly handle: InstanceHandle,
    private readonly context: Context,
    private readonly owner: RunnerOwner,
  ) {
    this.rest = handle.services.loop.timer(() => this.wake());
    this.heartbeat = handle.services.loop.timer(() => {
      const isSeen = context.isVisible && context.client !== context.session.headlessClient;
      if (isSeen) context.send(EVENTS.get(HEARTBEAT_EVENT)!, this.lastBeat);
    });
  }

  /** Gives the files that the plugin is made of, once it has started, and goes on to load it. */
  async start({ kind, file }: Source): Promise<readonly string[]> {
    const { handle, context } = this;
    const handlers: SandboxHandlers = {
      command: (message, from) => this.answer(message, from === "worker"),
      log: (text) => handle.services.log.debug(`Plugin ${handle.pane.id}: ${text}`),
      failed: (error) => this.fail(error),
    };
    const spec = {
      location: file,
      kind,
      file,
      cacheFolder: `${pluginCache()}/compiled`,
      skipsCache: handle.skipsCache,
    };
    await context.folders.makeMounts();
    if (this.isClosing) return [];
    const starting = startSandbox(
      { ...spec, mounts: context.folders.mounts, env: this.environment() },
      handlers,
      handle.services.loop,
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
    this.work(() => this.call("load", dialect.configuration(handle.configuration)));
    return sandbox.sources;
  }

  post(item: InboxItem): void {
    if (!this.isClosing && this.inbox.add(item)) {
      this.wake();
      return;
    }
    if (item.kind === "pipe") item.done();
    if (!this.isClosing) this.warnOnce("It is too far behind, so events and messages are being dropped.");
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
    if (!this.isClosing) this.handle.fail(error);
  }

  /** Waits for the current call, which may be the one that closed the pane, and then sends `BeforeClose`. */
  async close(): Promise<void> {
    this.isClosing = true;
    this.inbox.clear();
    this.rest.cancel();
    this.heartbeat.cancel();
    const timeout = this.handle.services.loop.timer(() => this.running?.sandbox.stop());
    timeout.setIn(TEARDOWN_MS);
    try {
      if (this.hasFailed) return;
      await this.working;
      if (!this.hasFailed && this.context.isSubscribed(EVENTS.get("BeforeClose")!))
        await this.update("BeforeClose", undefined);
    } catch (error) {
      this.warnOnce(messageOf(error));
    } finally {
      timeout.cancel();
      this.running?.sandbox.stop();
      this.context.close();
    }
  }

  private environment(): Readonly<Record<string, string>> {
    return sandboxEnvironment(this.handle.services.environmentOf(this.handle.pane), this.owner.mayReadEnvironment);
  }

  private get hasWork(): boolean {
    if (this.isClosing || this.owner.isAsking) return false;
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

  private async deliver(item: InboxItem | undefined): Promise<void> {
    if (item?.kind === "event") {
      // A key may have come before the plugin could subscribe, so that is looked at only now.
      if (this.context.isSubscribed(EVENTS.get(item.name)!)) await this.update(item.name, item.payload);
    } else if (item) {
      try {
        const { sandbox, dialect } = this.running!;
        if (sandbox.takesPipes) await this.call("pipe", dialect.pipe(item.message));
        if (item.message.source.kind === "cli") await this.draw();
      } finally {
        item.done();
      }
    }
  }

  private async update(name: string, payload: unknown): Promise<void> {
    const message = this.running?.dialect.event(name, payload);
    if (message) await this.call("update", ...message);
  }

  private async draw(): Promise<void> {
    const { size } = this;
    if (!this.wantsDrawing || !size || this.isClosing || this.owner.isAsking) return;
    this.wantsDrawing = false;
    this.hasAskedToDraw = false;
    this.owner.drawn(await this.during(() => this.running!.sandbox.render(size)));
  }

  private async call(entry: Entry, ...message: Pieces): Promise<void> {
    const { sandbox, dialect } = this.running!;
    const { size } = this;
    if (this.hasAskedToDraw && dialect.drawsEachTime && size) await this.during(() => sandbox.dryRender(size));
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
        this.handle.services.report(error);
        reason = messageOf(error);
      }
    }
    this.warnOnce(`${command.name ?? "A command"} failed: ${reason}`);
    return dialect.refusal(command.name, reason!);
  }

  /** Each warning is logged once, since a plugin may cause it on every event. */
  private warnOnce(text: string): void {
    if (this.warnings.has(text) || this.warnings.size >= MAX_WARNINGS) return;
    this.warnings.add(text);
    this.handle.services.log.warn(`Plugin ${this.handle.pane.id} (${this.handle.url}): ${text}`);
  }
}
