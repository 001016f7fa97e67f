import { failed } from "../../base/errors.ts";
import { list, type Shape, ShapeError, text } from "../../base/shape.ts";
import { paneIds } from "../../layout/tiling.ts";
import { ownVariables } from "../../os/process/caller-defaults.ts";
import type { PaneId, SessionState } from "../../session/state.ts";
import type { KeptSettings } from "../settings/config-source.ts";
import { CHECKPOINT_FORMAT, SESSION_KEY } from "./checkpoint.ts";
import type { Records } from "./journal-scope.ts";
import type { ClientRecord } from "./records/client.ts";
import { configLayer, savedConfig } from "./records/config.ts";
import { processDefaults, sessionRecord, tabRecord } from "./records/index.ts";
import { swapLayouts, tabSpec } from "./records/layout.ts";

const OLDEST_FORMAT = 2;

export interface Checkpoint {
  state: SessionState;
  settings: KeptSettings;
  /** The client that typed last comes first. */
  clients: ClientRecord[];
  pids: Record<PaneId, number>;
  /** Why each field that is unknown, or wrong and not essential, has been left out. */
  dropped: string[];
}

function parse(journal: Records, key: string, path: string): unknown {
  const bytes = journal.get(key);
  if (!bytes) throw new ShapeError(`${path} is missing`);
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new ShapeError(`${path} is not JSON`);
  }
}

function checkFormat(root: unknown): void {
  const format = (root as { format?: unknown } | null)?.format;
  if (typeof format !== "number" || (format >= OLDEST_FORMAT && format <= CHECKPOINT_FORMAT)) return;
  throw failed(
    `The session's checkpoint has format ${format}, and this version of girih reads ${OLDEST_FORMAT} to ${CHECKPOINT_FORMAT}.`,
  );
}

/** Checks that the ids which the session looks up unchecked all refer to existing tabs and panes. */
function checkReferences({ state: { tabs, panes }, clients }: Checkpoint): void {
  const leader = clients[0];
  // A session whose last pane has just moved to another has no tabs.
  if (!leader || (tabs.length > 0 && !tabs.some(({ id }) => id === leader.view.tabId)))
    throw new ShapeError("no client is in a tab");
  for (const tab of tabs) {
    const lost = [...paneIds(tab.tiling), ...tab.floating.map(({ id }) => id)].find(
      (id) => panes[id]?.tabId !== tab.id,
    );
    if (lost !== undefined) throw new ShapeError(`tab ${tab.id} lacks its pane ${lost}`);
  }
}

function readRecords(journal: Records): Checkpoint {
  const dropped: string[] = [];
  const place = (path: string): Parameters<Shape<unknown>>[1] => ({ path, dropped: (reason) => dropped.push(reason) });
  // Cache the records, so that tabs which shared a layout object still share it.
  const cache = new Map<string, unknown>();
  const read = <Value>(shape: Shape<Value>, key: string, path: string): Value =>
    cache.getOrInsertComputed(key, () => shape(parse(journal, key, path), place(path))) as Value;

  const root = parse(journal, SESSION_KEY, "session");
  checkFormat(root);
  const { state, settings, clients, ...keys } = sessionRecord(root, place("session"));
  const records = keys.tabs.map((key, index) => read(tabRecord, key, `tabs.${index}`));
  const tabs = records.map(({ edition, base, swaps }, index) => ({
    ...edition.tab,
    base: read(tabSpec, base, `tabs.${index}.base`),
    swaps: read(swapLayouts, swaps, `tabs.${index}.swaps`),
  }));
  const byId = new Map(records.flatMap(({ edition }) => edition.panes).map((pane) => [pane.id, pane]));
  const order = read(list(text), keys.paneOrder, "paneOrder");
  if (order.length !== byId.size || !order.every((id) => byId.has(id)))
    throw new ShapeError("paneOrder and the tabs name different panes");
  return {
    state: {
      ...state,
      // A session of 0.1.0 gave its panes the server's own variables.
      defaults: state.defaults ? read(processDefaults, state.defaults, "defaults") : { variables: ownVariables() },
      newTab: read(tabSpec, state.newTab, "newTab"),
      swaps: read(swapLayouts, state.swaps, "swaps"),
      tabs,
      panes: Object.fromEntries(order.map((id) => [id, byId.get(id)!])),
    },
    settings: {
      source: settings.source,
      saved: read(savedConfig, settings.saved, "savedConfig"),
      startLayers: read(list(configLayer), settings.startLayers, "startLayers"),
    },
    clients,
    pids: Object.fromEntries(records.flatMap(({ pids }) => Object.entries(pids))),
    dropped,
  };
}

/** Throws a `UserError` that names the field, if the session cannot be run from what is there. */
export function readCheckpoint(journal: Records): Checkpoint {
  try {
    const checkpoint = readRecords(journal);
    checkReferences(checkpoint);
    return checkpoint;
  } catch (error) {
    throw error instanceof ShapeError ? failed(`The session's checkpoint is damaged: ${error.message}.`) : error;
  }
}
