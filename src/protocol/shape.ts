// A shape describes one value that girih exchanges with a plugin or a nested session. Its TypeScript type, its protobuf
// coding and the check of its JSON form all follow from that one description.

export type Scalar = "uint" | "int" | "bool" | "float" | "double" | "text" | "bytes";

export type Description =
  | { kind: Scalar }
  /** The names, under their numbers on the wire. */
  | { kind: "choice"; names: Readonly<Record<number, string>> }
  | { kind: "list"; item: Description }
  /** An absent optional field decodes as undefined, so its zero is written out. Other absent fields decode as zero. */
  | { kind: "optional"; inner: Description }
  | { kind: "message"; fields: Readonly<Record<string, Field>> }
  /** Plain data with no protobuf form of its own. An adapter that needs one substitutes another shape. */
  | { kind: "json"; check?(json: unknown): unknown }
  /** A value that is only ever sent, and is turned into `inner` as it leaves the server. */
  | { kind: "presented"; inner: Description; present(value: never): unknown }
  /** A value that plugins and girih see in a handier form than the wire has. */
  | {
      kind: "converted";
      inner: Description;
      read(wire: never): unknown;
      write(value: never): unknown;
      check?(json: unknown): unknown;
    };

export type Shape<Value = unknown> = Description & { readonly valueType?: readonly [Value] };
export type Field<Value = unknown> = readonly [number: number, shape: Shape<Value>];
export type ValueOf<Described> = Described extends { readonly valueType?: readonly [infer Value] } ? Value : never;

type Fields = Readonly<Record<string, Field>>;
type OptionalKeys<Declared extends Fields> = {
  [Name in keyof Declared]: undefined extends ValueOf<Declared[Name][1]> ? Name : never;
}[keyof Declared];
type Flat<Value> = { [Name in keyof Value]: Value[Name] } & {};
type MessageOf<Declared extends Fields> = Flat<
  { -readonly [Name in Exclude<keyof Declared, OptionalKeys<Declared>>]: ValueOf<Declared[Name][1]> } & {
    -readonly [Name in OptionalKeys<Declared>]?: ValueOf<Declared[Name][1]>;
  }
>;

/** Of 32 or 64 bits, up to the largest safe integer. */
export const uint: Shape<number> = { kind: "uint" };
export const int: Shape<number> = { kind: "int" };
export const float: Shape<number> = { kind: "float" };
export const double: Shape<number> = { kind: "double" };
export const bool: Shape<boolean> = { kind: "bool" };
export const text: Shape<string> = { kind: "text" };
export const bytes: Shape<Uint8Array> = { kind: "bytes" };

export function choice<const Name extends string>(names: Readonly<Record<number, Name>>): Shape<Name> {
  return { kind: "choice", names };
}

export function list<Item>(item: Shape<Item>): Shape<readonly Item[]> {
  return { kind: "list", item };
}

export function optional<Value>(inner: Shape<Value>): Shape<Value | undefined> {
  return { kind: "optional", inner };
}

export function message<const Declared extends Fields>(fields: Declared): Shape<MessageOf<Declared>> {
  return { kind: "message", fields };
}

/** The number of a field that protobuf leaves out. */
export const UNNUMBERED = 0;

/** A field that only JSON has. */
export function unnumbered<Value>(shape: Shape<Value>): Field<Value> {
  return [UNNUMBERED, shape];
}

/** A message that only JSON has, so its fields need no numbers. */
export function record<const Declared extends Readonly<Record<string, Shape>>>(
  shapes: Declared,
): Shape<MessageOf<{ [Name in keyof Declared]: readonly [number, Declared[Name]] }>> {
  const fields = Object.entries(shapes).map(([name, shape]) => [name, unnumbered(shape)]);
  return { kind: "message", fields: Object.fromEntries(fields) };
}

/** Without a `check`, the value can be sent to a plugin but not taken from one. */
export function json<Value>(check?: (json: unknown) => Value): Shape<Value> {
  return { kind: "json", check };
}

export function presented<Value, Shown>(inner: Shape<Shown>, present: (value: Value) => NoInfer<Shown>): Shape<Value> {
  return { kind: "presented", inner, present };
}

/**
 * Each function throws a `UserError` for a value that has no other form. JSON is checked by writing it and reading it
 * back, so a shape whose values the wire cannot all hold needs a `check` of its own.
 */
export function converted<Wire, Value>(
  inner: Shape<Wire>,
  read: (wire: Wire) => Value,
  write: (value: Value) => Wire,
  check?: (json: unknown) => Value,
): Shape<Value> {
  return { kind: "converted", inner, read, write, check };
}

/** A message with one field, seen as that field's value. */
export function only<Value>(number: number, shape: Shape<Value>): Shape<Value> {
  const wrapper: Shape<{ value: Value }> = { kind: "message", fields: { value: [number, shape] } };
  return converted(
    wrapper,
    ({ value }) => value,
    (value) => ({ value }),
  );
}
