// `Session` joins the plain data of model.ts to the ports and to what lives only while the server runs.

import type { Config } from "../config/config.ts";
import type { Terminal } from "../vt/terminal.ts";
import type { Differ } from "./events/differ-memory.ts";
import type { EventLog } from "./events/event-log.ts";
import type { CliPipe } from "./events/pipes.ts";
import type { Client, SessionState } from "./model.ts";
import type { ClosedPanes } from "./panes/closed-panes.ts";
import type { SessionPorts } from "./ports.ts";
import type { LineFeed } from "./text/line-feed.ts";
import type { Highlighter, Pointer } from "./view/highlighter.ts";

export type * from "./model.ts";

export interface Session extends SessionState, SessionPorts {
  config: Config;
  /** Those attached, oldest first. */
  clients: Client[];
  /** Those that only look. Each sees what the client that typed last sees. */
  watchers: Client[];
  /** Acts while nobody is attached, so that there is always an active tab and a focused pane. */
  readonly headlessClient: Client;
  /** Rises with every change but a pane's output. Caches of derived state are keyed by it. */
  revision: number;
  needsReconcile: boolean;
  /** The tabs that were in view at the last `reconcile`. */
  lastViewedTabIds: ReadonlySet<number>;
  readonly highlighters: Set<Highlighter>;
  readonly pointers: Map<Client, Pointer>;
  readonly differ: Differ;
  readonly eventLog: EventLog;
  readonly closedPanes: ClosedPanes;
  /** The open pipes of `girih pipe`, by id. */
  readonly pipes: Map<string, CliPipe>;
  /** One for each pane whose lines a script is reading. */
  readonly lineFeeds: Map<Terminal, LineFeed>;
}
