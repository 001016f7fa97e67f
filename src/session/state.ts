// `Session` joins the plain data of model.ts to the ports and to what lives only while the server runs.

import type { UserError } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import type { AgentInfo } from "../protocol/agents.ts";
import type { Terminal } from "../vt/terminal.ts";
import type { SessionAdapter } from "./adapter.ts";
import type { Differ } from "./events/differ-memory.ts";
import type { EventLog } from "./events/event-log.ts";
import type { CliPipe } from "./events/pipes.ts";
import type { Client, Pane, SessionState, Tab } from "./model.ts";
import type { ClosedPanes } from "./panes/closed-panes.ts";
import type { SessionPorts } from "./ports.ts";
import type { TypedLog } from "./text/echo.ts";
import type { LineFeed } from "./text/line-feed.ts";
import type { SearchHistory } from "./text/search-history.ts";
import type { Highlighter, Pointer } from "./view/highlighter.ts";

export type * from "./model.ts";

/** A move of panes to another session. */
export interface Transfer {
  target: Session;
  /** Each pane that leaves, and what it becomes. */
  panes: ReadonlyMap<Pane, Pane>;
  /** Where they arrive, and the pane that was named if it was not a whole tab. */
  tab: Tab;
  pane?: Pane;
}

/** The other sessions. Panes move only between those of one server. */
export interface PeerPort {
  find(name: string): Session | undefined;
  whyNotFound(name: string): Promise<UserError>;
  /** The agents of all other sessions, in any server. It rejects if one does not answer. */
  listAgents(): Promise<AgentInfo[]>;
  /** Whether one of a session's clients runs in this pane. */
  isAttachedFrom(target: Session, pane: Pane): boolean;
  /**
   * Gives the target the screens and programs of panes that have their places there. `closeGap` takes them out of this
   * session, which ends if it has no tabs left. Its clients then go to the target.
   */
  handOver(transfer: Transfer, closeGap: () => void): void;
  follow(client: Client, transfer: Transfer): void;
}

export interface Session extends SessionState, SessionPorts {
  readonly peers: PeerPort;
  adapter?: SessionAdapter | undefined;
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
  readonly searchHistory: SearchHistory;
  /** What scripts have typed lately. */
  readonly typed: TypedLog;
  /** One for each pane whose lines a script is reading. */
  readonly lineFeeds: Map<Terminal, LineFeed>;
}
