// Opens and names the girih sessions that hold the windows of sessions made as tmux.

import { basename } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import type { ConfigLayer } from "../../config/layer.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { statsOf } from "../../os/files/stats.ts";
import { lockPath } from "../../os/ipc/name-lock.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { clampWindow } from "../../protocol/messages.ts";
import type { TmuxStart } from "../../protocol/tmux.ts";
import type { Session } from "../../session/state.ts";
import type { Log } from "../../storage/log.ts";
import { ownFoldersAnswer } from "../../storage/own-folders.ts";
import { runtimeFolder } from "../../storage/paths.ts";
import { isSaved } from "../../storage/saves.ts";
import type { HomeRequest } from "../../tmux/host.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { type KeptSettings, readSaved } from "../settings/config-source.ts";
import type { StartupConfig } from "../startup.ts";

/** With a suffix, a name still fits in a socket's address. */
const MAX_NAME_BYTES = process.platform === "darwin" ? 24 : 56;
const POLL_MS = 1;

/** Laid over the user's config: tmux's keys and look take the place of girih's. */
const AS_TMUX: ConfigLayer = {
  options: {
    default_mode: "normal",
    pane_frames: false,
    auto_layout: false,
    autolock: [],
    mirror_session: false,
    mouse_mode: true,
    nested_session_handling: "never",
    on_force_close: "detach",
    show_startup_tips: false,
    show_release_notes: false,
  },
  keyEdits: [{ modes: ["normal"], clear: true }],
  loadPlugins: [],
};

export interface HomeServices {
  readonly loop: Loop;
  readonly log: Log;
  readonly files: FileWorkers;
  readonly sessions: ReadonlyMap<string, SessionRuntime>;
  runningSessions(): SessionRuntime[];
  addSession(key: string, startup: StartupConfig): SessionRuntime;
  checkRoomForSession(): void;
}

function nearestName(wanted: string): string {
  let name = "";
  for (const character of wanted.toWellFormed().replace(/[/\p{Cc}]/gu, "_")) {
    if (Buffer.byteLength(name + character) > MAX_NAME_BYTES) break;
    name += character;
  }
  return /^(\s*|\.\.?)$/.test(name) ? "_" : name;
}

function newKey(): string {
  return crypto.randomUUID().slice(-12);
}

function isConflict(error: unknown): boolean {
  return error instanceof UserError && error.code === "conflict";
}

export class Homes {
  private readonly runtimes = new WeakMap<Session, SessionRuntime | undefined>();
  private config: Omit<KeptSettings, "startLayers"> | undefined;

  /** `ending` is called as one that was made as tmux ends, before the adapter hears of it. */
  constructor(
    private readonly server: HomeServices,
    private readonly start: TmuxStart,
    private readonly ending: (home: Session) => void,
  ) {
    for (const runtime of this.made()) this.watch(runtime);
  }

  made(): SessionRuntime[] {
    return this.server.runningSessions().filter(({ session }) => session.startFlags?.asTmux);
  }

  /** It reads the user's files, so only a server's start may. An error in girih's config is no reason to refuse tmux. */
  readConfig(): void {
    const source = { place: this.start.place ?? {}, cwd: this.start.cwd, flags: { default_layout: "default" } };
    try {
      this.config = { source, saved: readSaved(source) };
    } catch (error) {
      this.server.log.warn(`Sessions made as tmux do without girih's config: ${messageOf(error)}`);
      const clean = { ...source, place: { clean: true } };
      this.config = { source: clean, saved: readSaved(clean) };
    }
  }

  runtimeOf(home: Session): SessionRuntime | undefined {
    return this.runtimes.getOrInsertComputed(home, () =>
      this.server.sessions.values().find(({ session }) => session === home),
    );
  }

  async open({ name, cwd, size, layout, defaults = this.start.defaults, prepare }: HomeRequest): Promise<void> {
    const { server } = this;
    if (server.sessions.size > 0) await this.foldersAreReady();
    server.checkRoomForSession();
    const { source, saved } = this.currentConfig();
    const startup = {
      ...{ cwd, size: clampWindow(size), layout, defaults, source, saved, startLayers: [AS_TMUX, {}] },
      startFlags: { debug: this.start.isVerbose || undefined, asTmux: true },
      isShared: saved.layer.options?.web_sharing === "on",
      isWatchable: saved.layer.options?.web_sharing === "on",
    };
    const runtime = this.addUnderFreeName(newKey(), name, startup);
    this.watch(runtime);
    prepare(runtime.session);
    await runtime.open(layout);
  }

  /** Opens a saved session under its own name, or throws. */
  async reopen(startup: StartupConfig, prepare: (home: Session) => void): Promise<void> {
    this.server.checkRoomForSession();
    const asTmux = { ...startup, startLayers: [AS_TMUX, {}], startFlags: { ...startup.startFlags, asTmux: true } };
    const runtime = this.server.addSession(newKey(), asTmux);
    this.watch(runtime);
    prepare(runtime.session);
    await runtime.open(startup.layout);
  }

  async rename(home: Session, wanted: string): Promise<void> {
    await this.foldersAreReady();
    for (const name of this.namesFor(wanted, home.name)) {
      try {
        return await home.lifecycle.rename(name);
      } catch (error) {
        if (!isConflict(error)) throw error;
      }
    }
  }

  /** Those that have ended and still have their names. */
  leaving(): SessionRuntime[] {
    return [...this.server.sessions.values()].filter((runtime) => runtime.isEnding && !runtime.isNameFreed);
  }

  /** An ending session has a time limit of its own. */
  async haveLeft(runtimes: readonly SessionRuntime[]): Promise<void> {
    const { loop, sessions } = this.server;
    while (runtimes.some(({ key, isNameFreed }) => !isNameFreed && sessions.has(key)))
      await new Promise<void>((resolve) => loop.timer(resolve).setIn(POLL_MS));
  }

  private async foldersAreReady(): Promise<void> {
    await ownFoldersAnswer(this.server.files);
    await this.haveLeft(this.leaving());
  }

  private watch(runtime: SessionRuntime): void {
    runtime.events.subscribe(({ type }) => {
      if (type !== "session_ended") return;
      this.config = runtime.settings.kept();
      this.ending(runtime.session);
    });
  }

  /** Each session follows the files, so one that is running has them as they are now. */
  private currentConfig(): Omit<KeptSettings, "startLayers"> {
    this.config = this.server.runningSessions()[0]?.settings.kept() ?? this.config;
    if (!this.config) this.readConfig();
    return this.config!;
  }

  private addUnderFreeName(key: string, wanted: string, startup: Omit<StartupConfig, "name">): SessionRuntime {
    for (const names = this.namesFor(wanted); ; ) {
      try {
        return this.server.addSession(key, { ...startup, name: names.next().value });
      } catch (error) {
        if (!isConflict(error)) throw error;
      }
    }
  }

  /** The name itself, then with the socket's, then with numbers. One that has a save is never taken. */
  private *namesFor(wanted: string, own?: string): Generator<string, never> {
    const name = nearestName(wanted);
    const socket = nearestName(basename(this.start.socketPath).slice(0, 16));
    const stem = socket === "default" ? name : `${name}@${socket}`;
    for (const each of new Set([name, stem])) if (each === own || !isSaved(each)) yield each;
    for (let number = 2; ; number++) {
      const each = `${stem}-${number}`;
      if (each === own || (!isSaved(each) && !statsOf(lockPath(runtimeFolder(), each)))) yield each;
    }
  }
}
