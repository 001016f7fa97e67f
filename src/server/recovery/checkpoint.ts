import type { Journal } from "../../os/journal.ts";
import { failed } from "../../protocol/errors.ts";
import type { Client, PaneId, Session, SessionState, Tab } from "../../session/state.ts";
import type { KeptSettings, PersonalSettings } from "../settings.ts";

/** A new version must go on reading every earlier format: it is how a running session is upgraded. */
export const CHECKPOINT_FORMAT = 1;

const SESSION_KEY = "session";
const SHARED_PREFIX = "shared:";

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
  settings?: PersonalSettings;
};

export interface Checkpoint {
  state: SessionState;
  settings: KeptSettings;
  /** The one that typed last comes first. With nobody attached, that is the stand-in. */
  clients: KeptClient[];
  pids: Record<PaneId, number>;
}

/** In the journal, each of these fields holds the key of a record of its own. */
const SHARED = { state: ["newTab", "swaps"], tab: ["base", "swaps"], settings: ["saved", "startLayers"] } as const;

function mapFields<Holder extends object>(
  holder: Holder,
  fields: readonly (keyof Holder)[],
  convert: (value: never) => unknown,
): Holder {
  return { ...holder, ...Object.fromEntries(fields.map((field) => [field, convert(holder[field] as never)])) };
}

function mapShared({ state, settings, ...rest }: Checkpoint, convert: (value: never) => unknown): Checkpoint {
  const tabs = state.tabs.map((tab: Tab) => mapFields(tab, SHARED.tab, convert));
  return {
    ...rest,
    state: { ...mapFields(state, SHARED.state, convert), tabs },
    settings: mapFields(settings, SHARED.settings, convert),
  };
}

export function stateOf({ config, clients, watchers, standIn, host, ...state }: Session): SessionState {
  return state;
}

/** A key that is a number, as in a client's view, makes `JSON.stringify` four times as slow over all that it is given. */
function stringifyByField(fields: Record<string, object | number>): string {
  return `{${Object.entries(fields).map(([name, value]) => `"${name}":${JSON.stringify(value)}`)}}`;
}

/** Writes checkpoints. Layouts and config are large and immutable, so each is written once, not with every action. */
export class CheckpointWriter {
  private readonly keys = new WeakMap<object, string>();

  constructor(readonly journal: Journal) {}

  write(checkpoint: Checkpoint): void {
    const wanted = new Set([SESSION_KEY]);
    const stored = mapShared(checkpoint, (value: object) => {
      const key = this.keys.getOrInsertComputed(value, () => SHARED_PREFIX + crypto.randomUUID());
      if (!this.journal.has(key)) this.journal.put(key, Buffer.from(JSON.stringify(value)));
      wanted.add(key);
      return key;
    });
    this.journal.put(SESSION_KEY, Buffer.from(stringifyByField({ format: CHECKPOINT_FORMAT, ...stored })));
    for (const pane of Object.values(checkpoint.state.panes))
      wanted.add(this.keys.getOrInsertComputed(pane, () => screenKey(pane.uid)));
    this.journal.keepOnly((key) => wanted.has(key));
  }
}

export function readCheckpoint(journal: Journal): Checkpoint {
  const json = (key: string): unknown => {
    const bytes = journal.get(key);
    if (!bytes) throw failed(`The session's checkpoint lacks its record "${key}".`);
    return JSON.parse(bytes.toString());
  };
  const { format, ...stored } = json(SESSION_KEY) as Checkpoint & { format: number };
  if (format > CHECKPOINT_FORMAT) {
    throw failed(
      `The session's checkpoint has format ${format}, and this version of girih reads up to ${CHECKPOINT_FORMAT}.`,
    );
  }
  const shared = new Map<string, unknown>();
  return mapShared(stored, (key: string) => shared.getOrInsertComputed(key, json));
}
