import type { ConfigLayer } from "../config/layer.ts";
import { findConfig, isOutdated, type Saved } from "../config/load.ts";
import type { Options } from "../config/options.ts";
import { reasonOf } from "../os/files.ts";
import type { Loop, Timer } from "../os/loop.ts";
import { watchPaths } from "../os/watch.ts";
import { type ConfigSource, readSaved } from "./founding.ts";

/** Saving a file takes an editor several steps, and only the last leaves it whole. */
export const SAVE_SETTLES_MS = 50;

export interface SavedConfigListener {
  /** `warning` is the first one that the old file did not have, and `changed` has the options that it set otherwise. */
  reloaded(warning: string | undefined, changed: Partial<Options>): void;
  failed(error: unknown): void;
}

/** A config file and its themes, read again whenever they change. A reading that fails leaves the last good one. */
export class SavedConfig {
  /** Why the files could not be watched, the last time that was tried. */
  trouble: string | undefined;
  private stopWatching: (() => void) | undefined;
  private readonly settled: Timer;

  constructor(
    loop: Loop,
    readonly source: ConfigSource,
    public saved: Saved,
    private readonly listener: SavedConfigListener,
  ) {
    this.settled = loop.timer(() => this.reload());
  }

  get layer(): ConfigLayer {
    return this.saved.layer;
  }

  /** It need not exist. There is none for a session that was started to ignore all files. */
  get file(): string | undefined {
    const { file, folder } = findConfig(this.source.place);
    return file ?? (folder && `${folder}/config.kdl`);
  }

  /** Starts following the files. A change since they were read has told no watcher, so it is looked for. */
  watch(): void {
    this.renewWatchers();
    if (isOutdated(this.saved)) this.settled.setIn(SAVE_SETTLES_MS);
  }

  /** The old watchers are kept until there are new ones, so that a passing shortage does not end reloading for good. */
  private renewWatchers(): void {
    try {
      const stop = watchPaths(this.saved.watch, () => this.settled.setIn(SAVE_SETTLES_MS));
      this.stopWatching?.();
      this.stopWatching = stop;
      this.trouble = undefined;
    } catch (error) {
      this.trouble = `The config may not be reloaded when it changes: ${reasonOf(error)}.`;
    }
  }

  close(): void {
    this.settled.cancel();
    this.stopWatching?.();
  }

  reload(): void {
    const before = this.saved;
    // Watching again comes first, so that a change made while reading is not missed.
    this.renewWatchers();
    try {
      this.saved = readSaved(this.source);
    } catch (error) {
      this.listener.failed(error);
      return;
    }
    if (!Bun.deepEquals(before.watch, this.saved.watch)) this.watch();
    const withoutPlace = (warning: string): string => warning.split("\n")[0]!.replace(/:\d+:\d+/, "");
    const known = new Set(before.warnings.map(withoutPlace));
    const changed = Object.entries(this.layer.options ?? {}).filter(
      ([name, value]) => !Bun.deepEquals(value, before.layer.options?.[name as keyof Options]),
    );
    this.listener.reloaded(
      this.trouble ?? this.saved.warnings.find((warning) => !known.has(withoutPlace(warning))),
      Object.fromEntries(changed),
    );
  }
}
