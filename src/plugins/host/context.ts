import { failed, invalid } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { resolve } from "../../base/path.ts";
import { expandPathIfPossible } from "../../config/kdl/paths.ts";
import { withVariables } from "../../os/process/variables.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import { leadingClient, viewers } from "../../session/lookup.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import type { EventDeclaration, OwnControls, PluginContext } from "../api/define.ts";
import { findCommand, findEvent } from "../api/lookup.ts";
import type { Permission } from "../api/permissions.ts";
import type { Presentation } from "../api/view.ts";
import { actFor } from "./acting.ts";
import { Folders } from "./folders.ts";
import type { InstanceHandle } from "./instance-handle.ts";
import { Locals } from "./locals.ts";
import type { PluginServices } from "./services.ts";
import { isSameState, StateRound } from "./state-round.ts";

interface Subscription {
  name: string;
  isPermitted: boolean;
  /** Ends the event's `watch`. */
  watch?: AbortController | undefined;
  /** The state that was last sent, or `UNSENT`. */
  last: unknown;
}

const UNSENT = Symbol("unsent");

/** Where a context sends events: a built-in plugin, or the queue in front of a sandbox. */
export interface PluginEndpoint extends OwnControls {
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
  // Every bar of every tab has a context, so what bars never use is made on first use.
  private madeFolders: Folders | undefined;
  private life: AbortController | undefined;
  private locals: Locals<PluginContext> | undefined;
  private isClosed = false;
  private readonly subscriptions = new Map<EventDeclaration, Subscription>();
  private refused: readonly Permission[] = [];
  private afterwards: (() => void)[] | undefined;

  constructor(
    private readonly handle: InstanceHandle,
    private readonly endpoint: PluginEndpoint,
  ) {
    this.services = handle.services;
    this.pane = handle.pane;
    this.url = handle.url;
    this.configuration = handle.configuration;
  }

  get self(): OwnControls {
    return this.endpoint;
  }

  get presentation(): Readonly<Presentation> {
    return this.handle.presentation;
  }

  get folders(): Folders {
    if (this.madeFolders) return this.madeFolders;
    const { services, session, url, pane, configuration } = this;
    const named = withVariables(session.defaults.variables, () => expandPathIfPossible(configuration.cwd ?? "."));
    const configPaths = [services.configFile(), this.handle.client.config.layoutFolder];
    this.madeFolders = new Folders({ url, cwd: resolve(pane.cwd, named), configPaths }, services.files);
    return this.madeFolders;
  }

  get session(): Session {
    return this.services.session;
  }

  /** An app's last call may come after its client has left. */
  get client(): Client {
    const { client } = this.handle;
    return !this.handle.isApp || viewers(this.session).includes(client) ? client : leadingClient(this.session);
  }

  get isVisible(): boolean {
    return this.handle.isVisible;
  }

  get isBuiltin(): boolean {
    return this.endpoint.isBuiltin;
  }

  get signal(): AbortSignal {
    this.life ??= new AbortController();
    if (this.isClosed) this.life.abort();
    return this.life.signal;
  }

  act(name: string, args?: ActionCall["args"]): Eventual<Json | undefined> {
    return actFor(this, { name, args });
  }

  present(changes: Partial<Presentation>): void {
    Object.assign(this.handle.presentation, changes);
    this.handle.redraw(true);
  }

  perInstance<State>(create: (context: PluginContext) => State): State {
    this.locals ??= new Locals<PluginContext>(this);
    return this.locals.get(create);
  }

  perSession<State>(create: (services: PluginServices) => State): State {
    return this.handle.sessionLocals.get(create);
  }

  /** Runs a command, or throws. A worker holds no permission. */
  command(name: string, payload: unknown, isFromWorker = false): Eventual<unknown> {
    const command = findCommand(name);
    if (!command) throw invalid(`There is no command named ${JSON.stringify(name)}.`);
    const { permission } = command;
    if (permission && (isFromWorker || !this.endpoint.holds(permission))) {
      if (!isFromWorker) this.refused = [...new Set([...this.refused, permission])];
      throw failed(`${name} needs the permission ${permission}.`);
    }
    return andThen(permission && !this.isBuiltin ? this.folders.lookUp(payload) : undefined, () => {
      if (this.isClosed) throw failed("The plugin has ended.");
      return command.run(this, payload);
    });
  }

  send<Payload>(event: EventDeclaration<Payload>, payload: Payload): void {
    const declared = event as EventDeclaration;
    const subscription = this.subscriptions.get(declared);
    if (subscription?.isPermitted) this.endpoint.receive(subscription.name, payload, declared);
  }

  isSubscribed(event: EventDeclaration): boolean {
    return this.subscriptions.get(event)?.isPermitted === true;
  }

  /** The permissions that a plugin which never asks has been refused, for its events and its commands. */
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
    for (const [event, subscription] of this.subscriptions) {
      const isPermitted = !event.permission || this.endpoint.holds(event.permission);
      if (isPermitted === subscription.isPermitted) continue;
      subscription.watch?.abort();
      const watch = isPermitted && event.watch ? new AbortController() : undefined;
      Object.assign(subscription, { isPermitted, watch, last: UNSENT });
      if (watch) started.push([event, watch.signal]);
    }
    // A bar starts while its tab is still being built, and gets its states before it is first drawn.
    if (this.handle.isApp) this.sendStates(new StateRound(this.session, this.client, "change"));
    for (const [event, signal] of started) event.watch?.(this, (payload) => this.send(event, payload), signal);
  }

  /** Sends the states that differ from what the plugin was last told. */
  sendStates(round: StateRound): void {
    if (this.session.tabs.length === 0) return;
    for (const [event, subscription] of this.subscriptions) {
      if (!subscription.isPermitted || !event.state || (round.occasion === "frame" && !event.isOfView)) continue;
      const state = round.stateOf(event, this);
      const { last } = subscription;
      if (state === last || (state === undefined && event.payload?.kind !== "optional")) continue;
      subscription.last = state;
      if (!isSameState(last, state)) this.send(event, state);
    }
  }

  subscribe(names: readonly string[]): void {
    if (this.isClosed) return;
    for (const name of names) {
      const event = findEvent(name);
      if (event) this.subscriptions.getOrInsert(event, { name, isPermitted: false, watch: undefined, last: UNSENT });
    }
    this.permissionsChanged();
  }

  unsubscribe(names: readonly string[]): void {
    for (const event of names.flatMap((name) => findEvent(name) ?? [])) {
      this.subscriptions.get(event)?.watch?.abort();
      this.subscriptions.delete(event);
    }
  }

  close(): void {
    this.endCall();
    const subscriptions = [...this.subscriptions.values()];
    this.subscriptions.clear();
    this.isClosed = true;
    this.life?.abort();
    for (const { watch } of subscriptions) watch?.abort();
    this.madeFolders?.release();
  }
}
