import { failed } from "../../base/errors.ts";
import type { ConfigLayer } from "../../config/layer.ts";
import { includedPaths, type Saved } from "../../config/load.ts";
import type { Options } from "../../config/options/options.ts";
import { reasonOf } from "../../os/files/files.ts";
import { PathFollower, type WatchServices } from "../../os/files/path-follower.ts";
import { changeIn, rereadSaved } from "./config-reading.ts";
import type { ConfigSource } from "./config-source.ts";

/** Following starts after the first frame, along with the first save, so that they share a file worker. */
const FIRST_LOOK_MS = 150;
/** Dotfile managers remove a file and then put it back. One that stays away for this long has been deleted. */
const ABSENCE_MS = 1000;

export interface SavedConfigListener {
  /** `warning` is the first one that the old file did not have, and `changed` has the options that it set otherwise. */
  reloaded(warning: string | undefined, changed: Partial<Options>): void;
  failed(error: unknown): void;
}

/** A config file and its themes, read again whenever they change. A reading that fails leaves the last good one. */
export class SavedConfig {
  /** Why the files could not be watched, the last time that was tried. */
  trouble: string | undefined;
  private readonly follower: PathFollower;
  /** The files are to be read even if they look unchanged. */
  private mustRead = false;
  private goneSince: number | undefined;
  /** What the file includes, while it fails to load. */
  private unread: string[] = [];

  constructor(
    private readonly services: WatchServices,
    readonly source: ConfigSource,
    public saved: Saved,
    private readonly listener: SavedConfigListener,
  ) {
    this.follower = new PathFollower(services, {
      paths: () => [...this.saved.watch, ...this.unread],
      refresh: (trouble) => this.refresh(trouble),
    });
  }

  get layer(): ConfigLayer {
    return this.saved.layer;
  }

  /** It need not exist. There is none for a session that was started to ignore all files. */
  get file(): string | undefined {
    return this.source.place.clean ? undefined : this.saved.watch[0];
  }

  /** Starts following the files, and looks for a change since they were read. */
  watch(): void {
    this.follower.refreshIn(FIRST_LOOK_MS);
  }

  close(): void {
    this.follower.close();
  }

  reload(): Promise<void> {
    this.mustRead = true;
    return this.follower.refreshNow();
  }

  private async refresh(trouble: unknown): Promise<void> {
    const { files } = this.services;
    const { watch, stamps } = this.saved;
    const [path = "/"] = watch;
    const lastTrouble = this.trouble;
    this.trouble = trouble
      ? `The config may not be reloaded when it changes: ${reasonOf(trouble).replace(/\.$/, "")}.`
      : undefined;
    try {
      const change = await files.run(path, changeIn, { watch, stamps });
      if (change !== "gone") this.goneSince = undefined;
      else if (this.mayComeBack()) return;
      if (change !== "none" || this.mustRead) {
        this.mustRead = false;
        this.adopt(await files.run(path, rereadSaved, this.source, stamps[0] ? this.file : undefined));
      } else if (this.trouble && !lastTrouble) this.listener.failed(failed(this.trouble));
    } catch (error) {
      this.mustRead = true;
      if (!lastTrouble || !this.trouble) this.listener.failed(error);
      const included = await files.run(path, includedPaths, path, this.source.cwd).catch(() => []);
      this.unread = included.filter((each) => !watch.includes(each));
    }
  }

  private mayComeBack(): boolean {
    this.goneSince ??= performance.now();
    const left = this.goneSince + ABSENCE_MS - performance.now();
    if (left > 0) this.follower.refreshIn(left);
    return left > 0;
  }

  private adopt(saved: Saved): void {
    const before = this.saved;
    this.saved = saved;
    this.unread = [];
    this.goneSince = undefined;
    const withoutPlace = (warning: string): string => warning.split("\n")[0]!.replace(/:\d+:\d+/, "");
    const known = new Set(before.warnings.map(withoutPlace));
    const changed = Object.entries(this.layer.options ?? {}).filter(
      ([name, value]) => !Bun.deepEquals(value, before.layer.options?.[name as keyof Options]),
    );
    this.listener.reloaded(
      this.trouble ?? saved.warnings.find((warning) => !known.has(withoutPlace(warning))),
      Object.fromEntries(changed),
    );
  }
}
