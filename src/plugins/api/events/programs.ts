import { bytes, int, message, optional } from "../../../protocol/shape.ts";
import { defineEvent } from "../define.ts";
import { pairs } from "../shapes.ts";

export const RunCommandResult = defineEvent({
  summary: "A program of `RunCommand` has ended. It has no exit code if it was killed, and 2 if it could not start.",
  payload: message({ exitCode: [1, optional(int)], stdout: [2, bytes], stderr: [3, bytes], context: [4, pairs] }),
});

export const WebRequestResult = defineEvent({
  summary: "The answer to a `WebRequest`. If there was none, the status is 400 and the body says why.",
  payload: message({ status: [1, int], headers: [2, pairs], body: [3, bytes], context: [4, pairs] }),
});
