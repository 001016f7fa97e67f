import type { ActionCall } from "../../protocol/action-call.ts";
import { converted, message, type Shape, text } from "./shape.ts";

export const action: Shape<ActionCall> = converted(
  message({ name: [1000, text] }),
  (call): ActionCall => call,
  (call) => call,
);
