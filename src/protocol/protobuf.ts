// The protobuf codec, for values described by a shape. WASM plugins and nested sessions both speak it.

import { PbfReader, PbfWriter } from "pbf";
import { invalid, messageOf, UserError } from "../base/errors.ts";
import { type Description, type Field, type Shape, UNNUMBERED } from "./shape.ts";

export const MAX_DEPTH = 100;
/** The limit for one message, nested values included. Decoding runs on the server's thread and delays key echo. */
export const MAX_VALUES = 1 << 17;

const VARINT = 0;
const FIXED_64 = 1;
const DELIMITED = 2;
const FIXED_32 = 5;

/** Shapes to use in place of others: for a peer that knows an older form, or for a `json` shape. */
export type Substitutes = ReadonlyMap<Description, Description>;

type Fields = Readonly<Record<string, Field>>;

function wireType(shape: Description): number {
  switch (shape.kind) {
    case "optional":
    case "converted":
    case "presented":
      return wireType(shape.inner);
    case "uint":
    case "int":
    case "bool":
    case "choice":
      return VARINT;
    case "float":
      return FIXED_32;
    case "double":
      return FIXED_64;
    default:
      return DELIMITED;
  }
}

/** Writes every field that is not undefined. Zeros are written too, since the reader may declare them in a `oneof`. */
class Encoder {
  readonly out = new PbfWriter();

  constructor(private readonly substitutes: Substitutes | undefined) {}

  /** Field 0 stands for no field: the value is written bare. */
  write(number: number, declared: Description, value: unknown): void {
    if (value === undefined && declared.kind !== "converted") return;
    const shape = this.substitutes?.get(declared) ?? declared;
    if (shape.kind === "converted") this.write(number, shape.inner, shape.write(value as never));
    else if (shape.kind === "presented") this.write(number, shape.inner, shape.present(value as never));
    else if (shape.kind === "json") throw new Error("This shape has no protobuf form.");
    else if (value === null) return;
    else if (shape.kind === "optional") this.write(number, shape.inner, value);
    else if (shape.kind === "list") this.list(number, shape.item, value as readonly unknown[]);
    else if (shape.kind === "message") this.message(number, shape.fields, value as Record<string, unknown>);
    else {
      if (number > 0) this.out.writeTag(number, wireType(shape));
      this.scalar(shape, value);
    }
  }

  private list(number: number, item: Description, items: readonly unknown[]): void {
    const isPacked = wireType(item) !== DELIMITED;
    const writeItems = (): void => {
      for (const each of items) this.write(isPacked ? 0 : number, item, each);
    };
    if (isPacked && items.length > 0) this.out.writeMessage(number, writeItems, undefined);
    else writeItems();
  }

  private message(number: number, fields: Fields, value: Record<string, unknown>): void {
    const writeFields = (): void => {
      for (const name in fields) {
        const [field, shape] = fields[name]!;
        if (field !== UNNUMBERED) this.write(field, shape, value[name]);
      }
    };
    if (number > 0) this.out.writeMessage(number, writeFields, undefined);
    else writeFields();
  }

  private scalar(shape: Description, value: unknown): void {
    const { out } = this;
    if (shape.kind === "text") out.writeString(String(value).toWellFormed());
    else if (shape.kind === "bytes") out.writeBytes(value as Uint8Array);
    else if (shape.kind === "float") out.writeFloat(value as number);
    else if (shape.kind === "double") out.writeDouble(value as number);
    else if (shape.kind === "choice") out.writeVarint(numberOfChoice(shape.names, value));
    else out.writeVarint(Math.trunc(Number(value)));
  }
}

function numberOfChoice(names: Readonly<Record<number, string>>, name: unknown): number {
  for (const number in names) if (names[number] === name) return Number(number);
  throw invalid(`${JSON.stringify(name)} is none of ${Object.values(names).join(", ")}.`);
}

/** The shape is that of a whole message. */
export function encode<Value>(shape: Shape<Value>, value: NoInfer<Value>, substitutes?: Substitutes): Uint8Array {
  const encoder = new Encoder(substitutes);
  encoder.write(0, shape, value);
  return encoder.out.finish();
}

/** Returns the tag and length prefix for a field of `length` bytes. */
export function fieldHeader(number: number, length: number): Uint8Array {
  const out = new PbfWriter();
  out.writeTag(number, DELIMITED);
  out.writeVarint(length);
  return out.finish();
}

