// The shapes of a snapshot's fields. Each has a default, so that a version can read a snapshot from before it gained one.

import {
  accepting,
  type Fields,
  flag,
  integerIn,
  list,
  oneOf,
  record,
  type Shape,
  withDefault,
} from "../../base/shape.ts";
import type { Span } from "./container.ts";

export function integerField(highest: number = Number.MAX_SAFE_INTEGER, lowest: number = 0): Shape<number> {
  return withDefault(integerIn(lowest, highest), lowest);
}

export function fractionField(highest: number): Shape<number> {
  const isInRange = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= highest;
  return withDefault(accepting(`a number from 0 to ${highest}`, isInRange), 0);
}

export function flagField(fallback: boolean = false): Shape<boolean> {
  return withDefault(flag, fallback);
}

/** Text with no control characters. */
export function labelField(longest: number): Shape<string> {
  const isLabel = (value: unknown): boolean =>
    typeof value === "string" && value.length <= longest && !/\p{Cc}/u.test(value);
  return withDefault(accepting(`printable text of at most ${longest} characters`, isLabel), "");
}

/** The first choice is the default. */
export function choiceField<const Value>(...choices: [Value, ...Value[]]): Shape<Value> {
  return withDefault(oneOf(...choices), choices[0]);
}

export function listField<Entry>(entry: Shape<Entry>, longest?: number): Shape<Entry[]> {
  return withDefault(list(entry, longest), []);
}

export function recordField<Value>(fields: Fields<Value>): Shape<Value> {
  return withDefault(record(fields), {});
}

export const spanField: Shape<Span> = recordField<Span>({ at: integerField(), length: integerField() });

type Flags<Source> = { [Name in keyof Source as Source[Name] extends boolean ? Name : never]: Shape<boolean> };

/** A shape for each flag among some defaults. */
export function flagFields<Source extends object>(defaults: Source): Flags<Source> {
  const flags = Object.entries(defaults).filter(([, value]) => typeof value === "boolean");
  return Object.fromEntries(flags.map(([name, value]) => [name, flagField(value)])) as Flags<Source>;
}
