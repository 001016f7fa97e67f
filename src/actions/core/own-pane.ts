import type { Caller } from "../../protocol/messages.ts";
import type { Args } from "./arg.ts";

/**
 * In a pane that has moved, `$ZELLIJ_PANE_ID` is the number that it had, which may now be another pane's. So that bare
 * number stands for the caller's own pane, and `terminal_N` for the session's.
 */
export function withOwnPaneId<Given extends Readonly<Record<string, unknown>>>(
  declared: Args,
  given: Given,
  caller: Caller | undefined,
): Given {
  const { paneId, formerPaneId } = caller ?? {};
  if (formerPaneId === undefined) return given;
  const translate = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(translate) : `terminal_${value}` === formerPaneId ? paneId : value;
  const isOwnPaneId = (name: string): boolean => declared[name]?.placeholder === "PANE" && !declared[name].isElsewhere;
  const entries = Object.entries(given).map(([name, value]) => [name, isOwnPaneId(name) ? translate(value) : value]);
  return Object.fromEntries(entries);
}
