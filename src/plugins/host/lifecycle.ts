import { failed, type UserError } from "../../base/errors.ts";
import type { Key } from "../../input/key.ts";
import { markChanged } from "../../session/changes.ts";
import type { Slot } from "../../session/geometry/arrangement.ts";
import { allPanes, leadingClient, viewers } from "../../session/lookup.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import { backgroundPlugins, isInBackground } from "../../session/panes/background.ts";
import type { PipeMessage, PluginControl } from "../../session/ports.ts";
import type { Client, Pane, PaneId } from "../../session/state.ts";
import type { Builtins } from "./builtins.ts";
import { Instance, type InstanceOwner } from "./instance.ts";
import { isApp } from "./load.ts";
import { Locals } from "./locals.ts";
import type { PluginServices } from "./services.ts";
import { StateRound } from "./state-round.ts";

export function hasRoom({ inner }: Slot): boolean {
  return inner.columns > 0 && inner.rows > 0;
}

/**
 * Starts and ends the instances of a session's plugins. A bar starts when a client first needs it. An app runs once for
 * each attached client, or else for the headless client. That instance passes to the first client that attaches, and
 * back from the last that leaves, so it keeps its state.
 */
export class Lifecycle implements PluginControl, InstanceOwner {
  refusal: UserError | undefined;
  private readonly byPane = new Map<PaneId, Map<Client, Instance>>();
  private readonly apps = new Set<Instance>();
  private readonly pointing = new WeakSet<Client>();
  private readonly uncached = new Set<string>();
  private closingCount = 0;
  private sentRevision = -1;

  readonly sessionLocals: Locals<PluginServices>;
  isClosed = false;
  /** Cached until the list of panes changes, since every tab has bars that would be looked at on each change. */
  private appsInTabs: { among: readonly Pane[]; panes: Pane[] } | undefined;

  constructor(
    readonly services: PluginServices,
    readonly builtins: Builtins,
  ) {
    this.sessionLocals = new Locals(services);
  }

  /** No plugin is in the middle of closing. */
  get isQuiet(): boolean {
    return this.closingCount === 0;
  }

  /** Starts a plugin before anyone sees it, since it says on starting whether its pane can be selected. */
  start(pane: Pane, client: Client = leadingClient(this.services.session)): void {
    this.instanceFor(pane, client);
  }

  stop(pane: Pane, client: Client): void {
    const instance = this.find(pane.id, client);
    this.byPane.get(pane.id)?.delete(client);
    if (instance) this.end(instance);
  }

  /** From now on a plugin does not start, and its pane shows the reason. */
  disable(reason: string): void {
    this.refusal = failed(reason);
  }

  find(id: PaneId, client: Client): Instance | undefined {
    return this.byPane.get(id)?.get(client);
  }

  instanceFor(pane: Pane, wanting: Client): Instance {
    const known = this.find(pane.id, wanting);
    if (known) return known;
    const { session } = this.services;
    const isAnApp = this.runsApp(pane);
    if (isAnApp && !viewers(session).includes(wanting)) return this.instanceFor(pane, leadingClient(session));
    const instances = this.byPane.getOrInsertComputed(pane.id, () => new Map());
    const inherited = isAnApp ? this.handOver(instances, session.headlessClient, wanting) : undefined;
    const instance = inherited ?? new Instance(this, pane, wanting);
    instances.set(wanting, instance);
    if (isAnApp) this.apps.add(instance);
    return instance;
  }

  closePane(pane: Pane): void {
    const instances = this.byPane.get(pane.id);
    this.byPane.delete(pane.id);
    for (const instance of instances?.values() ?? []) this.end(instance);
  }

  closeAll(): void {
    this.isClosed = true;
    for (const { pane } of this.apps) this.closePane(pane);
  }

  /** Call it while the client is still one of the session's. */
  forgetClient(client: Client): void {
    const { clients, headlessClient } = this.services.session;
    const isLast = clients.length === 1 && clients[0] === client;
    for (const instances of this.byPane.values()) {
      const instance = instances.get(client);
      if (!instance) continue;
      if (isLast && this.apps.has(instance)) this.handOver(instances, client, headlessClient);
      else this.end(instance);
      instances.delete(client);
    }
  }

