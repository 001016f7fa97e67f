import { defineEvent } from "../define.ts";
import { bytes, int, message, optional } from "../shape.ts";
import { pairs } from "../shapes.ts";

export const RunCommandResult = defineEvent({
  summary: "A program of `RunCommand` has ended. It has no exit code if it was killed, and 2 if it could not start.",
  wire: [17, 14],
  payload: message({ exitCode: [1, optional(int)], stdout: [2, bytes], stderr: [3, bytes], context: [4, pairs] }),
  since: 39,
});

export const WebRequestResult = defineEvent({
  summary: "The answer to a `WebRequest`. If there was none, the status is 400 and the body says why.",
  wire: [18, 15],
  payload: message({ status: [1, int], headers: [2, pairs], body: [3, bytes], context: [4, pairs] }),
  since: 39,
});
