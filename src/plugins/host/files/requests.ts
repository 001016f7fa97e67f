import { failed, messageOf } from "../../../base/errors.ts";
import { NoAnswer } from "../../../os/files/file-workers.ts";
import type { PluginContext } from "../../api/define.ts";
import { FileSystemCreate, FileSystemDelete, FileSystemUpdate } from "../../api/events/files.ts";
import { type FileInfo, HostView } from "./host-view.ts";
import { type Changes, type FolderCount, TreeWatch } from "./tree-watch.ts";

const MAX_WAITING_SCANS = 4096;

/** A session's instances that watch the same folder in the same way share the watch. */
const sessionWatches = (): { trees: Map<string, TreeWatch>; count: FolderCount } => ({
  trees: new Map(),
  count: { folders: 0 },
});
const createRequests = (context: PluginContext): FileRequests => new FileRequests(context);

function viewOf({ folders, isBuiltin, services }: PluginContext): HostView {
  return new HostView({ mounts: folders.mounts, isTrusted: isBuiltin }, services.files);
}

/** The scans and the watch that one instance has asked for. They end with it. */
export class FileRequests {
  private view: HostView;
  private lastScan: Promise<unknown> = Promise.resolve();
  private waitingScans = 0;
  private watching: { isShallow: boolean; started: Promise<unknown>; stop(): void } | undefined;
  private tellOfOpenings: ((files: FileInfo[]) => void) | undefined;

  static of(context: PluginContext): FileRequests {
    return context.perInstance(createRequests);
  }

  constructor(private readonly context: PluginContext) {
    this.view = viewOf(context);
    const moved = (): void => {
      this.view = viewOf(context);
      this.renewWatch();
    };
    context.folders.listeners.add(moved);
    context.signal.addEventListener("abort", () => {
      context.folders.listeners.delete(moved);
      this.watching?.stop();
    });
  }

  /** Scans run in turn. One whose `/host` has moved meanwhile is dropped, since its paths would mislead. */
  scan(path: string): Promise<void> {
    if (this.waitingScans >= MAX_WAITING_SCANS) throw failed(`${MAX_WAITING_SCANS} scans are already waiting.`);
    const { view, context } = this;
    const isWanted = (): boolean => view === this.view && !context.signal.aborted;
    const scan = this.lastScan.then(async () => {
      // A change after the listing must reach the watch.
      await this.watching?.started;
      if (!isWanted()) return;
      const { folder, entries, isPartial } = await view.list(path);
      entries.sort((one, other) => (one.path < other.path ? -1 : 1));
      // A link into a mount that has hung costs the sizes, and not the listing.
      const files = await view.describe(entries.map((entry) => entry.path)).catch((error: unknown) => {
        if (error instanceof NoAnswer) return entries;
        throw error;
      });
      if (isWanted()) context.send(FileSystemUpdate, { files, scan: { folder, isPartial } });
    });
    this.waitingScans++;
    this.lastScan = scan
      .catch((error) => context.services.log.warn(`${context.url}: ScanHostFolder: ${messageOf(error)}`))
      .finally(() => this.waitingScans--);
    return scan;
  }

  /** From now until `signal` is aborted, its watch tells of the files that are opened too. */
  followOpenings(tell: (files: FileInfo[]) => void, signal: AbortSignal): void {
    const change = (next: typeof this.tellOfOpenings): void => {
      this.tellOfOpenings = next;
      this.renewWatch();
    };
    change(tell);
    signal.addEventListener("abort", () => change(undefined));
  }

  async watch(isShallow: boolean): Promise<void> {
    const { view, context } = this;
    if (context.signal.aborted) return;
    const scope = { isShallow, tellsOfOpenings: this.tellOfOpenings !== undefined };
    const key = JSON.stringify([view.root, view.isTrusted, scope]);
    const { trees, count } = context.perSession(sessionWatches);
    const tree = trees.getOrInsertComputed(key, () => new TreeWatch(view, scope, context.services, count));
    const tell = ({ created, updated, deleted, opened }: Changes): void => {
      if (opened.length > 0) this.tellOfOpenings?.(opened);
      if (created.length > 0) context.send(FileSystemCreate, { files: created });
      if (updated.length > 0) context.send(FileSystemUpdate, { files: updated });
      if (deleted.length > 0) context.send(FileSystemDelete, { files: deleted });
    };
    tree.listeners.add(tell);
    this.watching?.stop();
    const stop = (): void => {
      tree.listeners.delete(tell);
      if (tree.listeners.size > 0) return;
      tree.close();
      trees.delete(key);
    };
    this.watching = { isShallow, started: tree.started, stop };
    await tree.started;
  }

  private renewWatch(): void {
    if (this.watching) void this.watch(this.watching.isShallow);
  }
}