  pointerUsed(client: Client): void {
    if (this.pointing.has(client)) return;
    this.pointing.add(client);
    this.sentRevision = -1;
  }

  intercept(client: Client, key: Key): boolean {
    for (const app of this.apps) if (app.client === client && app.plugin.intercept?.(key)) return true;
    return false;
  }

  /** The client's background apps that have asked for an overlay's box or keys. */
  overlayApps(client: Client): Instance[] {
    return [...this.apps].filter(
      ({ presentation: { box, overlayKeys }, pane, client: own }) =>
        (box || overlayKeys) && own === client && isInBackground(pane),
    );
  }

  /** Starts the apps that are missing, and tells them all what has changed since the last call. */
  update(): void {
    const revision = this.services.session.revision;
    if (revision === this.sentRevision) return;
    this.sentRevision = revision;
    const { session } = this.services;
    const panes = this.appPanes();
    for (const client of viewers(session)) {
      const instances = panes.flatMap((pane) => (this.isDormant(pane, client) ? [] : this.instanceFor(pane, client)));
      if (instances.length > 0) this.inform(client, instances);
    }
  }

  sendFirstStates(instance: Instance): void {
    this.inform(instance.client, [instance]);
    markChanged(this.services.session);
  }

  async deliver(pane: Pane, message: PipeMessage, client?: Client): Promise<void> {
    if (!this.runsApp(pane)) return;
    const clients = client ? [client] : viewers(this.services.session);
    const awake = clients.filter((each) => !this.isDormant(pane, each));
    await Promise.all(awake.map((each) => this.instanceFor(pane, each).pipe(message)));
  }

  reload(pane: Pane): void {
    for (const instance of this.byPane.get(pane.id)?.values() ?? []) instance.reload();
  }

  skipCache(url: string): void {
    this.uncached.add(url);
  }

  takeSkipCache(url: string): boolean {
    return this.uncached.delete(url);
  }

  awaitClosing(closing: Promise<void>): void {
    this.closingCount++;
    const done = (): void => void this.closingCount--;
    closing.then(done, done);
  }

  private runsApp({ program }: Pane): boolean {
    return program.kind === "plugin" && isApp(this.builtins, program.url);
  }

  private appPanes(): Pane[] {
    const { session } = this.services;
    const among = allPanes(session);
    const apps = (panes: readonly Pane[]): Pane[] => panes.filter((pane) => this.runsApp(pane));
    if (this.appsInTabs?.among !== among) this.appsInTabs = { among, panes: apps(among) };
    return [...this.appsInTabs.panes, ...apps(backgroundPlugins(session))];
  }

  private isDormant(pane: Pane, client: Client): boolean {
    const waitsForPointer =
      isInBackground(pane) && pane.program.kind === "plugin" && pane.program.url === this.builtins.pointerApp;
    return waitsForPointer && !this.pointing.has(client);
  }

  private inform(client: Client, instances: readonly Instance[]): void {
    const { session } = this.services;
    if (session.tabs.length === 0) return;
    const arrangement = arrangeFor(session, client);
    const round = new StateRound(session, client, "change", arrangement);
    for (const instance of instances) {
      const slot = arrangement.slots.get(instance.pane.id);
      instance.isVisible = slot?.shown === true && hasRoom(slot);
      instance.presentation.showsNotices &&= instance.isVisible;
      instance.sendStates(round);
      // No frames are made for the headless client, and a plugin learns its size by being drawn.
      if (slot && instance.isVisible && client === session.headlessClient) instance.draw(slot.inner);
    }
  }

  private handOver(instances: Map<Client, Instance>, from: Client, to: Client): Instance | undefined {
    const instance = instances.get(from);
    if (!instance) return undefined;
    instances.delete(from);
    instances.set(to, instance);
    instance.client = to;
    return instance;
  }

  private end(instance: Instance): void {
    this.apps.delete(instance);
    instance.close();
  }
}
