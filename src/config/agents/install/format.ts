// Edits of a settings file that are the same in JSON and TOML. Each is checked by reading its result back.

import { isDeepStrictEqual } from "node:util";

/** Keys of tables, and places in lists. */
export type KeyPath = readonly (string | number)[];

export interface Format {
  /** Throws if the text does not parse. */
  read(text: string): unknown;
  /** Adds a last member to a table or a list that exists. `result` is what the whole file should then hold. */
  add(text: string, path: KeyPath, value: unknown, result: unknown): string;
  remove(text: string, path: KeyPath, result: unknown): string;
}

type Container = Record<string | number, unknown>;

export function isTable(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (value as Container | undefined)?.[key], root);
}

function checked(format: Format, text: string, wanted: unknown): string {
  // Parsers differ in the prototypes that they give to tables.
  const plain = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value, (_, each) => (typeof each === "bigint" ? `${each}` : each)));
  if (isDeepStrictEqual(plain(format.read(text)), plain(wanted))) return text;
  throw new Error("its layout cannot be edited without changing other settings");
}

/** Adds a value, with any tables and lists on the way to it that are missing. */
export function addValue(format: Format, text: string, path: KeyPath, value: unknown): string {
  const root = format.read(text);
  const depth = path.findIndex((_, index) => valueAt(root, path.slice(0, index + 1)) === undefined);
  const [parentPath, key] = [path.slice(0, depth), path[depth]!];
  const parent = valueAt(root, parentPath);
  const isList = typeof key === "number";
  if (!(isList ? Array.isArray(parent) : isTable(parent)))
    throw new Error(`${parentPath.join(".") || "its top level"} is not ${isList ? "a list" : "an object"}`);
  const nested = path
    .slice(depth + 1)
    .reduceRight((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);
  (parent as Container)[key] = nested;
  return checked(format, format.add(text, [...parentPath, key], nested, root), root);
}

/** Removes a value, with the tables and lists that held nothing else. */
export function removeValue(format: Format, text: string, given: KeyPath): string {
  const root = format.read(text);
  let path = given;
  while (path.length > 1 && Object.keys(valueAt(root, path.slice(0, -1))!).length === 1) path = path.slice(0, -1);
  const [parent, key] = [valueAt(root, path.slice(0, -1)), path.at(-1)!];
  if (Array.isArray(parent)) parent.splice(key as number, 1);
  else delete (parent as Container)[key];
  return checked(format, format.remove(text, path, root), root);
}
