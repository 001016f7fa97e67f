import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import type { Point, Size } from "../../layout/rect.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { Plugin, PluginEvent, PluginFactory, PluginHost } from "../api/api.ts";
import { findEvent } from "../api/lookup.ts";
import { Context, type PluginEndpoint } from "./context.ts";
import type { InstanceHandle } from "./instance-handle.ts";
import { INPUT_EVENTS, type PluginInput, type RunningPlugin } from "./running-plugin.ts";
import type { StateRound } from "./state-round.ts";

function noCommands(): string[] {
  return [];
}

function onlySandboxed(): never {
  throw failed("Only a sandboxed plugin can do that.");
}

/** Runs one of girih's own plugins on the server's thread, with the commands and events that external plugins have. */
export class BuiltinPlugin implements RunningPlugin, PluginEndpoint {
  readonly isBuiltin = true;
  readonly requestPermissions = onlySandboxed;
  readonly showCursor = onlySandboxed;
  readonly interceptKeys = onlySandboxed;
  readonly postToWorker = onlySandboxed;
  readonly crash = onlySandboxed;
  private readonly context: Context;
  private readonly plugin: Plugin | undefined;
  /** Events that came while one of the plugin's methods was running. */
  private readonly waiting: PluginEvent[] = [];
  private isBusy = false;

  constructor(
    private readonly handle: InstanceHandle,
    start: PluginFactory,
  ) {
    const context = new Context(handle, this);
    this.context = context;
    const host: PluginHost = {
      paneId: handle.pane.id,
      configuration: handle.configuration,
      subscribe: (...names) => context.subscribe(names),
      command: (name, ...[payload]) => {
        const result = context.command(name, payload);
        // What is typed next is meant for the page that follows the command.
        if (result instanceof Promise) context.services.holdInput(context.client, result);
        return result as never;
      },
      redraw: () => handle.redraw(),
      settings: () => context.services.settingsOf(context.client),
      buffers: () => context.session.clientRuntime.buffersOf(context.client),
      fleet: () => new (require("./fleet.ts") as typeof import("./fleet.ts")).FleetHost(context, handle),
      listSubfolders: (folder, show) =>
        (require("./places.ts") as typeof import("./places.ts")).listSubfolders(context, folder, show),
      followPlaces: (show) => (require("./places.ts") as typeof import("./places.ts")).followPlaces(context, show),
      recentCommands: () => handle.sessionLocals.get(noCommands),
    };
    try {
      this.plugin = this.within(() => start(host));
    } catch (error) {
      context.close();
      throw error;
    }
  }

  get cursor(): Point | undefined {
    return this.plugin?.cursor;
  }

  holds(): boolean {
    return true;
  }

  setSelectable(selectable: boolean): void {
    this.handle.setSelectable(selectable);
  }

  input({ type, data }: PluginInput): void {
    this.context.send(findEvent(INPUT_EVENTS[type])!, data);
  }

  render(size: Size): string {
    return this.within(() => this.plugin!.render(size));
  }

  pipe(message: PipeMessage): Eventual<boolean> {
    const answer = this.within(() => this.plugin!.pipe?.(message) ?? false);
    this.drain();
    return answer;
  }

  sendStates(round: StateRound): void {
    this.context.sendStates(round);
    this.drain();
  }

  close(): void {
    this.waiting.length = 0;
    this.plugin?.close?.();
    // It may be closing itself, and what it does in the rest of that call still counts.
    this.context.afterCall(() => this.context.close());
  }

  receive(type: string, data: unknown): void {
    this.waiting.push({ type, data } as PluginEvent);
    this.drain();
  }

  private drain(): void {
    const { plugin } = this;
    if (this.isBusy || !plugin) return;
    try {
      for (let event = this.waiting.shift(); event; event = this.waiting.shift()) {
        if (this.within(() => plugin.update(event))) this.handle.redraw();
      }
    } catch (error) {
      this.handle.fail(error);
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
