import { textWidth, truncateToWidth } from "../../../vt/width.ts";
import { bytes, type Shape, text, uint } from "../../contract/shape.ts";
import { checkJson } from "../../outside/check.ts";
import type { SandboxOrder } from "../contract.ts";
import type * as Library from "./library.d.ts";

/** A function whose arguments come from a plugin, and are checked before it runs. */
export function checked<const Args extends readonly unknown[], Result>(
  shapes: { [Place in keyof Args]: Shape<Args[Place]> },
  run: (...args: Args) => Result,
): (...args: unknown[]) => Result {
  return (...args) => run(...(shapes.map((shape, place) => checkJson(shape, args[place])) as unknown as Args));
}

/** The functions of `girih/plugin` that run outside QuickJS, and need nothing of the server. */
export function offeredFunctions(order: () => SandboxOrder): Partial<typeof Library> {
  return {
    environment: () => order().env,
    textWidth: checked([text], textWidth),
    truncate: checked([text, uint], truncateToWidth),
    decodeText: checked([bytes], (given) => new TextDecoder().decode(given)),
    encodeText: checked([text], (given) => [...new TextEncoder().encode(given)]),
  };
}
