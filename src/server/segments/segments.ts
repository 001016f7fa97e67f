import { hostname } from "node:os";
import { formatTime, periodMs } from "../../base/time-format.ts";
import type { Segment } from "../../config/segments.ts";
import type { SegmentText } from "../../plugins/api/view.ts";
import type { SessionEvent } from "../../session/events/bus.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { allPanesOf } from "../../session/lookup.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Client, Pane } from "../../session/state.ts";
import { branchOf, CommandOutput, type Reading, type Source, type SourceServices, ticker } from "./sources.ts";

const DEFAULT_FORMAT = "%H:%M";
const DEFAULT_INTERVAL_SECONDS = 15;

/** Finds or starts the source with a key, and notes that it is in use. */
type Use = (key: string, start: () => Source) => Reading | undefined;

function directoryOf(process: ProcessInfo | undefined): string | undefined {
  return process?.worker.cwd ?? process?.cwd;
}

function fromHome(folder: string, home: string | undefined): string {
  const top = home?.replace(/\/+$/, "");
  return top && `${folder}/`.startsWith(`${top}/`) ? `~${folder.slice(top.length)}` : folder;
}

/**
 * The texts of a session's segments. A frame only reads what is known already. Clients share the timers, watches and
 * commands behind them, and each of those ends as soon as nobody sees its segment.
 */
export class Segments {
  private readonly sources = new Map<string, Source>();
  /** The bar that each client last saw segments in, and the sources that they had. */
  private readonly shown = new Map<Client, { bar: Pane; keys: ReadonlySet<string> }>();
  private readonly directories = new WeakMap<Pane, string | undefined>();
  private readonly runs = new Map<string, Promise<unknown>>();

  constructor(
    private readonly services: SourceServices,
    private readonly redraw: () => void,
  ) {
    services.session.events.subscribe((event) => this.handle(event));
  }

  /** Those that have something to say, if the client sees `bar`. */
  read(client: Client, bar: Pane): SegmentText[] {
    if (!this.sees(client, bar)) return [];
    const keys = new Set<string>();
    const use: Use = (key, start) => {
      keys.add(key);
      return this.sources.getOrInsertComputed(key, start).reading;
    };
    const texts = client.config.segments.flatMap((segment) => {
      const { kind, label, maxWidth } = segment;
      const reading = this.readOne(segment, client, use);
      return reading?.text ? { kind, label, maxWidth, ...reading } : [];
    });
    this.shown.set(client, { bar, keys });
    this.closeUnused();
    return texts;
  }

  private readOne(segment: Segment, client: Client, use: Use): Reading | undefined {
    const { services, redraw } = this;
    const { session } = services;
    switch (segment.kind) {
      case "session":
        return { text: session.name };
      case "host":
        return { text: hostname().split(".")[0]! };
      case "directory":
        return { text: fromHome(this.focusedDirectory(client) ?? "", session.defaults.variables.HOME) };
      case "branch": {
        const folder = this.focusedDirectory(client);
        return folder === undefined ? undefined : use(`branch ${folder}`, () => branchOf(services, folder, redraw));
      }
      case "clock": {
        const { format = DEFAULT_FORMAT } = segment;
        const period = periodMs(format);
        use(`clock ${period}`, () => ticker(services.loop, period, redraw));
        return { text: formatTime(format, new Date()) };
      }
      case "command": {
        const { line = "", interval = DEFAULT_INTERVAL_SECONDS, followDirectory } = segment;
        const cwd = followDirectory ? this.focusedDirectory(client) : session.cwd;
        if (cwd === undefined) return undefined;
        const command = { line, cwd, intervalMs: interval * 1000 };
        return use(JSON.stringify(command), () => new CommandOutput(services, command, this.runs, redraw));
      }
    }
  }

  /** Asked of the system once for a pane. After that, the process watch reports each change. */
  private focusedDirectory(client: Client): string | undefined {
    const { session } = this.services;
    const pane = focusedPane(session, client);
    if (!pane) return undefined;
    const known = this.directories.getOrInsertComputed(pane, () =>
      pane.program.kind === "plugin" ? undefined : directoryOf(session.processes.inspect(pane)),
    );
    return known ?? pane.cwd;
  }

  private sees(client: Client, bar: Pane): boolean {
    const { session } = this.services;
    const isAttached = session.clients.includes(client) || session.watchers.includes(client);
    if (!isAttached || session.tabs.length === 0 || client.config.segments.length === 0) return false;
    const slot = arrangeFor(session, client).slots.get(bar.id);
    return slot?.shown === true && slot.inner.rows > 0;
  }

  private handle(event: SessionEvent): void {
    if (event.type === "pane_inspected") this.noteDirectory(event.pane, directoryOf(event.process));
    else if (event.type === "session_changed" || event.type === "session_ended") {
      for (const [client, { bar }] of this.shown) {
        if (event.type === "session_ended" || !this.seesAnyLike(client, bar)) this.shown.delete(client);
      }
      this.closeUnused();
    }
  }

  /** Each tab has a bar of its own. A client that goes to another tab keeps its sources, so no command runs again. */
  private seesAnyLike(client: Client, { program }: Pane): boolean {
    const { session } = this.services;
    const tab = session.tabs.find(({ id }) => id === client.view.tabId);
    const isLike = (pane: Pane): boolean =>
      pane.program.kind === "plugin" && program.kind === "plugin" && pane.program.url === program.url;
    return tab !== undefined && allPanesOf(session, tab).some((pane) => isLike(pane) && this.sees(client, pane));
  }

  private noteDirectory(pane: Pane, folder: string | undefined): void {
    // A process that is ending has no directory.
    if (folder === undefined || !this.directories.has(pane) || this.directories.get(pane) === folder) return;
    this.directories.set(pane, folder);
    this.redraw();
  }

  private closeUnused(): void {
    for (const [key, source] of this.sources) {
      if (this.shown.values().some(({ keys }) => keys.has(key))) continue;
      source.close();
      this.sources.delete(key);
    }
  }
}
