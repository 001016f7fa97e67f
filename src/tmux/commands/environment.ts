import { failed } from "../../base/errors.ts";
import { type Call, defineCommand } from "../command.ts";
import { setVariable, variableIn } from "../environment.ts";
import { expand } from "../formats/expand.ts";
import type { Environment } from "../model.ts";

function noSession({ flags }: Call): Error {
  return failed(flags.has("t") ? `no such session: ${flags.get("t")}` : "no current session");
}

function environmentOf(call: Call): Environment {
  const holder = call.flags.has("g") ? call.server : call.target.session;
  if (!holder) throw noSession(call);
  return holder.environment;
}

function lineFor(name: string, value: string | null, isForShell: boolean): string {
  if (value === null) return isForShell ? `unset ${name};` : `-${name}`;
  return isForShell ? `${name}="${value.replace(/[$`"\\]/g, "\\$&")}"; export ${name};` : `${name}=${value}`;
}

export const setEnvironment = defineCommand({
  name: "set-environment",
  alias: "setenv",
  summary: "Set, unset or remove a variable for new programs.",
  flags: "Fhgrt:u",
  operands: [1, 2],
  usage: "[-Fhgru] [-t target-session] variable [value]",
  target: { kind: "session", mayFail: true },
  run(call): void {
    const { server, flags } = call;
    const [name = "", value] = call.operands;
    if (name === "") throw failed("empty variable name");
    if (name.includes("=")) throw failed("variable name contains =");
    const environment = environmentOf(call);
    const removal = ["u", "r"].find((letter) => flags.has(letter));
    if (removal && value !== undefined) throw failed(`can't specify a value with -${removal}`);
    if (removal === "u") delete environment[name];
    else if (removal === "r") setVariable(environment, name, null, variableIn(environment, name)?.isHidden);
    else if (value === undefined) throw failed("no value specified");
    else setVariable(environment, name, flags.has("F") ? expand(server, value, call.scope) : value, flags.has("h"));
    server.host.changed();
  },
});

export const showEnvironment = defineCommand({
  name: "show-environment",
  alias: "showenv",
  summary: "Print the variables of a session, or the global ones.",
  flags: "hgst:",
  operands: [0, 1],
  usage: "[-hgs] [-t target-session] [variable]",
  target: { kind: "session", mayFail: true },
  run(call): void {
    const { flags, operands, target } = call;
    if (flags.has("t") && !target.session) throw noSession(call);
    const environment = environmentOf(call);
    for (const name of operands.length > 0 ? operands : Object.keys(environment).sort()) {
      const variable = variableIn(environment, name);
      if (!variable) throw failed(`unknown variable: ${name}`);
      if (Boolean(variable.isHidden) === flags.has("h")) call.print(lineFor(name, variable.value, flags.has("s")));
    }
  },
});
