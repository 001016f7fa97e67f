import * as commands from "./commands/index.ts";
import type { CommandDeclaration, EventDeclaration } from "./define.ts";
import * as events from "./events/index.ts";

type Commands = typeof commands;
type Events = typeof events;

export type CommandName = keyof Commands;
export type CommandPayload<Name extends CommandName> = Parameters<Commands[Name]["run"]>[1];
export type CommandResult<Name extends CommandName> = Awaited<ReturnType<Commands[Name]["run"]>>;

export type EventName = keyof Events;
export type EventPayload<Name extends EventName> =
  Events[Name] extends EventDeclaration<infer Payload> ? Payload : never;
export type PluginEvent = { [Name in EventName]: { type: Name; data: EventPayload<Name> } }[EventName];

export const COMMANDS = new Map(Object.entries(commands)) as ReadonlyMap<string, CommandDeclaration<unknown>>;
export const EVENTS = new Map(Object.entries(events)) as ReadonlyMap<string, EventDeclaration>;
