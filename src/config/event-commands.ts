// Reads the `on` nodes of the girih block: the commands to run when something happens.

import { nearestHint } from "../base/nearest.ts";
import { EVENT_FIELDS } from "../protocol/events.ts";
import { kdlError, quoted } from "./kdl/errors.ts";
import { withoutNul } from "./kdl/fields.ts";
import { type KdlNode, stringOf } from "./kdl/nodes.ts";

const MAX_COMMANDS = 100;
const EXAMPLE = 'As in: on "pane_exited" "notify-send Finished"';

export interface EventCommand {
  event: string;
  /** A line for `/bin/sh`. */
  command: string;
  /** The values, as text, that the event's fields must have. */
  when: Record<string, string>;
}

function readEventCommand({ args, props, children, at }: KdlNode): EventCommand {
  const [first, second, extra] = args;
  const [event, command] = [stringOf(first), stringOf(second)];
  if (!event || !command || extra || children)
    throw kdlError(extra?.at ?? at, "on takes an event and a command line, in quotes.", EXAMPLE);
  const events = Object.keys(EVENT_FIELDS);
  if (!events.includes(event)) {
    const hint = nearestHint(event, events) ?? `The events are ${events.join(", ")}.`;
    throw kdlError(first!.at, `${quoted(event)} is not an event.`, hint);
  }
  const fields: readonly string[] = EVENT_FIELDS[event as keyof typeof EVENT_FIELDS];
  for (const [name, { nameAt }] of props) {
    const hint = nearestHint(name, fields) ?? `It has ${fields.join(", ") || "none"}.`;
    if (!fields.includes(name)) throw kdlError(nameAt, `${quoted(name)} is not a field of ${event}.`, hint);
  }
  const when = Object.fromEntries([...props].map(([name, { value }]) => [name, String(value)]));
  return { event, command: withoutNul(command, second!.at), when };
}

export function readEventCommands(nodes: readonly KdlNode[]): EventCommand[] {
  const excess = nodes[MAX_COMMANDS];
  if (excess) throw kdlError(excess.at, `There can be at most ${MAX_COMMANDS} commands on events.`);
  return nodes.map(readEventCommand);
}
