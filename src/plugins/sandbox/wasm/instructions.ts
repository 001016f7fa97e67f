import { type Reader, unsupported } from "./binary.ts";

/** What an instruction means for the limits. `bulk` takes as long as the length on top of the stack says. */
export type Effect = "none" | "loop" | "bulk" | "grow";

type Operands = (code: Reader) => unknown;
type Range = readonly [first: number, last: number, operands: Operands, effect?: Effect];

const NAMES_A_MEMORY = 0x40;
const FIRST_CATCH_WITHOUT_TAG = 2;

const nothing: Operands = () => {};
const number: Operands = (code) => code.skipNumber();
const type: Operands = (code) => code.type();
const address: Operands = (code) => {
  if (code.unsigned() & NAMES_A_MEMORY) code.skipNumber();
  code.skipNumber();
};
const catchClause: Operands = (code) => {
  if (code.byte() < FIRST_CATCH_WITHOUT_TAG) code.skipNumber();
  code.skipNumber();
};

function bytes(count: number): Operands {
  return (code) => code.take(count);
}

function many(item: Operands): Operands {
  return (code) => code.list(() => item(code));
}

function both(first: Operands, second: Operands): Operands {
  return (code) => {
    first(code);
    second(code);
  };
}

const twoNumbers = both(number, number);

const PLAIN: readonly Range[] = [
  [0x00, 0x01, nothing], // unreachable, nop
  [0x02, 0x02, type], // block
  [0x03, 0x03, type, "loop"],
  [0x04, 0x04, type], // if
  [0x05, 0x05, nothing], // else
  [0x06, 0x06, type], // try
  [0x07, 0x09, number], // catch, throw, rethrow
  [0x0a, 0x0b, nothing], // throw_ref, end
  [0x0c, 0x0d, number], // br, br_if
  [0x0e, 0x0e, both(many(number), number)], // br_table
  [0x0f, 0x0f, nothing], // return
  [0x10, 0x10, number], // call
  [0x11, 0x11, twoNumbers], // call_indirect
  [0x12, 0x12, number], // return_call
  [0x13, 0x13, twoNumbers], // return_call_indirect
  [0x14, 0x15, number], // call_ref, return_call_ref
  [0x18, 0x18, number], // delegate
  [0x19, 0x1b, nothing], // catch_all, drop, select
  [0x1c, 0x1c, many(type)], // select with types
  [0x1f, 0x1f, both(type, many(catchClause))], // try_table
  [0x20, 0x26, number], // locals, globals, table.get, table.set
  [0x28, 0x3e, address], // loads and stores
  [0x3f, 0x3f, number], // memory.size
  [0x40, 0x40, number, "grow"],
  [0x41, 0x42, number], // integer constants
  [0x43, 0x43, bytes(4)], // f32.const
  [0x44, 0x44, bytes(8)], // f64.const
  [0x45, 0xc4, nothing], // arithmetic
  [0xd0, 0xd0, number], // ref.null
  [0xd1, 0xd1, nothing], // ref.is_null
  [0xd2, 0xd2, number], // ref.func
  [0xd4, 0xd4, nothing], // ref.as_non_null
  [0xd5, 0xd6, number], // br_on_null, br_on_non_null
];

const BULK: readonly Range[] = [
  [0, 7, nothing], // saturating conversions
  [8, 8, twoNumbers, "bulk"], // memory.init
  [9, 9, number], // data.drop
  [10, 10, twoNumbers, "bulk"], // memory.copy
  [11, 11, number, "bulk"], // memory.fill
  [12, 12, twoNumbers, "bulk"], // table.init
  [13, 13, number], // elem.drop
  [14, 14, twoNumbers, "bulk"], // table.copy
  [15, 16, number], // table.grow, table.size
  [17, 17, number, "bulk"], // table.fill
  [19, 22, nothing], // wide arithmetic
];

const VECTOR: readonly Range[] = [
  [0, 11, address], // loads and the store
  [12, 13, bytes(16)], // const, shuffle
  [14, 20, nothing], // swizzle, splats
  [21, 34, bytes(1)], // lanes
  [35, 83, nothing], // comparisons and logic
  [84, 91, both(address, bytes(1))], // loads and stores of a lane
  [92, 93, address], // loads that fill with zeros
  [94, 275, nothing], // arithmetic, the relaxed kind too
];

/** The atomic instructions. `wait` is safe to allow, since it traps on a memory that is not shared. */
const ATOMIC: readonly Range[] = [
  [0, 2, address],
  [3, 3, bytes(1)], // fence
  [16, 78, address],
];

function byOpcode(ranges: readonly Range[]): (Range | undefined)[] {
  const table: (Range | undefined)[] = [];
  for (const range of ranges) for (let opcode = range[0]; opcode <= range[1]; opcode++) table[opcode] = range;
  return table;
}

const UNPREFIXED = byOpcode(PLAIN);
const PREFIXED = new Map([
  [0xfc, byOpcode(BULK)],
  [0xfd, byOpcode(VECTOR)],
  [0xfe, byOpcode(ATOMIC)],
]);

/** Passes one instruction. One that is not known is refused, since a loop could hide behind it. */
export function skipInstruction(code: Reader): Effect {
  const opcode = code.byte();
  const range = UNPREFIXED[opcode] ?? PREFIXED.get(opcode)?.[code.unsigned()];
  if (!range) throw unsupported(`a WebAssembly instruction that starts with 0x${opcode.toString(16)}`);
  range[2](code);
  return range[3] ?? "none";
}
