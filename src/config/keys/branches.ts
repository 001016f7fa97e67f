// The actions that do nothing themselves, but say how a binding runs. actions/topics/keys.ts declares them.

import type { ActionCall } from "../../protocol/action-call.ts";

export const REPEATABLE: ActionCall = { name: "repeatable" };

const CONDITIONS = ["if-running", "unless-running", "otherwise"];

/** A condition, and the actions from it to the next. */
export interface Branch {
  condition: ActionCall | undefined;
  actions: ActionCall[];
}

export function isCondition({ name }: ActionCall): boolean {
  return CONDITIONS.includes(name);
}

export function isRepeatable(calls: readonly ActionCall[]): boolean {
  return calls.some(({ name }) => name === REPEATABLE.name);
}

export function branchesOf(calls: readonly ActionCall[]): Branch[] {
  const branches: Branch[] = calls[0] && isCondition(calls[0]) ? [] : [{ condition: undefined, actions: [] }];
  for (const call of calls) {
    if (isCondition(call)) branches.push({ condition: call, actions: [] });
    else if (call.name !== REPEATABLE.name) branches.at(-1)!.actions.push(call);
  }
  return branches;
}

/** The actions of the first branch whose condition holds. With none, the key counts as unbound. */
export function chooseBranch(
  calls: readonly ActionCall[],
  isRunning: (programs: readonly string[]) => boolean,
): readonly ActionCall[] | undefined {
  const holds = ({ name, args }: ActionCall): boolean =>
    name === "otherwise" || isRunning(args?.programs as string[]) === (name === "if-running");
  return branchesOf(calls).find(({ condition }) => !condition || holds(condition))?.actions;
}
