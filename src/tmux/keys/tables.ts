// Key tables: the defaults with the user's changes over them, and which table a client is in.

import { failed } from "../../base/errors.ts";
import { redraw, redrawAll } from "../draw/redraw.ts";
import type { CommandList } from "../language/syntax.ts";
import type { Binding, TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { type DefaultBinding, defaultTables } from "./defaults.ts";

export type KeyTable = ReadonlyMap<string, Binding>;
type Tables = Map<string, Map<string, Binding>>;

const MAX_CHANGED_BINDINGS = 10_000;

type Changes = NonNullable<TmuxServer["bindings"]>;

interface Built {
  tables: Tables;
  defaults: Set<string>;
  changes: Changes;
  changeCount: number;
}

/** By the stored changes, so that a server which has been restored builds its tables again. */
const built = new WeakMap<Changes, Built>();

/** A key's name has no space. */
function slotOf(table: string, key: string): string {
  return `${key} ${table}`;
}

function lazyBinding(server: TmuxServer, [, text, note, repeats]: DefaultBinding): Binding {
  let parsed: CommandList | undefined;
  return {
    note,
    repeats,
    get commands(): CommandList {
      parsed ??= server.commands.parse(text);
      return parsed;
    },
  };
}

function put(tables: Tables, name: string, key: string, binding: Binding | null): void {
  const table = tables.getOrInsertComputed(name, () => new Map());
  if (binding) table.set(key, binding);
  else table.delete(key);
  if (table.size === 0) tables.delete(name);
}

function builtFor(server: TmuxServer): Built {
  server.bindings ??= {};
  const changes = server.bindings;
  const known = built.get(changes);
  if (known) return known;
  const tables: Tables = new Map();
  const defaults = new Set<string>();
  for (const [name, bindings] of Object.entries(defaultTables())) {
    for (const binding of bindings) {
      put(tables, name, binding[0], lazyBinding(server, binding));
      defaults.add(slotOf(name, binding[0]));
    }
  }
  for (const [slot, binding] of Object.entries(changes)) {
    const space = slot.indexOf(" ");
    put(tables, slot.slice(space + 1), slot.slice(0, space), binding);
  }
  const result = { tables, defaults, changes, changeCount: Object.keys(changes).length };
  built.set(changes, result);
  return result;
}

/** By name. A table exists for as long as it has a key. */
export function keyTables(server: TmuxServer): ReadonlyMap<string, KeyTable> {
  return builtFor(server).tables;
}

export function requireKeyTable(server: TmuxServer, name: string): KeyTable {
  const table = keyTables(server).get(name);
  if (!table) throw failed(`table ${name} doesn't exist`);
  return table;
}

/** Null unbinds the key. */
export function setBinding(server: TmuxServer, table: string, key: string, binding: Binding | null): void {
  const state = builtFor(server);
  const slot = slotOf(table, key);
  const growth = Number(binding !== null || state.defaults.has(slot)) - Number(slot in state.changes);
  if (binding && state.changeCount + growth > MAX_CHANGED_BINDINGS)
    throw failed(`too many key bindings (the limit is ${MAX_CHANGED_BINDINGS})`);
  state.changeCount += growth;
  if (binding || state.defaults.has(slot)) state.changes[slot] = binding;
  else delete state.changes[slot];
  put(state.tables, table, key, binding);
  server.host.changed();
  // Clients forget which keys have no binding.
  redrawAll(server);
}

export function usualKeyTable(server: TmuxServer, { session }: TmuxClient): string {
  return option(server, "key-table", session) || "root";
}

export function setKeyTable(client: TmuxClient, name: string): void {
  if (client.keyTable === name) return;
  client.keyTable = name;
  // The status line may show it.
  redraw(client);
}

/** `switch-client -T`. */
export function switchKeyTable(server: TmuxServer, client: TmuxClient, name: string): void {
  if (name !== usualKeyTable(server, client)) requireKeyTable(server, name);
  setKeyTable(client, name);
}
