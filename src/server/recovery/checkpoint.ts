import { allPanes } from "../../session/lookup.ts";
import type { Pane, Session, SessionState } from "../../session/state.ts";
import { snapshotOf, type TabSnapshot } from "../../session/tab-snapshots.ts";
import type { KeptSettings } from "../settings/config-source.ts";
import type { Records } from "./journal-scope.ts";
import type { ClientRecord } from "./records/client.ts";
import type { SessionRecord } from "./records/index.ts";

/** A new version must go on reading every released format: it is how a running session is upgraded. */
export const CHECKPOINT_FORMAT = 3;

export const SESSION_KEY = "session";

export function screenKey(uid: string): string {
  return `screen:${uid}`;
}

/** Input that a pane's program had not read yet when the session was upgraded. */
export function inputKey(uid: string): string {
  return `input:${uid}`;
}

export function countKey(stream: string): string {
  return `count:${stream}`;
}

/** The output that an upgrade found waiting for a pane's pipe. */
export function unpipedKey(uid: string): string {
  return `unpiped:${uid}`;
}

/** What a checkpoint holds besides the session's state. */
export interface RuntimeState {
  settings: KeptSettings;
  clients: ClientRecord[];
  pidOf(pane: Pane): number | undefined;
}

/** The session's own fields. Its tabs and panes have records of their own. */
function stateOf(session: Session): Omit<SessionState, "tabs" | "panes"> {
  const { name, createdAt, cwd, background, newTab, swaps, frameStyle, startFlags, isShared, isWatchable, next } =
    session;
  const { defaults, links, environment, mark, barsHidden } = session;
  const state = {
    name,
    createdAt,
    cwd,
    background,
    newTab,
    swaps,
    frameStyle,
    startFlags,
    isShared,
    isWatchable,
    next,
  };
  return { ...state, defaults, links, environment, mark, barsHidden } satisfies Record<
    Exclude<keyof SessionState, "tabs" | "panes">,
    unknown
  >;
}

/** One numeric key, as in a client's view, makes a whole `JSON.stringify` call four times slower. */
function stringifyByField(fields: object): string {
  return `{${Object.entries(fields).map(([name, value]) => `"${name}":${JSON.stringify(value)}`)}}`;
}

/**
 * Writes checkpoints. What has not changed is not written again: layouts, config and each snapshot of a tab have
 * records of their own, under keys that are never used twice. The session's record names them and is written last, so a
 * checkpoint that is cut short leaves the one before it whole.
 */
export class CheckpointWriter {
  private readonly keys = new WeakMap<object, string>();
  /** Keeps this writer's keys apart from those that earlier servers have left in the journal. */
  private readonly prefix = `${crypto.randomUUID().slice(-12)}:`;
  private keyCount = 0;
  /** The keys of the records that the last checkpoint names. */
  namedKeys: () => string[] = () => [];

  constructor(private readonly journal: Records) {}

  /** Returns the session's own record, for the caller to write. */
  write(session: Session, { settings, clients, pidOf }: RuntimeState): Uint8Array {
    const { tabs } = session;
    const state = stateOf(session);
    const editions = tabs.map((tab) => snapshotOf(session, tab));
    const all = allPanes(session);
    const record: SessionRecord = {
      format: CHECKPOINT_FORMAT,
      state: {
        ...state,
        newTab: this.share(state.newTab),
        swaps: this.share(state.swaps),
        defaults: this.share(state.defaults),
      },
      settings: { ...settings, saved: this.share(settings.saved), startLayers: this.share(settings.startLayers) },
      clients,
      tabs: editions.map((edition) => this.store(edition, () => this.tabRecord(edition, pidOf))),
      paneOrder: this.store(all, () => JSON.stringify(all.map(({ id }) => id))),
    };
    this.namedKeys = () => {
      const layouts = [state.newTab, state.swaps, ...tabs.flatMap(({ base, swaps }) => [base, swaps])];
      const shared = [state.defaults, settings.saved, settings.startLayers, ...layouts];
      return [record.paneOrder, ...record.tabs, ...shared.map(this.share)];
    };
    return Buffer.from(stringifyByField(record));
  }

  private tabRecord({ tab, panes, json }: TabSnapshot, pidOf: RuntimeState["pidOf"]): string {
    const pids = JSON.stringify(Object.fromEntries(panes.map((pane) => [pane.id, pidOf(pane)])));
    return `{"base":"${this.share(tab.base)}","swaps":"${this.share(tab.swaps)}","pids":${pids},"edition":${json}}`;
  }

  private readonly share = (value: object): string => this.store(value, () => JSON.stringify(value));

  /** Returns the key of the record that stands for `source`, which is written unless it is there already. */
  private store(source: object, json: () => string): string {
    const known = this.keys.get(source);
    if (known !== undefined && this.journal.has(known)) return known;
    const key = this.prefix + (this.keyCount++).toString(36);
    this.journal.put(key, Buffer.from(json()));
    this.keys.set(source, key);
    return key;
  }
}
