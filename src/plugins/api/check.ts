import { invalid, UserError } from "../../base/errors.ts";
import { MAX_DEPTH, MAX_VALUES } from "../../protocol/protobuf.ts";
import type { Description, Field, Scalar, Shape } from "../../protocol/shape.ts";

// Values as script plugins send and get them. Bytes may also be sent as a text or as numbers, and null is absent.

const isByte = (json: unknown): boolean => Number.isInteger(json) && (json as number) >= 0 && (json as number) < 256;

const SCALARS: Readonly<Record<Scalar, readonly [expected: string, fits: (json: unknown) => boolean]>> = {
  uint: ["a whole number, 0 or more", (json) => Number.isSafeInteger(json) && (json as number) >= 0],
  int: ["a whole number", Number.isSafeInteger],
  float: ["a number", Number.isFinite],
  double: ["a number", Number.isFinite],
  bool: ["true or false", (json) => typeof json === "boolean"],
  text: ["a string", (json) => typeof json === "string"],
  bytes: [
    "a Uint8Array, a string or a list of bytes",
    (json) => json instanceof Uint8Array || (Array.isArray(json) && json.every(isByte)),
  ],
};

interface Place {
  /** Such as `file.path`; empty for the whole. */
  path: string;
  depth: number;
  /** Counts the values of the whole. */
  seen: { values: number };
  /** A conversion has made the value here, so its field names mean nothing to the sender. */
  isConverted?: boolean;
}

function subject({ path }: Place): string {
  return path === "" ? "The value" : `\`${path}\``;
}

function misfit(place: Place, json: unknown, expected: string): UserError {
  return invalid(`${subject(place)} ${json === undefined ? "is missing" : `must be ${expected}`}.`);
}

function formOf(json: unknown): string {
  if (Array.isArray(json) || json instanceof Uint8Array) return "a list";
  return typeof json === "object" ? "an object" : "a single value";
}

function check(shape: Description, given: unknown, place: Place): unknown {
  const json = given ?? undefined;
  if (place.depth > MAX_DEPTH) throw invalid(`A value is nested more than ${MAX_DEPTH} deep.`);
  if (++place.seen.values > MAX_VALUES) throw invalid(`A value holds more than ${MAX_VALUES} others.`);
  switch (shape.kind) {
    case "optional":
      return json === undefined ? undefined : check(shape.inner, json, place);
    case "converted":
      return checkConverted(shape, json, place);
    case "json":
      if (!shape.check) throw new Error("This shape cannot be taken from a plugin.");
      return convertAt(place, json, shape.check, json);
    case "presented":
      throw new Error("This shape cannot be taken from a plugin.");
    case "message":
      return checkMessage(shape.fields, json === undefined ? {} : json, place);
    case "list":
      if (json === undefined) return [];
      if (!Array.isArray(json)) throw misfit(place, json, "a list");
      return json.map((item, index) =>
        check(shape.item, item, { path: `${place.path}[${index}]`, depth: place.depth, seen: place.seen }),
      );
    case "choice": {
      const names = Object.values(shape.names);
      if (names.includes(json as string)) return json;
      throw misfit(place, json, `one of ${names.map((name) => JSON.stringify(name)).join(", ")}`);
    }
  }
  if (json === undefined && shape.kind === "bool") return false;
  if (shape.kind === "bytes" && (json === undefined || typeof json === "string")) return new TextEncoder().encode(json);
  const [expected, fits] = SCALARS[shape.kind];
  if (!fits(json)) throw misfit(place, json, expected);
  return shape.kind === "bytes" && Array.isArray(json) ? new Uint8Array(json) : json;
}

function checkMessage(fields: Readonly<Record<string, Field>>, json: unknown, place: Place): unknown {
  if (formOf(json) !== "an object") throw misfit(place, json, "an object");
  const given = json as Record<string, unknown>;
  const names = Object.keys(fields);
  const stray = place.isConverted ? undefined : Object.keys(given).find((name) => !names.includes(name));
  if (stray !== undefined)
    throw invalid(`${subject(place)} has no field ${JSON.stringify(stray)}. It has ${names.join(", ") || "none"}.`);
  const value: Record<string, unknown> = {};
  for (const name of names) {
    const isWrapper = place.isConverted && names.length === 1;
    const path = isWrapper ? place.path : [place.path, name].filter(Boolean).join(".");
    const member = check(fields[name]![1], given[name], { path, depth: place.depth + 1, seen: place.seen });
    if (member !== undefined) value[name] = member;
  }
  return value;
}

/** Runs a shape's own function, and names the field in its error. `json` is what the plugin gave. */
function convertAt(place: Place, json: unknown, conversion: (value: never) => unknown, value: unknown): unknown {
  try {
    return conversion(value as never);
  } catch (error) {
    if (json === undefined || !(error instanceof UserError)) throw misfit(place, json, "of another type");
    throw invalid(place.path === "" ? error.message : `${subject(place)}: ${error.message}`, error.hint);
  }
}

function checkConverted(shape: Extract<Description, { kind: "converted" }>, json: unknown, place: Place): unknown {
  const convert = (conversion: (value: never) => unknown, value: unknown): unknown =>
    convertAt(place, json, conversion, value);
  if (shape.check) return convert(shape.check, json);
  const wire = json === undefined && shape.inner.kind === "list" ? [] : convert(shape.write, json);
  const value = convert(shape.read, check(shape.inner, wire, { ...place, isConverted: wire !== json }));
  // A conversion trusts its type, and may have made sense of a string as if it were an object.
  const isAnyBytes = value instanceof Uint8Array;
  if (json !== undefined && !isAnyBytes && formOf(value) !== formOf(json)) throw misfit(place, json, formOf(value));
  return value;
}

/** The value that some JSON stands for, or a `UserError` naming the field. Absent lists and flags are empty. */
export function checkJson<Value>(shape: Shape<Value>, json: unknown): Value {
  return check(shape, json, { path: "", depth: 0, seen: { values: 0 } }) as Value;
}

function plain(value: unknown): unknown {
  // A Buffer would turn itself into a list of numbers.
  if (value instanceof Uint8Array) return new Uint8Array(value.buffer, value.byteOffset, value.length);
  if (Array.isArray(value)) return value.map((item) => plain(item) ?? null);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, plain(member)]));
}

/** Of a message, only the declared fields are given out. */
export function toJson<Value>(shape: Shape<Value>, value: NoInfer<Value>): unknown {
  if (value === undefined || value === null) return undefined;
  if (shape.kind === "presented") return toJson(shape.inner, shape.present(value as never));
  if (shape.kind === "optional") return toJson(shape.inner, value);
  if (shape.kind === "list") return (value as readonly unknown[]).map((item) => toJson(shape.item, item) ?? null);
  if (shape.kind !== "message") return plain(value);
  const members = value as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(shape.fields).map(([name, [, each]]) => [name, toJson(each, members[name])]),
  );
}
