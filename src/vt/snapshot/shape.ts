import { damaged, type Span } from "./container.ts";

/** Checks a value from a document and gives it its type. A value that is missing gets a default. */
export type Shape<Value> = (value: unknown, name: string) => Value;

function accepting<Value>(fallback: Value, accepts: (value: unknown) => boolean): Shape<Value> {
  return (value, name) => {
    if (value === undefined) return fallback;
    if (!accepts(value)) throw damaged(`"${name}" has an impossible value`);
    return value as Value;
  };
}

export function integer(highest: number = Number.MAX_SAFE_INTEGER, lowest: number = 0): Shape<number> {
  return accepting(lowest, (value) => Number.isInteger(value) && Number(value) >= lowest && Number(value) <= highest);
}

export function fraction(highest: number): Shape<number> {
  return accepting(0, (value) => typeof value === "number" && value >= 0 && value <= highest);
}

export function spanShape(): Shape<Span> {
  return object<Span>({ at: integer(), length: integer() });
}

export function flag(fallback: boolean = false): Shape<boolean> {
  return accepting(fallback, (value) => typeof value === "boolean");
}

/** Text with no control characters. */
export function label(longest: number): Shape<string> {
  return accepting("", (value) => typeof value === "string" && value.length <= longest && !/\p{Cc}/u.test(value));
}

/** The first choice is the default. */
export function oneOf<const Value>(...choices: [Value, ...Value[]]): Shape<Value> {
  return accepting(choices[0], (value) => choices.includes(value as Value));
}

export function orElse<Value, Fallback>(shape: Shape<Value>, fallback: Fallback): Shape<Value | Fallback> {
  return (value, name) => (value === undefined ? fallback : shape(value, name));
}

export function list<Entry>(entry: Shape<Entry>, longest: number = Number.MAX_SAFE_INTEGER): Shape<Entry[]> {
  const array = accepting<unknown[]>([], (value) => Array.isArray(value) && value.length <= longest);
  return (value, name) => array(value, name).map((each) => entry(each, name));
}

const anyObject: Shape<Record<string, unknown>> = accepting({}, (value) => typeof value === "object" && value !== null);

/** Fields that are not named are ignored. */
export function object<Value>(fields: { [Name in keyof Value]-?: Shape<Value[Name]> }): Shape<Value> {
  const shapes = Object.entries<Shape<unknown>>(fields);
  return (value, name) => {
    const source = anyObject(value, name);
    const result: Record<string, unknown> = {};
    for (const [field, shape] of shapes) result[field] = shape(source[field], field);
    return result as Value;
  };
}

/** An object with any field names. */
export function dictionary<Entry>(entry: Shape<Entry>): Shape<Record<string, Entry>> {
  return (value, name) =>
    Object.fromEntries(Object.entries(anyObject(value, name)).map(([key, each]) => [key, entry(each, name)]));
}

type Flags<Source> = { [Name in keyof Source as Source[Name] extends boolean ? Name : never]: Shape<boolean> };

/** A shape for each flag among some defaults. */
export function flagsOf<Source extends object>(defaults: Source): Flags<Source> {
  const flags = Object.entries(defaults).filter(([, value]) => typeof value === "boolean");
  return Object.fromEntries(flags.map(([name, value]) => [name, flag(value)])) as Flags<Source>;
}
