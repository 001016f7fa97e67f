import type { Journal } from "../../os/journal.ts";
import { failed } from "../../protocol/errors.ts";
import { type Edition, editionOf } from "../../session/editions.ts";
import { allPanes } from "../../session/lookup.ts";
import type { Client, Pane, PaneId, Session, SessionState, Tab } from "../../session/state.ts";
import type { KeptSettings, PersonalSettings } from "../settings.ts";

/** A new version must go on reading every earlier format: it is how a running session is upgraded. */
export const CHECKPOINT_FORMAT = 2;

const SESSION_KEY = "session";
/** Looking for records that are no longer needed goes through them all, so it is not done with every checkpoint. */
const WRITES_BETWEEN_SWEEPS = 64;

export function screenKey(uid: string): string {
  return `screen:${uid}`;
}

/** Input that a pane's program had not read yet when the session was upgraded. */
export function inputKey(uid: string): string {
  return `input:${uid}`;
}

/** What a client finds as it left it when it comes back. */
export type KeptClient = Pick<
  Client,
  "id" | "view" | "mode" | "size" | "dark" | "group" | "mobileWishes" | "mobile"
> & {
  /** Earlier versions did not keep it. */
  marking?: boolean;
  settings?: PersonalSettings;
};

export interface Checkpoint {
  state: SessionState;
  settings: KeptSettings;
  /** The one that typed last comes first. With nobody attached, that is the stand-in. */
  clients: KeptClient[];
  pids: Record<PaneId, number>;
}

/** What a checkpoint holds besides the session's state. */
export interface Surroundings extends Pick<Checkpoint, "settings" | "clients"> {
  /** A pane's process starts and ends only with a change to the pane, so the pid is kept with its tab. */
  pidOf(pane: Pane): number | undefined;
}

/** In the journal, each of these fields holds the key of a record of its own. */
const SHARED = { state: ["newTab", "swaps"], tab: ["base", "swaps"], settings: ["saved", "startLayers"] } as const;

interface SessionRecord extends Pick<Checkpoint, "settings" | "clients"> {
  format: typeof CHECKPOINT_FORMAT;
  state: Omit<SessionState, "tabs" | "panes">;
  /** The keys of the tabs' records. */
  tabs: string[];
  /** The key of a list of all the panes' ids, oldest first. */
  paneOrder: string;
}

interface TabRecord extends Pick<Tab, "base" | "swaps">, Pick<Checkpoint, "pids"> {
  edition: Omit<Edition, "json">;
}

/** In format 1 the session's record had the tabs, the panes and the pids in it. */
type FirstSessionRecord = Checkpoint & { format: 1 };

function mapFields<Holder extends object>(
  holder: Holder,
  fields: readonly (keyof Holder)[],
  convert: (value: never) => unknown,
): Holder {
  return { ...holder, ...Object.fromEntries(fields.map((field) => [field, convert(holder[field] as never)])) };
}

/** A key that is a number, as in a client's view, makes `JSON.stringify` four times as slow over all that it is given. */
function stringifyByField(fields: object): string {
  return `{${Object.entries(fields).map(([name, value]) => `"${name}":${JSON.stringify(value)}`)}}`;
}

/**
 * Writes checkpoints. What has not changed is not written again: layouts, config and each edition of a tab have records
 * of their own, under keys that are never used twice. The session's record names them and is written last, so a
 * checkpoint that is cut short leaves the one before it whole.
 */
export class CheckpointWriter {
  private readonly keys = new WeakMap<object, string>();
  /** Keeps this writer's keys apart from those that earlier servers have left in the journal. */
  private readonly prefix = `${crypto.randomUUID().slice(-12)}:`;
  private keyCount = 0;
  private writeCount = 0;

  constructor(readonly journal: Journal) {}

  write(session: Session, { settings, clients, pidOf }: Surroundings): void {
    const { config, clients: attached, watchers, standIn, host, tabs, panes, ...state } = session;
    const editions = tabs.map((tab) => editionOf(session, tab));
    const all = allPanes(session);
    const record: SessionRecord = {
      format: CHECKPOINT_FORMAT,
      state: mapFields(state, SHARED.state, this.share),
      settings: mapFields(settings, SHARED.settings, this.share),
      clients,
      tabs: editions.map((edition) => this.store(edition, () => this.tabRecord(edition, pidOf))),
      paneOrder: this.store(all, () => JSON.stringify(all.map(({ id }) => id))),
    };
    this.journal.put(SESSION_KEY, Buffer.from(stringifyByField(record)));
    if (this.writeCount++ % WRITES_BETWEEN_SWEEPS > 0) return;
    const shared = [
      ...SHARED.state.map((field) => state[field]),
      ...SHARED.settings.map((field) => settings[field]),
      ...SHARED.tab.flatMap((field) => tabs.map((tab) => tab[field])),
    ];
    const screens = all.map(({ uid }) => screenKey(uid));
    const wanted = new Set([SESSION_KEY, record.paneOrder, ...record.tabs, ...shared.map(this.share), ...screens]);
    this.journal.keepOnly((key) => wanted.has(key));
  }

  private tabRecord({ tab, panes, json }: Edition, pidOf: Surroundings["pidOf"]): string {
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

function joinTabs({ state, settings, clients, ...keys }: SessionRecord, json: (key: string) => unknown): Checkpoint {
  const records = keys.tabs.map(json) as TabRecord[];
  const tabs = records.map(({ edition, base, swaps }) => ({ ...edition.tab, base, swaps }));
  const byId = new Map(records.flatMap(({ edition }) => edition.panes).map((pane) => [pane.id, pane]));
  const inOrder = (json(keys.paneOrder) as PaneId[]).flatMap((id) => byId.get(id) ?? []);
  const panes = Object.fromEntries(inOrder.map((pane) => [pane.id, pane]));
  const pids = Object.fromEntries(records.flatMap((record) => Object.entries(record.pids)));
  return { state: { ...state, tabs, panes }, settings, clients, pids };
}

export function readCheckpoint(journal: Journal): Checkpoint {
  const json = (key: string): unknown => {
    const bytes = journal.get(key);
    if (!bytes) throw failed(`The session's checkpoint lacks its record "${key}".`);
    return JSON.parse(bytes.toString());
  };
  const stored = json(SESSION_KEY) as SessionRecord | FirstSessionRecord;
  if (stored.format > CHECKPOINT_FORMAT) {
    throw failed(
      `The session's checkpoint has format ${stored.format}, and this version of girih reads up to ${CHECKPOINT_FORMAT}.`,
    );
  }
  const { state, settings, clients, pids } = stored.format === 1 ? stored : joinTabs(stored, json);
  const records = new Map<string, unknown>();
  const shared = (key: string): unknown => records.getOrInsertComputed(key, json);
  const tabs = state.tabs.map((tab: Tab) => mapFields(tab, SHARED.tab, shared));
  return {
    state: { ...mapFields(state, SHARED.state, shared), tabs },
    settings: mapFields(settings, SHARED.settings, shared),
    clients,
    pids,
  };
}