/** The byte range of one value of a field, without its tag and length prefix. */
interface Span {
  type: number;
  start: number;
  end: number;
}

const NOTHING: Span = { type: DELIMITED, start: 0, end: 0 };
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

class Decoder {
  private readonly input: PbfReader;
  private values = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly substitutes: Substitutes | undefined,
  ) {
    this.input = new PbfReader(bytes);
  }

  /** The value of a field, from all its occurrences. */
  read(declared: Description, spans: readonly Span[], depth: number): unknown {
    const shape = this.substitutes?.get(declared) ?? declared;
    switch (shape.kind) {
      case "json":
      case "presented":
        throw new Error("This shape has no protobuf form.");
      case "converted":
        return shape.read(this.read(shape.inner, spans, depth) as never);
      case "optional":
        return spans.length > 0 ? this.read(shape.inner, spans, depth) : undefined;
      case "list":
        return spans
          .flatMap((span) => this.unpack(span, wireType(shape.item)))
          .map((span) => this.read(shape.item, [span], depth));
    }
    const span = spans.at(-1);
    if (span && span.type !== wireType(shape)) throw invalid(`A field does not hold the ${shape.kind} that it should.`);
    return shape.kind === "message" ? this.message(shape.fields, span ?? NOTHING, depth + 1) : this.scalar(shape, span);
  }

  private message(fields: Fields, { start, end }: Span, depth: number): Record<string, unknown> {
    if (depth > MAX_DEPTH) throw invalid(`A message is nested more than ${MAX_DEPTH} deep.`);
    const found = new Map<number, Span[]>();
    for (this.input.pos = start; this.input.pos < end; ) {
      const tag = this.input.readVarint();
      const spans = found.get(tag >>> 3) ?? [];
      spans.push(this.pass(tag & 7, end));
      found.set(tag >>> 3, spans);
    }
    const value: Record<string, unknown> = {};
    for (const [name, [number, shape]] of Object.entries(fields)) {
      if (number === UNNUMBERED) continue;
      const member = this.read(shape, found.get(number) ?? [], depth);
      if (member !== undefined) value[name] = member;
    }
    return value;
  }

  /** Skips one value. */
  private pass(type: number, limit: number): Span {
    const { input } = this;
    if (++this.values > MAX_VALUES) throw invalid(`A message holds more than ${MAX_VALUES} values.`);
    const length = type === DELIMITED ? input.readVarint() : 0;
    const start = input.pos;
    if (type === DELIMITED) input.pos += length;
    else input.skip(type);
    if (input.pos > limit) throw invalid("A message is cut short.");
    return { type, start, end: input.pos };
  }

  private unpack(span: Span, itemType: number): Span[] {
    if (span.type !== DELIMITED || itemType === DELIMITED) return [span];
    const items: Span[] = [];
    for (this.input.pos = span.start; this.input.pos < span.end; ) items.push(this.pass(itemType, span.end));
    return items;
  }

  private scalar(shape: Description, span: Span | undefined): unknown {
    const { input } = this;
    const { start, end } = span ?? NOTHING;
    if (shape.kind === "text") return utf8.decode(this.bytes.subarray(start, end));
    if (shape.kind === "bytes") return new Uint8Array(this.bytes.subarray(start, end));
    input.pos = start;
    if (shape.kind === "float") return span ? input.readFloat() : 0;
    if (shape.kind === "double") return span ? input.readDouble() : 0;
    const number = span ? input.readVarint(shape.kind === "int") : 0;
    if (shape.kind === "bool") return number !== 0;
    if (shape.kind !== "choice") return Math.max(Number.MIN_SAFE_INTEGER, Math.min(number, Number.MAX_SAFE_INTEGER));
    const name = shape.names[number];
    if (name === undefined) throw invalid(`${number} stands for none of ${Object.values(shape.names).join(", ")}.`);
    return name;
  }
}

/** Skips the fields that it does not know. Whatever the bytes, it throws nothing but a `UserError`. */
export function decode<Value>(shape: Shape<Value>, bytes: Uint8Array, substitutes?: Substitutes): Value {
  try {
    return new Decoder(bytes, substitutes).read(shape, [{ type: DELIMITED, start: 0, end: bytes.length }], 0) as Value;
  } catch (error) {
    throw error instanceof UserError ? error : invalid(`A message is malformed: ${messageOf(error)}.`);
  }
}
