import { andThen } from "../../../base/eventual.ts";
import { list, only, optional, type Shape } from "../../../protocol/shape.ts";
import { noSuchTab } from "../../../session/lookup.ts";
import type { CommandDeclaration, PluginContext } from "../define.ts";
import { paneId } from "../shapes.ts";
import type { ActionArgs } from "./launching.ts";

// Most commands are an action under another name. These declare them in a line.

export const CHANGE = "ChangeApplicationState";

/** A command that runs an action with arguments made from its payload. */
export function acts<Payload>(
  action: string,
  summary: string,
  payload: Shape<Payload> | undefined,
  args: (payload: Payload, context: PluginContext) => ActionArgs,
): CommandDeclaration<Payload, undefined> {
  return {
    summary,
    permission: CHANGE,
    payload,
    run: (context, given) => andThen(context.act(action, args(given, context)), () => undefined),
  };
}

/** A command with no payload, for the focused pane or the active tab. */
export function plain(action: string, summary: string): CommandDeclaration<undefined, undefined> {
  return acts<undefined>(action, summary, undefined, () => ({}));
}

/** A command whose payload is the id of the pane to act on. */
export function onPane(action: string, summary: string): CommandDeclaration<string, undefined> {
  return acts(action, summary, only(1, paneId), (id) => ({ paneId: id }));
}

/** A command whose payload's fields are the action's arguments. */
export function direct<Payload extends ActionArgs>(
  action: string,
  summary: string,
  payload: Shape<Payload>,
): CommandDeclaration<Payload, undefined> {
  return acts(action, summary, payload, (args) => args);
}

/** The id of the tab at a position, counted from 0. */
export function tabAt({ session }: PluginContext, position: number): number {
  const tab = session.tabs[position];
  if (tab) return tab.id;
  throw noSuchTab(session, `number ${position + 1}`);
}

/** A field of a reply whose zero is written out, since the Rust SDK would take its absence for a failure. */
export function written<Value>(shape: Shape<Value>): Shape<Value> {
  return optional(shape) as Shape<Value>;
}

/**
 * Drops the bars from a list of panes, since they never move. A list of only bars is kept, for the action to
 * refuse.
 */
export function movable({ session }: PluginContext, ids: readonly string[]): string[] {
  const others = ids.filter((id) => session.panes[id]?.selectable !== false);
  return others.length > 0 ? others : [...ids];
}

/** A command whose payload is the ids of several panes. */
export function onPanes(
  action: string,
  summary: string,
  args: (ids: readonly string[], context: PluginContext) => ActionArgs,
): CommandDeclaration<readonly string[], undefined> {
  const command = acts(action, summary, only(1, list(paneId)), args);
  return { ...command, run: (context, ids) => (ids.length === 0 ? undefined : command.run(context, ids)) };
}
