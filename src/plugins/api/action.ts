import { checkArgs } from "../../actions/core/arg.ts";
import { requireAction } from "../../actions/registry.ts";
import { invalid } from "../../base/errors.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { json, type Shape } from "../../protocol/shape.ts";

function checkCall(given: unknown): ActionCall {
  const { name, args = {}, ...others } = Object(given);
  if (typeof name !== "string" || Object(args) !== args || Array.isArray(args) || Object.keys(others).length > 0)
    throw invalid('An action is written as { name: "new-pane", args: { floating: true } }.');
  checkArgs(requireAction(name).args, args);
  return { name, args };
}

/** Any of girih's actions. A WASM plugin knows only those that Zellij has. */
export const action: Shape<ActionCall> = json(checkCall);

/** The same, in an event that a WASM plugin must get even if Zellij has no such action. */
export const actionOrNothing: Shape<ActionCall> = json(checkCall);
