// QuickJS asks whether to stop between a script's instructions, but one instruction can take hours: a search for one
// long string in another, say. So each of the loops in its own code is made to ask as well, now and then.

import { readFileSync } from "node:fs";
import wasmFile from "quickjs-wasi/quickjs.wasm" with { type: "file" };
import { Reader, SECTION, signed, unsigned, Writer } from "../wasm/binary.ts";
import { burn, type Insertions, OP, VARIABLE, writeBody } from "../wasm/fuel.ts";
import { PREAMBLE } from "../wasm/outline.ts";
import { cappedMemory } from "../wasm/rewrite.ts";

/** How many turns of a loop pass between two checks for an interrupt. */
const TURNS = 1_000_000;
/** To fill or copy 2 ** this many bytes counts as a turn. */
const BYTES_PER_TURN_SHIFT = 4;

/** They use two new globals, from `firstGlobal` on. */
function checks(interrupt: number, firstGlobal: number): Insertions {
  const [left, length] = [unsigned(firstGlobal), unsigned(firstGlobal + 1)];
  const ask = [OP.constant, ...signed(TURNS), OP.globalSet, ...left, OP.call, ...unsigned(interrupt), OP.drop];
  const byLength = burn(left, [OP.globalGet, ...length, OP.constant, BYTES_PER_TURN_SHIFT, OP.shiftRight], ask);
  return {
    loop: burn(left, [OP.constant, 1], ask),
    bulk: Uint8Array.of(OP.globalSet, ...length, ...byLength, OP.globalGet, ...length),
  };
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
      if (id === SECTION.memory) output.write([1, ...cappedMemory(section)]);
      else if (id === SECTION.global) {
        globals = section.unsigned();
        output.write([...unsigned(globals + 2), ...section.rest(), ...VARIABLE, ...VARIABLE]);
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
