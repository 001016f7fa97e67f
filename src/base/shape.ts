// Shapes check JSON that comes from another process, in a file or a message, and give it its type.

/** The value does not have its shape. The message starts with the path to the part that is wrong. */
export class ShapeError extends Error {}

/** Where a value lies in its document, and who is told of the parts that have to be left out. */
export interface Place {
  readonly path: string;
  dropped(reason: string): void;
}

export type Shape<Value> = (value: unknown, place: Place) => Value;

/** A shape for every field, so that a type cannot gain, lose or rename one without its shape being looked at. */
export type Fields<Value> = { readonly [Name in keyof Required<Value>]: Shape<Value[Name]> };

/** Its path is spelled out only for an error. */
class InnerPlace implements Place {
  constructor(
    private readonly outer: Place,
    private readonly key: string | number,
  ) {}

  get path(): string {
    return `${this.outer.path}.${this.key}`;
  }

  dropped(reason: string): void {
    this.outer.dropped(reason);
  }
}

/** Checks a whole document, which errors call `name`. `refusal` turns their reason into the error to throw. */
export function readAs<Value>(
  shape: Shape<Value>,
  document: unknown,
  name: string,
  refusal: (reason: string) => Error,
): Value {
  try {
    return shape(document, { path: name, dropped: () => {} });
  } catch (error) {
    throw error instanceof ShapeError ? refusal(error.message) : error;
  }
}

export function accepting<Value>(kind: string, accepts: (value: unknown) => boolean): Shape<Value> {
  return (value, place) => {
    if (accepts(value)) return value as Value;
    throw new ShapeError(`${place.path} is ${value === undefined ? "missing" : `not ${kind}`}`);
  };
}

export const text: Shape<string> = accepting("text", (value) => typeof value === "string");
export const flag: Shape<boolean> = accepting("true or false", (value) => typeof value === "boolean");
export const number: Shape<number> = accepting("a number", Number.isFinite);
export const integer: Shape<number> = accepting("a whole number", Number.isSafeInteger);

const anyObject: Shape<Record<string, unknown>> = accepting(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

/** For a part that whoever uses it checks. */
export function unchecked<Value>(value: unknown): Value {
  return value as Value;
}

export function integerIn(lowest: number, highest: number): Shape<number> {
  return accepting(
    `a whole number from ${lowest} to ${highest}`,
    (value) => Number.isInteger(value) && Number(value) >= lowest && Number(value) <= highest,
  );
}

export function matching(kind: string, pattern: RegExp): Shape<string> {
  return accepting(kind, (value) => typeof value === "string" && pattern.test(value));
}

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

/** Unlike with `optional`, a value that is there must be right. */
export function ifPresent<Value>(shape: Shape<Value>): Shape<Value | undefined> {
  return (value, place) => (value === undefined ? undefined : shape(value, place));
}

/** A missing value is read as if `fallback` had been there, so its own parts get their defaults too. */
export function withDefault<Value>(shape: Shape<Value>, fallback: unknown): Shape<Value> {
  return (value, place) => shape(value === undefined ? fallback : value, place);
}

/** Like `withDefault`, but a value that is wrong is replaced too. */
export function orElse<Value>(shape: Shape<Value>, fallback: unknown): Shape<Value> {
  const attempt = optional(shape);
  return (value, place) => attempt(value, place) ?? shape(fallback, place);
}

export function nullable<Value>(shape: Shape<Value>): Shape<Value | null> {
  return (value, place) => (value === null ? null : shape(value, place));
}

export function list<Entry>(entry: Shape<Entry>, longest: number = Number.POSITIVE_INFINITY): Shape<Entry[]> {
  const whole = accepting<unknown[]>(
    Number.isFinite(longest) ? `a list of at most ${longest}` : "a list",
    (value) => Array.isArray(value) && value.length <= longest,
  );
  return (value, place) => whole(value, place).map((each, index) => entry(each, new InnerPlace(place, index)));
}

export function tuple<Value extends readonly unknown[]>(
  ...entries: { [Index in keyof Value]: Shape<Value[Index]> }
): Shape<Value> {
  const whole = accepting<unknown[]>(
    `a list of ${entries.length}`,
    (value) => Array.isArray(value) && value.length === entries.length,
  );
  return (value, place) =>
    whole(value, place).map((each, index) => entries[index]!(each, new InnerPlace(place, index))) as unknown as Value;
}

/** An object with any field names. An `optional` entry that is dropped is left out. */
export function dictionary<Entry>(entry: Shape<Entry>): Shape<Record<string, Entry>> {
  return (value, place) =>
    Object.fromEntries(
      Object.entries(anyObject(value, place))
        .map(([key, each]) => [key, entry(each, new InnerPlace(place, key))])
        .filter(([, read]) => read !== undefined),
    );
}

const fieldsOfRecords = new WeakMap<object, object>();

/** The fields that a `record` has, out of an object that has more. They are neither checked nor copied. */
export function pickFields<Value>(shape: Shape<Value>, source: NoInfer<Value>): Value {
  const picked = {} as Value;
  for (const name in fieldsOfRecords.get(shape) as Fields<Value>)
    picked[name as keyof Value] = source[name as keyof Value];
  return picked;
}

/** An object with these fields. Any other is dropped. */
export function record<Value>(fields: Fields<Value>): Shape<Value> {
  const shapes = Object.entries(fields as Record<string, Shape<unknown>>);
  const whole: Shape<Value> = (value, place) => {
    const source = anyObject(value, place);
    for (const name of Object.keys(source)) {
      if (!Object.hasOwn(fields, name)) place.dropped(`${place.path}.${name} is not a known field`);
    }
    const result: Record<string, unknown> = {};
    for (const [name, shape] of shapes) {
      const read = shape(source[name], new InnerPlace(place, name));
      if (read !== undefined) result[name] = read;
    }
    return result as Value;
  };
  fieldsOfRecords.set(whole, fields);
  return whole;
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

/** The other fields of each member of a union, under that member's `Tag`. */
export type Variants<Value extends Record<Tag, string>, Tag extends string> = {
  readonly [Name in Value[Tag]]: Fields<Omit<Value & Record<Tag, Name>, Tag>>;
};

/** One of several records, told apart by the value of the field `tag`. */
export function byTag<Value extends Record<Tag, string>, const Tag extends string>(
  tag: Tag,
  variants: Variants<Value, Tag>,
): Shape<Value> {
  const name = oneOf(...Object.keys(variants));
  const shapes = new Map(
    Object.entries<object>(variants).map(([key, fields]) => [key, record({ [tag]: name, ...fields })] as const),
  );
  return (value, place) =>
    shapes.get(name(anyObject(value, place)[tag], new InnerPlace(place, tag)))!(value, place) as Value;
}

/** For a shape that contains itself. */
export function lazy<Value>(get: () => Shape<Value>): Shape<Value> {
  return (value, place) => get()(value, place);
}
