import { invalid } from "../../base/errors.ts";
import { MODES, type Mode } from "../../config/keys/modes.ts";
import { keyName, parseKey } from "../../input/key.ts";
import { choice, converted, json, type Shape, type ValueOf } from "../../protocol/shape.ts";

export function checkKey(name: unknown): string {
  const parsed = typeof name === "string" ? parseKey(name) : undefined;
  if (parsed) return keyName(parsed);
  throw invalid(`${JSON.stringify(name)} is not a key, such as "Ctrl a" or "Enter".`);
}

/** A key's name as in the config, such as `Ctrl a`, `Shift a`, `Space` or `Enter`. */
export const key: Shape<string> = json(checkKey);

/** The same, in a binding. */
export const boundKey: Shape<string> = json(checkKey);

const wireMode = choice([
  "normal",
  "locked",
  "resize",
  "pane",
  "tab",
  "scroll",
  "entersearch",
  "search",
  "renametab",
  "renamepane",
  "session",
  "move",
  "prompt",
  "tmux",
]);

/** The wire has no copy mode, and says scroll mode for it. */
export const inputMode: Shape<Mode> = converted<ValueOf<typeof wireMode>, Mode>(
  wireMode,
  (mode) => mode,
  (mode) => (mode === "copy" ? "scroll" : mode),
  (json) => {
    const mode = MODES.find((each) => each === json);
    if (mode) return mode;
    throw invalid(`${JSON.stringify(json)} is none of the modes: ${MODES.join(", ")}.`);
  },
);
