import { failed, messageOf } from "../../protocol/errors.ts";
import type { PluginContext } from "../contract/define.ts";
import { FileSystemCreate, FileSystemDelete, FileSystemUpdate } from "../events/files.ts";
import { HostView } from "./host-view.ts";
import { type Changes, TreeWatch } from "./tree-watch.ts";

const MAX_WAITING_SCANS = 4096;

/** Instances that watch the same folder in the same way share the watch. */
const watches = new Map<string, TreeWatch>();
const requests = new WeakMap<AbortSignal, FileRequests>();

/** The scans and the watch that one instance has asked for. They end with it. */
export class FileRequests {
  private view: HostView;
  private lastScan: Promise<unknown> = Promise.resolve();
  private waitingScans = 0;
  private watching: { isShallow: boolean; stop(): void } | undefined;

  static of(context: PluginContext): FileRequests {
    const own = requests.get(context.signal) ?? new FileRequests(context);
    requests.set(context.signal, own);
    return own;
  }

  private constructor(private readonly context: PluginContext) {
    this.view = new HostView(context);
    const moved = (): void => {
      this.view = new HostView(context);
      if (this.watching) this.watch(this.watching.isShallow);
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
      if (!isWanted()) return;
      const { folder, entries, isPartial } = await view.list(path);
      const files = await view.describe(entries.map((entry) => entry.path).sort());
      if (isWanted()) context.send(FileSystemUpdate, { files, scan: { folder, isPartial } });
    });
    this.waitingScans++;
    this.lastScan = scan
      .catch((error) => context.services.log.warn(`${context.url}: ScanHostFolder: ${messageOf(error)}`))
      .finally(() => this.waitingScans--);
    return scan;
  }

  watch(isShallow: boolean): void {
    const { view, context } = this;
    if (context.signal.aborted) return;
    const key = JSON.stringify([view.root, view.isTrusted, isShallow]);
    const tree = watches.get(key) ?? new TreeWatch(view, isShallow, context.services);
    watches.set(key, tree);
    const tell = ({ created, updated, deleted }: Changes): void => {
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
      watches.delete(key);
    };
    this.watching = { isShallow, stop };
  }
}
