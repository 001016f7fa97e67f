import { andThen, type Eventual } from "../../../base/eventual.ts";
import { bytes, message, type Shape, text } from "../../../protocol/shape.ts";
import type { CommandDeclaration, PluginContext } from "../define.ts";
import { paneId } from "../shapes.ts";

type Input = { input: Uint8Array | string; paneId?: string };

function writes<Payload>(
  summary: string,
  payload: Shape<Payload>,
  read: (payload: Payload) => Input,
): CommandDeclaration<Payload, undefined> {
  const run = (context: PluginContext, given: Payload): Eventual<undefined> => {
    const { input, ...target } = read(given);
    if (input.length === 0) return undefined;
    const sent =
      typeof input === "string"
        ? context.act("write-chars", { text: input, ...target })
        : context.act("write", { bytes: [...input], ...target });
    return andThen(sent, () => undefined);
  };
  return { summary, permission: "WriteToStdin", payload, run };
}

export const Write = writes("Type bytes into the focused pane.", bytes, (input) => ({ input }));
export const WriteChars = writes("Type text into the focused pane.", text, (input) => ({ input }));
export const WriteToPaneId = writes(
  "Type bytes into a pane.",
  message({ bytes: [1, bytes], paneId: [2, paneId] }),
  (given) => ({ input: given.bytes, paneId: given.paneId }),
);
export const WriteCharsToPaneId = writes(
  "Type text into a pane.",
  message({ text: [1, text], paneId: [2, paneId] }),
  (given) => ({ input: given.text, paneId: given.paneId }),
);
