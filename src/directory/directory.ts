// The one list of sessions, running and exited. The session manager, plugins, the phone's switcher and the web read it.

import type { SessionEntry, SessionsUpdate } from "../protocol/directory.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { lastingFolder, runtimeFolder, socketNames } from "../storage/paths.ts";
import { savesFolder } from "../storage/saves.ts";
import { serverSockets } from "../storage/server-sockets.ts";
import { oldestFirst, SERVER_TIMEOUT_MS } from "./asking.ts";
import { type SocketServices, type Source, serverSource, sessionSource } from "./sources.ts";

export interface Listing {
  /** Oldest first. */
  live: readonly SessionEntry[];
  exited: readonly SessionInfo[];
}

/** What a directory needs of the process that it runs in. */
export interface DirectoryServices extends SocketServices {
  /** The server that this process is, whose sessions are read with no socket. */
  own?: { socketPath(): string | undefined; source: Source };
  /** The sessions that have a save, running or not. */
  listSaved(): Promise<SessionInfo[]>;
  /** Calls back once the folders are watched, and after each change in them, until the signal is aborted. */
  watch(folders: string[], changed: () => void, signal: AbortSignal): void;
  report(error: unknown): void;
}

/** One source, and what it has said. */
class Subscription {
  /** Undefined until its first update. */
  names: readonly string[] | undefined;
  isOver = false;
  private readonly entries = new Map<string, SessionEntry>();
  private readonly controller = new AbortController();

  start(source: Source, changed: () => void, ended: () => void): Promise<void> {
    const { signal } = this.controller;
    const update = (given: SessionsUpdate): void => {
      if (signal.aborted) return;
      this.apply(given);
      changed();
    };
    return source(update, signal).finally(() => {
      if (signal.aborted) return;
      this.stop();
      this.names ??= [];
      ended();
    });
  }

  get sessions(): SessionEntry[] {
    return [...this.entries.values()];
  }

  get isComplete(): boolean {
    return this.names?.length === this.entries.size;
  }

  stop(): void {
    this.isOver = true;
    this.controller.abort();
  }

  private apply({ names, changed }: SessionsUpdate): void {
    const current = new Set(names);
    this.names = names;
    for (const entry of changed) this.entries.set(entry.name, entry);
    for (const name of this.entries.keys()) if (!current.has(name)) this.entries.delete(name);
  }
}

/** Subscribes to every server that a scan finds, and to each session that no server reports. */
class Tracker {
  private readonly servers = new Map<string, Subscription>();
  private readonly singles = new Map<string, Subscription>();
  /** The names whose sockets the last scan found, until each has been reported by a server or subscribed to. */
  private unclaimed: string[] = [];
  private saved: readonly SessionInfo[] | undefined;
  private scans = 0;
  /** Set while `unclaimed` waits for servers that have not answered yet. */
  private cancelWait: (() => void) | undefined;
  private cancelScan: (() => void) | undefined;
  private isStopped = false;

  constructor(
    private readonly services: DirectoryServices,
    private readonly changed: () => void,
    private readonly failed: (error: unknown) => void,
  ) {}

  get listing(): Listing {
    const subscriptions = this.subscriptions;
    const live = new Map(subscriptions.flatMap(({ sessions }) => sessions).map((entry) => [entry.name, entry]));
    const awaited = [...this.singles].flatMap(([name, { names }]) => names ?? name);
    const running = new Set([...this.unclaimed, ...awaited, ...this.claimed]);
    return {
      live: [...live.values()].sort(oldestFirst),
      exited: this.saved?.filter(({ name }) => !running.has(name)) ?? [],
    };
  }

  /** Every session that has a socket has been described, or found to be silent or gone. */
  get isComplete(): boolean {
    const isSettled = ({ names, isComplete }: Subscription): boolean => names === undefined || isComplete;
    const singles = [...this.singles.values()];
    return (
      this.saved !== undefined &&
      this.unclaimed.length === 0 &&
      [...this.servers.values()].every(isSettled) &&
      singles.every(({ isComplete }) => isComplete)
    );
  }

  scan(): void {
    this.findAll().catch((error: unknown) => this.isStopped || this.failed(error));
  }

  stop(): void {
    this.isStopped = true;
    this.cancelWait?.();
    this.cancelScan?.();
    for (const subscription of this.subscriptions) subscription.stop();
  }

  /** A server's word on a session comes last, and so counts. */
  private get subscriptions(): Subscription[] {
    return [...this.singles.values(), ...this.servers.values()];
  }

  private get claimed(): Set<string> {
    return new Set([...this.servers.values()].flatMap(({ names }) => names ?? []));
  }

  private scanSoon(): void {
    this.cancelScan?.();
    this.cancelScan = this.services.after(SERVER_TIMEOUT_MS, () => this.scan());
  }

