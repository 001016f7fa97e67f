import { expect, test } from "bun:test";
import fc from "fast-check";
import protobuf from "protobufjs";
import { UserError } from "../../src/base/errors.ts";
import { checkJson, toJson } from "../../src/plugins/api/check.ts";
import { pairs, paneId } from "../../src/plugins/api/shapes.ts";
import { fromBytes, toBytes } from "../../src/plugins/sandbox/script/messages.ts";
import { decode, encode, MAX_DEPTH, MAX_VALUES } from "../../src/protocol/protobuf.ts";
import {
  bool,
  bytes,
  choice,
  double,
  float,
  int,
  list,
  message,
  only,
  optional,
  text,
  uint,
} from "../../src/protocol/shape.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const COLORS = ["red", "green", "blue"];

const theirs = (packed) =>
  protobuf
    .parse(`syntax = "proto3";
      enum Color { red = 0; green = 1; blue = 2; }
      message Item { string name = 1; optional uint32 count = 2; }
      message All {
        uint64 big = 1; int64 signed = 2; bool flag = 3; float single = 4; double precise = 5; string words = 6;
        bytes raw = 7; Color color = 8; repeated int32 numbers = 9 [packed = ${packed}];
        repeated Color colors = 10 [packed = ${packed}]; repeated Item items = 11; repeated string lines = 2000;
      }`)
    .root.lookupType("All");

const ours = message({
  big: [1, uint],
  signed: [2, int],
  flag: [3, bool],
  single: [4, float],
  precise: [5, double],
  words: [6, text],
  raw: [7, bytes],
  color: [8, choice(COLORS)],
  numbers: [9, list(int)],
  colors: [10, list(choice(COLORS))],
  items: [11, list(message({ name: [1, text], count: [2, optional(uint)] }))],
  lines: [2000, list(text)],
});

const words = fc.string({ unit: "binary", maxLength: 200, size: "max" });
const notMinusZero = (number) => number + 0;
const values = fc.record(
  {
    big: fc.maxSafeNat(),
    signed: fc.maxSafeInteger(),
    flag: fc.boolean(),
    single: fc.float({ noNaN: true, noDefaultInfinity: true }).map(notMinusZero),
    precise: fc.double({ noNaN: true, noDefaultInfinity: true }).map(notMinusZero),
    words,
    raw: fc.uint8Array(),
    color: fc.constantFrom(...COLORS),
    numbers: fc.array(fc.integer()),
    colors: fc.array(fc.constantFrom(...COLORS)),
    items: fc.array(fc.record({ name: words, count: fc.nat(2) }, { requiredKeys: ["name"] })),
    lines: fc.array(words),
  },
  { noNullPrototype: true },
);

test("protobufjs reads what is written", () => {
  const type = theirs(true);
  const read = (encoded) => type.toObject(type.decode(encoded), { longs: Number, bytes: Array, defaults: true });
  fc.assert(
    fc.property(values, (value) => {
      expect(read(encode(ours, value))).toEqual(read(type.encode(type.fromObject(value)).finish()));
    }),
    SEEDED,
  );
});

test.each([true, false])("what protobufjs writes is read, with lists packed: %p", (packed) => {
  const type = theirs(packed);
  fc.assert(
    fc.property(values, (value) => {
      expect(decode(ours, type.encode(type.fromObject(value)).finish())).toEqual(value);
    }),
    SEEDED,
  );
});

test("a zero or an empty message is written, and undefined is not", () => {
  expect([...encode(only(1, optional(uint)), 0)]).toEqual([8, 0]);
  expect([...encode(only(1, message({})), {})]).toEqual([10, 0]);
  expect([...encode(only(1, optional(uint)), undefined)]).toEqual([]);
});

test("unknown fields are skipped, and absent ones are empty", () => {
  const shape = message({ settings: [1, only(1, pairs)], name: [2, text] });
  expect(decode(shape, encode(only(9, double), 1.5))).toEqual({ settings: {}, name: "" });
});

test("damaged bytes give a value or a refusal, and nothing else", () => {
  const damaged = fc.tuple(values, fc.nat(), fc.uint8Array()).map(([value, at, junk]) => {
    const whole = [...encode(ours, value)];
    return Uint8Array.from(whole.toSpliced(at % whole.length, at % 3, ...junk));
  });
  const outcome = (input) => {
    try {
      return decode(ours, input);
    } catch (error) {
      return error instanceof UserError;
    }
  };
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), damaged), (input) => {
      expect(outcome(input)).toBeTruthy();
    }),
    { ...SEEDED, numRuns: 2000 },
  );
  expect(() => decode(ours, Uint8Array.of(50, 9, 65))).toThrow("cut short");
  expect(() => decode(ours, Uint8Array.of(48, 1))).toThrow("does not hold the text");
});

test("nesting and the number of values are bounded", () => {
  const tree = message({
    get inner() {
      return [1, optional(tree)];
    },
  });
  const nested = (depth) => (depth === 0 ? {} : { inner: nested(depth - 1) });
  expect(decode(tree, encode(tree, nested(MAX_DEPTH - 1)))).toEqual(nested(MAX_DEPTH - 1));
  expect(() => decode(tree, encode(tree, nested(MAX_DEPTH)))).toThrow("nested");
  expect(() => checkJson(tree, nested(1000))).toThrow("nested");
  expect(() => decode(only(1, list(uint)), encode(only(1, bytes), new Uint8Array(MAX_VALUES)))).toThrow("more than");
});

test("a value comes back from JSON as it was", () => {
  fc.assert(
    fc.property(values, (value) => {
      expect(checkJson(ours, fromBytes(toBytes(toJson(ours, value))))).toEqual(value);
    }),
    SEEDED,
  );
});

const request = message({
  paneId: [1, paneId],
  files: [2, list(message({ line: [1, only(1, uint)] }))],
  context: [3, pairs],
  floating: [4, bool],
});

test("absent lists, pairs and flags are empty in JSON", () => {
  expect(checkJson(request, { paneId: "plugin_2" })).toEqual({
    paneId: "plugin_2",
    files: [],
    context: {},
    floating: false,
  });
});

test.each([
  [{ paneId: undefined }, "`paneId` is missing."],
  [{ paneId: "first" }, '`paneId`: "first" is not a pane\'s id'],
  [{ files: [{ line: -1 }] }, "`files[0].line` must be a whole number, 0 or more."],
  [{ files: "a" }, "`files` must be a list."],
  [{ context: "abc" }, "`context` must be an object."],
  [{ context: { a: 1 } }, "must be a string."],
  [{ floating: 1 }, "`floating` must be true or false."],
  [{ flaoting: true }, 'has no field "flaoting"'],
])("the JSON %j is refused by the name of its field", (change, reason) => {
  expect(() => checkJson(request, { paneId: "terminal_1", ...change })).toThrow(reason);
});
