import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import type { Point, Size } from "../../layout/rect.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { App, AppEvent, AppFactory, AppHost, Plugin, PluginEvent, PluginEvents, PluginHost } from "../api/api.ts";
import { EVENTS } from "../api/registry.ts";
import { Context, type PluginEndpoint } from "./context.ts";
import type { Seat } from "./seat.ts";

function onlyOutside(): never {
  throw failed("Only a sandboxed plugin can do that.");
}

/** Runs one of girih's own apps on the server's thread, with the commands and events that outside plugins have. */
export class HostedApp implements Plugin {
  private readonly context: Context;
  private readonly app: App | undefined;
  /** Events that came while one of the app's methods was running. */
  private readonly waiting: AppEvent[] = [];
  private isBusy = false;

  constructor(
    private readonly host: PluginHost,
    private readonly seat: Seat,
    start: AppFactory,
  ) {
    const endpoint: PluginEndpoint = {
      isBuiltin: true,
      holds: () => true,
      receive: (type, data) => this.receive({ type, data } as AppEvent),
      setSelectable: host.setSelectable,
      requestPermissions: onlyOutside,
      showCursor: onlyOutside,
      interceptKeys: onlyOutside,
      postToWorker: onlyOutside,
      crash: onlyOutside,
    };
    const context = new Context(seat, endpoint);
    this.context = context;
    host.setSelectable(true);
    const appHost: AppHost = {
      ...host,
      subscribe: (...types) => {
        host.subscribe(...(types.filter((type) => !EVENTS.has(type)) as (keyof PluginEvents)[]));
        context.self.subscribe(types);
      },
      settings: () => context.services.settingsOf(context.client),
      command: (name, ...[payload]) => {
        const result = context.command(name, payload);
        // What is typed next is meant for the page that follows the command.
        if (result instanceof Promise) context.services.holdInput(context.client, result);
        return result as never;
      },
    };
    try {
      this.app = this.within(() => start(appHost));
    } catch (error) {
      context.close();
      throw error;
    }
  }

  get cursor(): Point | undefined {
    return this.app?.cursor;
  }

  update(event: PluginEvent): boolean {
    this.receive(event);
    return false;
  }

  render(size: Size): string {
    return this.within(() => this.app!.render(size));
  }

  pipe(message: PipeMessage): Eventual<boolean> {
    const answer = this.within(() => this.app!.pipe?.(message) ?? false);
    this.drain();
    return answer;
  }

  sessionChanged(): void {
    this.context.sendStates();
    this.drain();
  }

  close(): void {
    this.waiting.length = 0;
    this.app?.close?.();
    // It may be closing itself, and what it does in the rest of that call still counts.
    this.context.afterCall(() => this.context.close());
  }

  private receive(event: AppEvent): void {
    this.waiting.push(event);
    this.drain();
  }

  private drain(): void {
    const { app } = this;
    if (this.isBusy || !app) return;
    try {
      for (let event = this.waiting.shift(); event; event = this.waiting.shift()) {
        if (this.within(() => app.update(event))) this.host.redraw();
      }
    } catch (error) {
      this.seat.fail(error);
    }
  }

  private within<Result>(run: () => Result): Result {
    if (this.isBusy) return run();
    this.isBusy = true;
    this.context.beginCall();
    try {
      return run();
    } finally {
      this.context.endCall();
      this.isBusy = false;
    }
  }
}
