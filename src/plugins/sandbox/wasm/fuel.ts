// What it takes to make code count its own work. Both plugins' modules and QuickJS are rewritten with it.

import { Reader, TYPE, type Writer } from "./binary.ts";
import { skipInstruction } from "./instructions.ts";

export const OP = {
  unreachable: 0x00,
  if: 0x04,
  end: 0x0b,
  call: 0x10,
  callIndirect: 0x11,
  drop: 0x1a,
  localGet: 0x20,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  memoryGrow: 0x40,
  constant: 0x41,
  isZero: 0x45,
  isLess: 0x48,
  subtract: 0x6b,
  shiftRight: 0x76,
} as const;

const MUTABLE = 1;

/** An entry of the global section: a 32-bit variable that starts at 0. */
export const VARIABLE = [TYPE.i32, MUTABLE, OP.constant, 0, OP.end];

/** Takes what `amount` computes from the global `fuel`, and runs `whenEmpty` if that leaves less than nothing. */
export function burn(fuel: number[], amount: number[], whenEmpty: number[]): Uint8Array {
  return Uint8Array.from(
    [
      [OP.globalGet, ...fuel, ...amount, OP.subtract, OP.globalSet, ...fuel],
      [OP.globalGet, ...fuel, OP.constant, 0, OP.isLess],
      [OP.if, TYPE.empty, ...whenEmpty, OP.end],
    ].flat(),
  );
}

/** The instructions to add to a function. */
export interface Insertions {
  /** At its start. */
  entry?: ArrayLike<number>;
  /** At the start of each turn of a loop. */
  loop: ArrayLike<number>;
  /** Before an instruction that fills or copies memory. */
  bulk: ArrayLike<number>;
  /** In place of one that grows it. */
  grow?: ArrayLike<number>;
}

export function writeBody(output: Writer, body: Uint8Array, { entry, loop, bulk, grow }: Insertions): void {
  const code = new Reader(body);
  let copied = 0;
  const replace = (from: number, to: number, bytes: ArrayLike<number>): void => {
    output.write(body.subarray(copied, from));
    output.write(bytes);
    copied = to;
  };
  code.list(() => [code.unsigned(), code.type()]);
  if (entry) replace(code.at, code.at, entry);
  while (!code.isDone) {
    const start = code.at;
    const effect = skipInstruction(code);
    if (effect === "loop") replace(code.at, code.at, loop);
    else if (effect === "bulk") replace(start, start, bulk);
    else if (effect === "grow" && grow) replace(start, code.at, grow);
  }
  output.write(body.subarray(copied));
}
