// What the readers of agents' transcripts share, so that a key in a declaration means the same to all of them.

import type { Database } from "bun:sqlite";

const DATABASE_WAIT_MS = 2000;

/** Undefined for a line that is not JSON, as the last is while it is being written. `trim` also drops a byte order mark. */
export function parseEntry(line = ""): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

/** The values at a path such as `message.content.text`. A list on the way stands for each of its items. */
export function valuesAt(entry: unknown, path: string | undefined): unknown[] {
  const child = (value: unknown, key: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key)
      ? (value as Record<string, unknown>)[key]
      : [];
  if (path === undefined) return [];
  return path.split(".").reduce((values: unknown[], key) => values.flatMap((value) => child(value, key)), [entry]);
}

export function valueAt(entry: unknown, path: string | undefined): unknown {
  return valuesAt(entry, path)[0];
}

/** Milliseconds since the epoch, from those or from a date. */
export function timeOf(value: unknown): number | undefined {
  return (typeof value === "string" ? Date.parse(value) : Number(value)) || undefined;
}

/** Opens an agent's database for reading. A query waits a while for the agent's own writes. */
export function openDatabase(path: string): Database {
  const sqlite: typeof import("bun:sqlite") = require("bun:sqlite");
  const database = new sqlite.Database(path, { readonly: true });
  database.run(`PRAGMA busy_timeout = ${DATABASE_WAIT_MS}`);
  return database;
}
