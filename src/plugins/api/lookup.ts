// Finds a command or an event by name. A session that has only bars needs those of view.ts and no others, so the whole
// registry, which takes milliseconds to load, waits until a plugin names another.

import * as viewCommands from "./commands/view.ts";
import type { CommandDeclaration, EventDeclaration } from "./define.ts";
import * as viewEvents from "./events/view.ts";

const VIEW_COMMANDS = new Map(Object.entries(viewCommands)) as ReadonlyMap<string, CommandDeclaration<unknown>>;
const VIEW_EVENTS = new Map(Object.entries(viewEvents)) as ReadonlyMap<string, EventDeclaration>;

function registry(): typeof import("./registry.ts") {
  return require("./registry.ts");
}

export function findCommand(name: string): CommandDeclaration<unknown> | undefined {
  return VIEW_COMMANDS.get(name) ?? registry().COMMANDS.get(name);
}

export function findEvent(name: string): EventDeclaration | undefined {
  return VIEW_EVENTS.get(name) ?? registry().EVENTS.get(name);
}