  private async findAll(): Promise<void> {
    const { services } = this;
    const scan = ++this.scans;
    const isCurrent = (): boolean => scan === this.scans && !this.isStopped;
    await services.foldersAnswer();
    if (!isCurrent()) return;
    const sources = new Map(serverSockets().map((path) => [path, serverSource(path, services)]));
    if (services.own) sources.set(services.own.socketPath() ?? "", services.own.source);
    this.unclaimed = socketNames();
    dropUnless(this.singles, new Set(this.unclaimed));
    dropUnless(this.servers, sources);
    this.cancelWait ??= services.after(SERVER_TIMEOUT_MS, () => this.subscribeToUnclaimed());
    for (const [key, source] of sources) this.subscribe(this.servers, key, source);
    this.updated();
    const saved = await services.listSaved();
    if (!isCurrent()) return;
    this.saved = saved;
    this.changed();
  }

  private subscribe(subscriptions: Map<string, Subscription>, key: string, source: Source): void {
    if (subscriptions.get(key)?.isOver === false) return;
    const subscription = new Subscription();
    const updated = (): void => this.updated();
    subscriptions.set(key, subscription);
    const ended = (): void => {
      // A server's sessions may be answered by its keeper now, or have been killed with it, and no file changes for that.
      if (subscriptions === this.servers && !this.cancelWait) this.scanSoon();
      updated();
    };
    subscription.start(source, updated, ended).catch(this.failed);
  }

  private updated(): void {
    const { claimed } = this;
    for (const name of this.singles.keys()) if (claimed.has(name)) drop(this.singles, name);
    if (this.cancelWait && [...this.servers.values()].every(({ names }) => names)) this.subscribeToUnclaimed();
    else this.changed();
  }

  private subscribeToUnclaimed(): void {
    const { claimed } = this;
    this.cancelWait?.();
    this.cancelWait = undefined;
    for (const name of this.unclaimed.splice(0))
      if (!claimed.has(name)) this.subscribe(this.singles, name, sessionSource(name, this.services));
    this.changed();
  }
}

function drop(subscriptions: Map<string, Subscription>, key: string): void {
  subscriptions.get(key)?.stop();
  subscriptions.delete(key);
}

function dropUnless(subscriptions: Map<string, Subscription>, wanted: { has(key: string): boolean }): void {
  for (const key of subscriptions.keys()) if (!wanted.has(key)) drop(subscriptions, key);
}

/** It holds no socket, watch or timer unless someone is following it or reading it. */
export class Directory {
  private readonly followers = new Set<() => void>();
  private running: { tracker: Tracker; watching: AbortController } | undefined;
  private cached: Listing | undefined;
  private reading: Promise<Listing> | undefined;

  constructor(private readonly services: DirectoryServices) {}

  /** What is known so far, for a follower. A session that is slow to answer delays no other. */
  get listing(): Listing {
    this.cached ??= this.running?.tracker.listing;
    return this.cached ?? { live: [], exited: [] };
  }

  /** Whether `listing` has every session in it. */
  get isComplete(): boolean {
    return this.running?.tracker.isComplete === true;
  }

  /** Calls back whenever `listing` may have changed, until the signal is aborted. */
  follow(changed: () => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    const follower = (): void => changed();
    this.followers.add(follower);
    signal.addEventListener("abort", () => this.followers.delete(follower) && this.followers.size === 0 && this.stop());
    this.running ??= this.start();
  }

  /** Asks afresh, so the answer shows whatever the caller has just done. */
  read(): Promise<Listing> {
    if (this.reading) return this.reading;
    const { promise, resolve, reject } = Promise.withResolvers<Listing>();
    const tracker: Tracker = new Tracker(this.services, () => tracker.isComplete && resolve(tracker.listing), reject);
    this.reading = promise.finally(() => {
      this.reading = undefined;
      tracker.stop();
    });
    tracker.scan();
    return this.reading;
  }

  /** Asks afresh for the running sessions alone, and goes without those that have not answered in time. */
  async readLive(limitMs: number): Promise<Pick<Listing, "live"> & { isComplete: boolean }> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const services = { ...this.services, listSaved: async () => [] };
    const tracker: Tracker = new Tracker(services, () => tracker.isComplete && resolve(), reject);
    const cancelLimit = services.after(limitMs, resolve);
    try {
      tracker.scan();
      await promise;
      return { live: tracker.listing.live, isComplete: tracker.isComplete };
    } finally {
      cancelLimit();
      tracker.stop();
    }
  }

  private start(): Directory["running"] {
    const { services } = this;
    const changed = (): void => {
      this.cached = undefined;
      for (const follower of [...this.followers]) follower();
    };
    const tracker = new Tracker(services, changed, (error) => services.report(error));
    const watching = new AbortController();
    const folders = [runtimeFolder(), lastingFolder(), savesFolder()];
    services.watch(folders, () => tracker.scan(), watching.signal);
    return { tracker, watching };
  }

  private stop(): void {
    this.running?.watching.abort();
    this.running?.tracker.stop();
    this.running = undefined;
    this.cached = undefined;
  }
}
