import { UserError } from "../../base/errors.ts";
import type { Caller } from "../../protocol/messages.ts";
import type { Args } from "./arg.ts";

/** Under an agent's daemon, `$ZELLIJ_PANE_ID` is another pane's number, and there is no telling which pane is meant. */
function refuseStale(value: string, { paneId }: Caller): never {
  const own = paneId ? `, or ${paneId} for your own` : "";
  throw new UserError({
    code: "conflict",
    message: `$ZELLIJ_PANE_ID is ${value} here, but comes from the agent's daemon, not from its pane. Nothing was done.`,
    hint: `Give terminal_${value} for the pane of that number${own}.`,
  });
}

/**
 * In a pane that has moved, `$ZELLIJ_PANE_ID` is the number that it had, which may now be another pane's. So that bare
 * number stands for the caller's own pane, and `terminal_N` for the session's.
 */
export function withOwnPaneId<Given extends Readonly<Record<string, unknown>>>(
  declared: Args,
  given: Given,
  caller: Caller | undefined,
): Given {
  const { paneId, formerPaneId, stalePaneId } = caller ?? {};
  if (formerPaneId === undefined && stalePaneId === undefined) return given;
  const translate = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(translate);
    const id = `terminal_${value}`;
    if (typeof value === "string" && id === stalePaneId && id !== paneId) refuseStale(value, caller!);
    return id === formerPaneId ? paneId : value;
  };
  const isOwnPaneId = (name: string): boolean => declared[name]?.placeholder === "PANE" && !declared[name].isElsewhere;
  const entries = Object.entries(given).map(([name, value]) => [name, isOwnPaneId(name) ? translate(value) : value]);
  return Object.fromEntries(entries);
}
