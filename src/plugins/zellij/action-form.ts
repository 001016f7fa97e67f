import type { ActionCall, Json } from "../../protocol/action-call.ts";
import type { Field, Shape } from "../../protocol/shape.ts";
import { bool, list, message, optional, text, type ValueOf } from "../../protocol/shape.ts";
import { direction } from "../api/shapes.ts";

/** A call's arguments, which have been checked against its action's declaration. */
export type Given = Readonly<Record<string, never>>;

/** One of Zellij's actions as the wire has it. */
export interface ActionForm {
  number: number;
  /** The name of our action. */
  action: string;
  payload?: Field;
  /** Where one of Zellij's actions maps to several of ours, the first form that suits the payload is used. */
  suits?(payload: never): boolean;
  read(payload: never): ActionCall["args"];
  /** Undefined if this form does not suit the arguments. A form with none is only read. */
  write?(args: Given): unknown;
}

export function form<Payload>(
  [number, field]: readonly [number, number],
  action: string,
  shape: Shape<Payload>,
  read: (payload: NoInfer<Payload>) => Readonly<Record<string, unknown>>,
  write?: (args: Given) => NoInfer<Payload> | undefined,
): ActionForm {
  const meant = (payload: Payload): ActionCall["args"] =>
    Object.fromEntries(Object.entries(read(payload)).filter(([, value]) => value !== undefined && value !== false)) as {
      [name: string]: Json;
    };
  return { number, action, payload: [field, shape], read: meant, write };
}

export const command = message({
  program: [1, text],
  args: [2, list(text)],
  cwd: [3, optional(text)],
  direction: [4, optional(direction)],
  name: [5, optional(text)],
  holdsOnExit: [6, bool],
  startSuspended: [7, bool],
});
export type Command = ValueOf<typeof command>;
