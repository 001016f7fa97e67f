// Nothing can interrupt a thread that runs WebAssembly, so a module is made to interrupt itself. Each function and
// each turn of a loop burns fuel, and when that runs out it asks the host, which looks at the clock.
// Everything is added after the module's own entries, so that none of its indices move.

import { MAX_MEMORY_BYTES, MAX_TABLE_ENTRIES, MAX_TABLES, MEBIBYTE } from "../limits.ts";
import { ADDED_EXPORTS } from "./additions.ts";
import { KIND, type Reader, SECTION, signed, sized, TYPE, unsigned, unsupported, Writer } from "./binary.ts";
import { burn, type Insertions, OP, VARIABLE, writeBody } from "./fuel.ts";
import { type Outline, outline, PREAMBLE, readerOf } from "./outline.ts";

const LIMITS = { hasMaximum: 1, isShared: 2 } as const;
const PAGE_BYTES = 65536;
const NO_LOCALS = 0;

/** A unit of fuel pays for 2 ** this many bytes of code, or of memory that is filled or copied. */
const BYTES_PER_FUEL_SHIFT = 8;

const SECTION_ORDER = (
  [
    "type",
    "import",
    "function",
    "table",
    "memory",
    "tag",
    "global",
    "export",
    "element",
    "dataCount",
    "code",
    "data",
  ] as const
).map((name) => SECTION[name]);

/** The indices of what is added, encoded. */
type Added = Record<
  "plainType" | "givingType" | "passingType" | "refuel" | "charge" | "grow" | "fuel" | "isStarved" | "table",
  number[]
>;

function placeAdditions(module: Outline): Added {
  const after = (section: number, offset: number): number[] => unsigned(readerOf(module, section).unsigned() + offset);
  return {
    plainType: after(SECTION.type, 0),
    givingType: after(SECTION.type, 1),
    passingType: after(SECTION.type, 2),
    refuel: after(SECTION.function, module.importedFunctions),
    charge: after(SECTION.function, module.importedFunctions + 1),
    grow: after(SECTION.function, module.importedFunctions + 2),
    fuel: after(SECTION.global, 0),
    isStarved: after(SECTION.global, 1),
    table: after(SECTION.table, 0),
  };
}

function spend({ fuel, refuel }: Added, amount: number[]): Uint8Array {
  return burn(fuel, amount, [OP.call, ...refuel]);
}

function addedBodies(added: Added): number[][] {
  const refuel = [
    [OP.constant, 0, OP.callIndirect, ...added.givingType, ...added.table, OP.globalSet, ...added.fuel],
    // A plugin could catch an exception from the host, but not a trap.
    [OP.globalGet, ...added.fuel, OP.isZero, OP.if, TYPE.empty, OP.unreachable, OP.end],
  ];
  const charge = [
    [...spend(added, [OP.localGet, 0, OP.constant, BYTES_PER_FUEL_SHIFT, OP.shiftRight])],
    [OP.localGet, 0],
  ];
  const grow = [
    [OP.localGet, 0, OP.memoryGrow, 0, OP.localTee, 0],
    [OP.constant, 0, OP.isLess, OP.globalSet, ...added.isStarved, OP.localGet, 0],
  ];
  return [refuel, charge, grow].map((lines) => sized([NO_LOCALS, ...lines.flat(), OP.end]));
}

function insertionsFor(body: Uint8Array, added: Added): Insertions {
  const check = spend(added, [OP.constant, ...signed(1 + (body.length >>> BYTES_PER_FUEL_SHIFT))]);
  return { entry: check, loop: check, bulk: [OP.call, ...added.charge], grow: [OP.call, ...added.grow] };
}

function capLimits(reader: Reader, noun: string, cap: number, capInWords: string): number[] {
  const flags = reader.byte();
  if (flags & LIMITS.isShared) throw unsupported(`a shared ${noun}`);
  if (flags > LIMITS.hasMaximum) throw unsupported(`a 64-bit ${noun}`);
  const initial = reader.unsigned();
  if (initial > cap) throw new Error(`The plugin asks for a ${noun} of more than the ${capInWords} that it may have.`);
  const maximum = flags === LIMITS.hasMaximum ? Math.min(reader.unsigned(), cap) : cap;
  return [LIMITS.hasMaximum, ...unsigned(initial), ...unsigned(maximum)];
}

/** The one entry of a memory section, with the limit on memory. */
export function cappedMemory(memories: Reader): number[] {
  if (memories.unsigned() > 1) throw unsupported("more than one memory");
  return capLimits(memories, "memory", MAX_MEMORY_BYTES / PAGE_BYTES, `${MAX_MEMORY_BYTES / MEBIBYTE} MiB`);
}

function cappedTables(tables: Reader): number[][] {
  const capped = tables.list(() => {
    const start = tables.at;
    if (tables.type() === TYPE.empty) throw unsupported("a table with an initial value");
    const type = tables.bytes.subarray(start, tables.at);
    return [...type, ...capLimits(tables, "table", MAX_TABLE_ENTRIES, `${MAX_TABLE_ENTRIES} entries`)];
  });
  if (capped.length > MAX_TABLES) throw unsupported(`more than ${MAX_TABLES} tables`);
  return capped;
}

/** For each section that changes, the entries that go at its end. */
function addedEntries(module: Outline, added: Added): Record<number, number[][]> {
  const exported = (name: string, kind: number, index: Iterable<number>): number[] => [
    ...sized(new TextEncoder().encode(name)),
    kind,
    ...index,
  ];
  const start = module.sections.get(SECTION.start);
  return {
    [SECTION.type]: [
      [TYPE.function, 0, 0],
      [TYPE.function, 0, 1, TYPE.i32],
      [TYPE.function, 1, TYPE.i32, 1, TYPE.i32],
    ],
    [SECTION.function]: [added.plainType, added.passingType, added.passingType],
    [SECTION.table]: [...cappedTables(readerOf(module, SECTION.table)), [TYPE.funcref, LIMITS.hasMaximum, 1, 1]],
    [SECTION.memory]: [cappedMemory(readerOf(module, SECTION.memory))],
    [SECTION.global]: [VARIABLE, VARIABLE],
    [SECTION.export]: [
      exported(ADDED_EXPORTS.refuel, KIND.table, added.table),
      exported(ADDED_EXPORTS.isStarved, KIND.global, added.isStarved),
      ...(start ? [exported(ADDED_EXPORTS.start, KIND.function, start)] : []),
    ],
    [SECTION.code]: addedBodies(added),
  };
}

/** Gives a module that does the same within the limits, or throws an error that says why this one cannot be run. */
export function rewrite(bytes: Uint8Array): Uint8Array {
  const module = outline(bytes);
  const added = placeAdditions(module);
  const additions = addedEntries(module, added);
  // Their entries are all among the additions now, with limits.
  module.sections.delete(SECTION.table);
  module.sections.delete(SECTION.memory);
  const output = new Writer(Math.ceil(bytes.length * 1.25));
  output.write(PREAMBLE);
  for (const section of SECTION_ORDER) {
    const entries = additions[section] ?? [];
    if (entries.length === 0 && !module.sections.has(section)) continue;
    const own = readerOf(module, section);
    output.write([section]);
    output.sized(() => {
      output.write(unsigned(own.unsigned() + entries.length));
      if (section !== SECTION.code) output.write(own.rest());
      else {
        while (!own.isDone) {
          const body = own.sized();
          output.sized(() => writeBody(output, body, insertionsFor(body, added)));
        }
      }
      output.write(entries.flat());
    });
  }
  return output.finish();
}
