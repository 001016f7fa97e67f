// The checkpoint's records: every field that is stored, with its type. Running sessions of every release are read
// through these, so a stored name or meaning never changes without a new format and a migration. The type checker
// compares each list of fields with its in-memory type, and test/server/fixtures has checkpoints that releases have
// written.

import type { Limits, ProcessDefaults } from "../../../base/process-defaults.ts";
import {
  dictionary,
  flag,
  integer,
  list,
  nullable,
  oneOf,
  optional,
  record,
  type Shape,
  text,
  tuple,
} from "../../../base/shape.ts";
import { FRAME_STYLES } from "../../../config/options/options.ts";
import type { StartFlags } from "../../../protocol/messages.ts";
import type { FloatingPane, Pane, PaneId, SessionState, Tab } from "../../../session/state.ts";
import type { ConfigSource } from "../../settings/config-source.ts";
import { type ClientRecord, client } from "./client.ts";
import { configSource } from "./config.ts";
import { rect, size, tiling } from "./layout.ts";
import { pane } from "./pane.ts";

/** The key of another record in the journal. What is large and seldom changes has a record of its own. */
type Key = string;

type WithKeys<Holder, Name extends keyof Holder> = Omit<Holder, Name> & Record<Name, Key>;

/** The root. It is written last, so the records that it names are all there. */
export interface SessionRecord {
  format: number;
  state: WithKeys<Omit<SessionState, "tabs" | "panes" | "defaults">, "newTab" | "swaps"> & { defaults?: Key };
  settings: { source: ConfigSource; saved: Key; startLayers: Key };
  /** The client that typed last comes first. With nobody attached, that is the headless client. */
  clients: ClientRecord[];
  tabs: Key[];
  /** A list of all the panes' ids, oldest first. */
  paneOrder: Key;
}

export interface TabRecord {
  base: Key;
  swaps: Key;
  /** A pane's process starts and ends only with a change to the pane, so the pid is kept with its tab. */
  pids: Record<PaneId, number>;
  edition: { tab: Omit<Tab, "base" | "swaps">; panes: readonly Pane[] };
}

const state = record<SessionRecord["state"]>({
  name: text,
  createdAt: integer,
  cwd: text,
  background: optional(list(pane)),
  newTab: text,
  swaps: text,
  frameStyle: oneOf(...FRAME_STYLES),
  barsHidden: optional(flag),
  startFlags: optional(
    record<StartFlags>({
      maxPanes: optional(integer),
      dataFolder: optional(text),
      debug: optional(flag),
      asTmux: optional(flag),
    }),
  ),
  isShared: optional(flag),
  isWatchable: optional(flag),
  next: record<SessionState["next"]>({ terminal: integer, plugin: integer, tab: integer }),
  defaults: optional(text),
  links: optional(record<NonNullable<SessionState["links"]>>({ shims: optional(text), agent: optional(text) })),
  environment: dictionary(nullable(text)),
  mark: integer,
});

export const sessionRecord: Shape<SessionRecord> = record<SessionRecord>({
  format: integer,
  state,
  settings: record<SessionRecord["settings"]>({ source: configSource, saved: text, startLayers: text }),
  clients: list(client),
  tabs: list(text),
  paneOrder: text,
});

export const processDefaults: Shape<ProcessDefaults> = record<ProcessDefaults>({
  variables: dictionary(text),
  limits: optional(list(tuple<Limits[number]>(text, text))),
  umask: optional(integer),
  terminal: optional(text),
});

const swapPlace = record<Tab["swap"]["tiled"]>({ index: integer, dirty: flag });

const tab = record<TabRecord["edition"]["tab"]>({
  id: integer,
  name: optional(text),
  previousName: optional(text),
  size,
  ownSize: optional(size),
  tiling,
  floating: list(record<FloatingPane>({ id: text, rect })),
  floatingShown: flag,
  fullscreen: optional(
    record<NonNullable<Tab["fullscreen"]>>({ paneId: text, coversBars: flag, behind: optional(text) }),
  ),
  synced: flag,
  swap: record<Tab["swap"]>({ tiled: swapPlace, floating: swapPlace }),
  floatingViewport: optional(rect),
  layoutCwd: optional(text),
  growth: optional(record<NonNullable<Tab["growth"]>>({ paneId: text, steps: list(tiling) })),
});

export const tabRecord: Shape<TabRecord> = record<TabRecord>({
  base: text,
  swaps: text,
  pids: dictionary(integer),
  edition: record<TabRecord["edition"]>({ tab, panes: list(pane) }),
});
