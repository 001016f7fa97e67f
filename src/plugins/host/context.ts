import { failed, invalid } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { resolve } from "../../base/path.ts";
import { expandPathIfPossible } from "../../config/kdl/paths.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import { leadingClient, viewers } from "../../session/lookup.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import type { EventDeclaration, OwnControls, PluginContext } from "../api/define.ts";
import type { Permission } from "../api/permissions.ts";
import { COMMANDS, EVENTS } from "../api/registry.ts";
import { actFor } from "./acting.ts";
import { Folders } from "./folders.ts";
import type { Seat } from "./seat.ts";
import type { PluginServices } from "./services.ts";
import { sharedState } from "./shared-state.ts";

const EVENT_NAMES: ReadonlyMap<EventDeclaration, string> = new Map([...EVENTS].map(([name, event]) => [event, name]));

/** The plugin's side of a context: a built-in app, or the queue in front of a sandbox. */
export interface PluginEndpoint extends Omit<OwnControls, "subscribe" | "unsubscribe"> {
  readonly isBuiltin: boolean;
  holds(permission: Permission): boolean;
  receive(name: string, payload: unknown, event: EventDeclaration): void;
}

/** Runs one instance's commands and finds its events. Every permission is checked here, on the server's thread. */
export class Context implements PluginContext {
  readonly services: PluginServices;
  readonly pane: Pane;
  readonly url: string;
  readonly configuration: Readonly<Record<string, string>>;
  readonly folders: Folders;
  readonly self: OwnControls;
  private readonly life = new AbortController();
  /** With the controller that ends its watch, from the time that it is permitted. */
  private readonly subscriptions = new Map<EventDeclaration, AbortController | undefined>();
  private readonly lastStates = new Map<EventDeclaration, unknown>();
  private readonly refused = new Set<Permission>();
  private afterwards: (() => void)[] | undefined;

  constructor(
    private readonly seat: Seat,
    private readonly endpoint: PluginEndpoint,
  ) {
    const { services, pane, url, configuration } = seat;
    this.services = services;
    this.pane = pane;
    this.url = url;
    this.configuration = configuration;
    const cwd = resolve(pane.cwd, expandPathIfPossible(configuration.cwd ?? "."));
    this.folders = new Folders(
      { url, cwd, configPaths: [services.configFile(), seat.client.config.layoutFolder] },
      services.files,
    );
    this.self = {
      subscribe: (names) => this.subscribe(names),
      unsubscribe: (names) => this.unsubscribe(names),
      requestPermissions: (permissions) => endpoint.requestPermissions(permissions),
      setSelectable: (selectable) => endpoint.setSelectable(selectable),
      showCursor: (at) => endpoint.showCursor(at),
      interceptKeys: (isOn) => endpoint.interceptKeys(isOn),
      postToWorker: (worker, name, payload) => endpoint.postToWorker(worker, name, payload),
      crash: (reason) => endpoint.crash(reason),
    };
  }

  get session(): Session {
    return this.services.session;
  }

  /** A plugin's last call may come after its client has left. */
  get client(): Client {
    const { client } = this.seat;
    return viewers(this.session).includes(client) ? client : leadingClient(this.session);
  }

  get isVisible(): boolean {
    return this.seat.isVisible;
  }

  get isBuiltin(): boolean {
    return this.endpoint.isBuiltin;
  }

  get signal(): AbortSignal {
    return this.life.signal;
  }

  act(name: string, args?: ActionCall["args"]): Eventual<Json | undefined> {
    return actFor(this, { name, args });
  }

  /** Runs a command, or throws. A worker holds no permission. */
  command(name: string, payload: unknown, isFromWorker = false): Eventual<unknown> {
    const command = COMMANDS.get(name);
    if (!command) throw invalid(`There is no command named ${JSON.stringify(name)}.`);
    const { permission } = command;
    if (permission && (isFromWorker || !this.endpoint.holds(permission))) {
      if (!isFromWorker) this.refused.add(permission);
      throw failed(`${name} needs the permission ${permission}.`);
    }
    return andThen(permission && !this.isBuiltin ? this.folders.lookUp(payload) : undefined, () => {
      if (this.signal.aborted) throw failed("The plugin has ended.");
      return command.run(this, payload);
    });
  }

  send<Payload>(event: EventDeclaration<Payload>, payload: Payload): void {
    const declared = event as EventDeclaration;
    if (this.isSubscribed(declared)) this.endpoint.receive(EVENT_NAMES.get(declared)!, payload, declared);
  }

  isSubscribed(event: EventDeclaration): boolean {
    return this.subscriptions.get(event) !== undefined;
  }

  /** What a plugin that takes events without asking has gone without: for those events, and for its commands. */
  lacking(): Permission[] {
    const forEvents = [...this.subscriptions.keys()].flatMap(({ permission }) => permission ?? []);
    const wanted = forEvents.length > 0 ? new Set([...forEvents, ...this.refused]) : [];
    return [...wanted].filter((permission) => !this.endpoint.holds(permission));
  }

  afterCall(run: () => void): void {
    if (this.afterwards) this.afterwards.push(run);
    else run();
  }

  beginCall(): void {
    this.afterwards ??= [];
  }

  endCall(): void {
    const waiting = this.afterwards ?? [];
    this.afterwards = undefined;
    for (const run of waiting) run();
  }

  /** Starts the subscriptions that are now permitted, and stops those that no longer are. */
  permissionsChanged(): void {
    const started: [EventDeclaration, AbortSignal][] = [];
    for (const [event, watch] of this.subscriptions) {
      const isPermitted = !event.permission || this.endpoint.holds(event.permission);
      if (isPermitted === (watch !== undefined)) continue;
      watch?.abort();
      const next = isPermitted ? new AbortController() : undefined;
      this.subscriptions.set(event, next);
      this.lastStates.delete(event);
      if (next) started.push([event, next.signal]);
    }
    this.sendStates();
    for (const [event, signal] of started) event.watch?.(this, (payload) => this.send(event, payload), signal);
  }

  /** Sends the states that differ from what the plugin was last told. */
  sendStates(): void {
    if (this.session.tabs.length === 0) return;
    for (const [event, watch] of this.subscriptions) {
      if (!watch || !event.state) continue;
      const state = event.isOwn ? event.state(this) : sharedState(this, event);
      const last = this.lastStates.get(event);
      if (state === undefined || state === last) continue;
      this.lastStates.set(event, state);
      if (!Bun.deepEquals(state, last)) this.send(event, state);
    }
  }

  close(): void {
    this.endCall();
    const watches = [...this.subscriptions.values()];
    this.subscriptions.clear();
    this.life.abort();
    for (const watch of watches) watch?.abort();
    this.folders.release();
  }

  private subscribe(names: readonly string[]): void {
    for (const name of names) {
      const event = EVENTS.get(name);
      if (event && !this.subscriptions.has(event)) this.subscriptions.set(event, undefined);
    }
    this.permissionsChanged();
  }

  private unsubscribe(names: readonly string[]): void {
    for (const event of names.flatMap((name) => EVENTS.get(name) ?? [])) {
      this.subscriptions.get(event)?.abort();
      this.subscriptions.delete(event);
    }
  }
}
