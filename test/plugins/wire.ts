import { COMMANDS } from "../../src/plugins/api/registry.ts";
import { COMMAND_NUMBERS } from "../../src/plugins/zellij/numbers.ts";
import { substitutesFor } from "../../src/plugins/zellij/wasm-dialect.ts";
import { encode } from "../../src/protocol/protobuf.ts";
import { message, uint } from "../../src/protocol/shape.ts";

/** A command, as a module sends it. */
export function command(name: string, value: unknown) {
  const [number, field] = COMMAND_NUMBERS[name]!;
  const shape = message({ number: [1, uint], value: [field!, COMMANDS.get(name)!.payload!] });
  return encode(shape, { number, value }, substitutesFor(45));
}
