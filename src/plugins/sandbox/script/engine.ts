// QuickJS asks whether to stop between a script's instructions, but one instruction can take hours: a search for one
// long string in another, say. So each of the loops in its own code is made to ask as well, now and then.

import { readFileSync } from "node:fs";
import wasmFile from "quickjs-wasi/quickjs.wasm" with { type: "file" };
import { MAX_MEMORY_BYTES } from "../limits.ts";
import { Reader, SECTION, signed, TYPE, unsigned, Writer } from "../wasm/binary.ts";
import { skipInstruction } from "../wasm/instructions.ts";
import { PREAMBLE } from "../wasm/outline.ts";

const [IF, END, CALL, DROP, GET, SET] = [0x04, 0x0b, 0x10, 0x1a, 0x23, 0x24];
const [CONSTANT, IS_LESS, SUBTRACT, SHIFT_RIGHT] = [0x41, 0x48, 0x6b, 0x76];
const MUTABLE = 1;
const HAS_MAXIMUM = 1;
const PAGE_BYTES = 65536;

/** Turns of a loop between two questions. */
const TURNS = 1_000_000;
/** To fill or copy 2 ** this many bytes counts as a turn. */
const BYTES_PER_TURN_SHIFT = 4;

/** The instructions to put into a loop, and before one that fills or copies memory. */
type Checks = Record<"loop" | "bulk", Uint8Array>;

/** They use two new globals, from `firstGlobal` on. */
function checks(interrupt: number, firstGlobal: number): Checks {
  const [left, length] = [unsigned(firstGlobal), unsigned(firstGlobal + 1)];
  const count = (turns: number[]): number[] =>
    [
      [GET, ...left, ...turns, SUBTRACT, SET, ...left, GET, ...left, CONSTANT, 0, IS_LESS],
      [IF, TYPE.empty, CONSTANT, ...signed(TURNS), SET, ...left, CALL, ...unsigned(interrupt), DROP, END],
    ].flat();
  const byLength = count([GET, ...length, CONSTANT, BYTES_PER_TURN_SHIFT, SHIFT_RIGHT]);
  return {
    loop: Uint8Array.from(count([CONSTANT, 1])),
    bulk: Uint8Array.of(SET, ...length, ...byLength, GET, ...length),
  };
}

function writeBody(output: Writer, body: Uint8Array, { loop, bulk }: Checks): void {
  const code = new Reader(body);
  let copied = 0;
  code.list(() => [code.unsigned(), code.type()]);
  while (!code.isDone) {
    const start = code.at;
    const effect = skipInstruction(code);
    if (effect !== "loop" && effect !== "bulk") continue;
    const at = effect === "loop" ? code.at : start;
    output.write(body.subarray(copied, at));
    output.write(effect === "loop" ? loop : bulk);
    copied = at;
  }
  output.write(body.subarray(copied));
}

/** QuickJS imports only functions. */
function findInterrupt(imports: Reader): number {
  const names = imports.list(() => [imports.name(), imports.name(), imports.byte(), imports.unsigned()][1]);
  return names.indexOf("host_interrupt");
}

function withLimits(bytes: Uint8Array): Uint8Array {
  const module = new Reader(bytes.subarray(PREAMBLE.length));
  const output = new Writer(bytes.length * 2);
  let interrupt = 0;
  let globals = 0;
  output.write(PREAMBLE);
  while (!module.isDone) {
    const [id, section] = [module.byte(), new Reader(module.sized())];
    output.write([id]);
    output.sized(() => {
      if (id === SECTION.import) interrupt = findInterrupt(new Reader(section.bytes));
      if (id === SECTION.memory) {
        const [count, , initial] = [section.unsigned(), section.byte(), section.unsigned()];
        output.write([count, HAS_MAXIMUM, ...unsigned(initial), ...unsigned(MAX_MEMORY_BYTES / PAGE_BYTES)]);
      } else if (id === SECTION.global) {
        const variable = [TYPE.i32, MUTABLE, CONSTANT, 0, END];
        globals = section.unsigned();
        output.write([...unsigned(globals + 2), ...section.rest(), ...variable, ...variable]);
      } else if (id === SECTION.code) {
        const added = checks(interrupt, globals);
        output.write(unsigned(section.unsigned()));
        while (!section.isDone) output.sized(() => writeBody(output, section.sized(), added));
      } else output.write(section.bytes);
    });
  }
  return output.finish();
}

let compiled: WebAssembly.Module | undefined;

/** QuickJS, compiled once for each thread that runs a script. */
export function engine(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(withLimits(readFileSync(wasmFile)) as Uint8Array<ArrayBuffer>);
  return compiled;
}
