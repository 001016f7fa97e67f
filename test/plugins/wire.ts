import { COMMANDS } from "../../src/plugins/api/registry.ts";
import { message, uint } from "../../src/plugins/api/shape.ts";
import { encode } from "../../src/plugins/zellij/protobuf.ts";

/** A command, as a module sends it. */
export function command(name: string, value: unknown) {
  const { wire, payload } = COMMANDS.get(name)!;
  return encode(message({ number: [1, uint], value: [wire[1]!, payload!] }), { number: wire[0], value });
}
