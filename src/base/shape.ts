// Shapes check JSON that was stored by an earlier process, and give it its type.

/** The value does not have its shape. The message starts with the path to the part that is wrong. */
export class ShapeError extends Error {}

/** Where a value lies in its document, and what is told of the parts that have to be left out. */
export interface Place {
  readonly path: string;
  dropped(reason: string): void;
}

export type Shape<Value> = (value: unknown, place: Place) => Value;

/** A shape for every field, so that a type cannot gain, lose or rename one without its stored form being looked at. */
export type Fields<Value> = { readonly [Name in keyof Required<Value>]: Shape<Value[Name]> };

function within(place: Place, key: string | number): Place {
  return { path: `${place.path}.${key}`, dropped: place.dropped };
}

export function accepting<Value>(kind: string, accepts: (value: unknown) => boolean): Shape<Value> {
  return (value, { path }) => {
    if (accepts(value)) return value as Value;
    throw new ShapeError(`${path} is ${value === undefined ? "missing" : `not ${kind}`}`);
  };
}

export const text: Shape<string> = accepting("text", (value) => typeof value === "string");
export const flag: Shape<boolean> = accepting("true or false", (value) => typeof value === "boolean");
export const number: Shape<number> = accepting("a number", Number.isFinite);
export const integer: Shape<number> = accepting("a whole number", Number.isSafeInteger);

const anyList: Shape<unknown[]> = accepting("a list", Array.isArray);
const anyObject: Shape<Record<string, unknown>> = accepting(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

export function oneOf<const Value>(...choices: readonly Value[]): Shape<Value> {
  return accepting(`one of ${choices.join(", ")}`, (value) => choices.includes(value as Value));
}

/** A value that is wrong is dropped, since whatever holds it can do without. */
export function optional<Value>(shape: Shape<Value>): Shape<Value | undefined> {
  return (value, place) => {
    try {
      return value === undefined ? undefined : shape(value, place);
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
      place.dropped(error.message);
      return undefined;
    }
  };
}

export function nullable<Value>(shape: Shape<Value>): Shape<Value | null> {
  return (value, place) => (value === null ? null : shape(value, place));
}

export function list<Entry>(entry: Shape<Entry>): Shape<Entry[]> {
  return (value, place) => anyList(value, place).map((each, index) => entry(each, within(place, index)));
}

export function tuple<Value extends readonly unknown[]>(
  ...entries: { [Index in keyof Value]: Shape<Value[Index]> }
): Shape<Value> {
  const whole = accepting<unknown[]>(
    `a list of ${entries.length}`,
    (value) => Array.isArray(value) && value.length === entries.length,
  );
  return (value, place) =>
    whole(value, place).map((each, index) => entries[index]!(each, within(place, index))) as unknown as Value;
}

/** An object with any field names. */
export function dictionary<Entry>(entry: Shape<Entry>): Shape<Record<string, Entry>> {
  return (value, place) =>
    Object.fromEntries(
      Object.entries(anyObject(value, place)).map(([key, each]) => [key, entry(each, within(place, key))]),
    );
}

/** An object with these fields. Any other is dropped. */
export function record<Value>(fields: Fields<Value>): Shape<Value> {
  const shapes = Object.entries(fields as Record<string, Shape<unknown>>);
  return (value, place) => {
    const source = anyObject(value, place);
    for (const name of Object.keys(source)) {
      if (!Object.hasOwn(fields, name)) place.dropped(`${place.path}.${name} is not a known field`);
    }
    const entries = shapes.map(([name, shape]) => [name, shape(source[name], within(place, name))]);
    return Object.fromEntries(entries.filter(([, read]) => read !== undefined));
  };
}

/** One of several records, told apart by which of these fields it has. */
export function byField<Value>(variants: Readonly<Record<string, Shape<Value>>>): Shape<Value> {
  const names = Object.keys(variants);
  return (value, place) => {
    const source = anyObject(value, place);
    const name = names.find((each) => Object.hasOwn(source, each));
    if (name === undefined) throw new ShapeError(`${place.path} has none of ${names.join(", ")}`);
    return variants[name]!(value, place);
  };
}

/** One of several records, told apart by the value of the field `tag`. */
export function byTag<Value extends Record<Tag, string>, const Tag extends string>(
  tag: Tag,
  variants: { readonly [Name in Value[Tag]]: Fields<Omit<Value & Record<Tag, Name>, Tag>> },
): Shape<Value> {
  const name = oneOf(...Object.keys(variants));
  const shapes = new Map(
    Object.entries<object>(variants).map(([key, fields]) => [key, record({ [tag]: name, ...fields })] as const),
  );
  return (value, place) => shapes.get(name(anyObject(value, place)[tag], within(place, tag)))!(value, place) as Value;
}

/** For a shape that contains itself. */
export function lazy<Value>(get: () => Shape<Value>): Shape<Value> {
  return (value, place) => get()(value, place);
}
