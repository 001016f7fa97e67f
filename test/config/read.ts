import { configContext } from "../../src/actions/bindings/index.ts";
import { UserError } from "../../src/base/errors.ts";
import { parseKdl } from "../../src/config/kdl/index.ts";
import { combine, readLayer } from "../../src/config/layer.ts";

export const read = (text: string) => readLayer(parseKdl(text, "config.kdl").nodes, configContext("/start"));

export const configOf = (...texts: string[]) => combine(texts.map((text) => read(text).layer));

export const bound = (actions: string) => `keybinds { normal { bind "a" { ${actions}; }; }; }`;

export const own = (keybinds: string) => `girih { ${keybinds}; }`;

/** The message and hint of the error that an attempt must end in. */
export function refusal(attempt: () => unknown) {
  try {
    attempt();
  } catch (error) {
    if (error instanceof UserError) return `${error.message}\n${error.hint ?? ""}`;
    throw error;
  }
  throw new Error("It was accepted.");
}
