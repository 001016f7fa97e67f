// What the parser reads from a server and writes to it: variables, conditions and aliases.

import { homeOfUser } from "../os/process/users.ts";
import { lookUpVariable, setVariable } from "./environment.ts";
import { expand, isTrue } from "./formats/expand.ts";
import type { ParseContext } from "./language/parse.ts";
import type { Origin, TmuxServer } from "./model.ts";
import { option } from "./options/read.ts";
import { defaultTarget } from "./targets.ts";

function aliasIn(aliases: readonly string[], name: string): string | undefined {
  if (name.includes("=")) return undefined;
  return aliases.find((alias) => alias[name.length] === "=" && alias.startsWith(name))?.slice(name.length + 1);
}

export function parseContext(server: TmuxServer, origin: Origin): ParseContext {
  const aliases = option(server, "command-alias");
  return {
    variable: (name) => lookUpVariable(server, name),
    homeOf: (user) => (user === "" && lookUpVariable(server, "HOME")) || homeOfUser(user),
    isTrue: (format) => isTrue(expand(server, format, { ...defaultTarget(server, origin), client: origin.client })),
    assign: (name, value, isHidden) => setVariable(server.environment, name, value, isHidden),
    find: (name) => server.commands.table.find(name),
    aliasOf: (name) => aliasIn(aliases, name),
  };
}
