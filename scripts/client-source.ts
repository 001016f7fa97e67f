// Writes the source of `girih/client` from the action registry. Arguments get their types from their schemas, and
// results from what the compiler infers for each action's `run`.

import { join } from "node:path";
import type { Arg, Schema } from "../src/actions/core/arg.ts";
import type { Action } from "../src/actions/core/define.ts";
import { GUARDS } from "../src/actions/core/targets.ts";
import { ACTIONS } from "../src/actions/registry.ts";
import { COMMANDS } from "../src/cli/commands.ts";
import type { Method } from "../src/sdk/client.ts";
import { isRequired, programArgs, programHelp } from "../src/sdk/surface.ts";

const SOURCE = join(import.meta.dir, "../src");

/** The actions that stream, and the type of their items in protocol/events.ts. */
const ITEM_TYPES: Readonly<Record<string, string>> = { events: "LoggedEvent", subscribe: "PaneDelivery" };

/** Help leaves some actions out only because they are commands in their own right. */
const OFFERED = [...ACTIONS.values()].filter(
  ({ name, internal }) =>
    !internal ||
    COMMANDS.some((command) => (command.isGroup ? name.startsWith(`${command.name}-`) : command.name === name)),
);

const from = (path: string): string => JSON.stringify(join(SOURCE, path));
const comment = (...lines: string[]): string => `/** ${lines.join("\n * ").replaceAll("*/", "*\\/")} */`;
const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

function typeOf({ type, enum: choices, items, additionalProperties }: Schema): string {
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (items) return `${type === "array" ? "" : `${typeOf(items)} | `}readonly (${typeOf(items)})[]`;
  if (additionalProperties) return `Readonly<Record<string, ${typeOf(additionalProperties)}>>`;
  return [type].flat().join(" | ").replace("integer", "number");
}

function argType({ placeholder, schema }: Arg): string {
  return placeholder === "DUR" ? "Seconds | string" : typeOf(schema);
}

function isParameter({ positional, arity, required }: Arg): boolean {
  return positional === true || (arity === "trailing" && required === true);
}

function optionsType(options: [string, Arg][]): string {
  const fields = options.map(
    ([name, each]) => `${comment(programHelp(each))}\n${name}${isRequired(each) ? "" : "?"}: ${argType(each)};`,
  );
  return fields.length === 0 ? "CallOptions" : `CallOptions & {\n${fields.join("\n")}\n}`;
}

/** The actions that can cover all sessions, and what they give then. */
const ACROSS_SESSIONS: Readonly<Record<string, string>> = {
  "list-panes": "Promise<InSession<PaneInfo>[]>",
  "agent-list": "Promise<AgentInfo[]>",
  events: "AsyncGenerator<AllSessionsEvent, void>",
  wait: "Promise<InSession<Waited>>",
};

/** On a client of one session, the option is what chooses this signature. */
function signatureForAll(action: Action, needsOption: boolean): string {
  const args = programArgs(action, ["allSessions", "since", ...Object.keys(GUARDS)]);
  const options = optionsType(Object.entries(args).map(([name, each]) => [name, { ...each, required: false }]));
  const parameter = needsOption ? `options: ${options} & { allSessions: true }` : `options?: ${options}`;
  return `${comment(`${action.args.allSessions!.help}.`)}\n${camelCase(action.name)}(${parameter}): ${ACROSS_SESSIONS[action.name]};`;
}

function signature(action: Action): string {
  const args = programArgs(action, ["allSessions"]);
  const placed = Object.entries(args).filter(([, each]) => isParameter(each));
  const options = Object.entries(args).filter(([, each]) => !isParameter(each));
  const needsOptions = options.some(([, each]) => isRequired(each));
  const lastNeeded = needsOptions ? placed.length : placed.findLastIndex(([, each]) => isRequired(each));
  const parameters = placed.map(([name, each], index) => {
    const type = argType(each);
    if (index > lastNeeded) return `${name}?: ${type}`;
    return `${name}: ${isRequired(each) ? type : `${type} | undefined`}`;
  });
  parameters.push(`options${needsOptions ? "" : "?"}: ${optionsType(options)}`);
  const method = camelCase(action.name);
  const item = ITEM_TYPES[action.name];
  const result = item ? `AsyncGenerator<${item}, void>` : `Promise<typeof results.${method}>`;
  const help = comment(action.summary, ...placed.map(([name, each]) => `@param ${name} ${programHelp(each)}`));
  return `${help}\n${method}(${parameters.join(", ")}): ${result};`;
}

function methodOf(action: Action): Method {
  const parameters = Object.entries(programArgs(action)).flatMap(([name, each]) => (isParameter(each) ? name : []));
  return { action: action.name, parameters, streams: action.name in ITEM_TYPES, savesTo: action.savesTo };
}

export function entrySource(): string {
  const methods = Object.fromEntries(OFFERED.map((action) => [camelCase(action.name), methodOf(action)]));
  const across = OFFERED.filter(({ args }) => args.allSessions);
  return `
    import type { AllSessionsEvent, InSession, Waited } from ${from("protocol/events.ts")};
    import type { AgentInfo } from ${from("protocol/agents.ts")};
    import type { PaneInfo } from ${from("protocol/info.ts")};
    import type { ${Object.values(ITEM_TYPES).join(", ")} } from ${from("protocol/events.ts")};
    import { openClient } from ${from("sdk/client.ts")};
    import type { CallOptions, ClientBase, Closable, ConnectOptions, Seconds } from ${from("sdk/types.ts")};
    import type { results } from "./results.ts";

    export type { AgentInfo };
    export type { ErrorCode } from ${from("base/errors.ts")};
    export type { PaneInfo, PaneState, TabInfo } from ${from("protocol/info.ts")};
    export type { AllSessionsEvent, EventType, InSession, Waited } from ${from("protocol/events.ts")};
    export type { AgentChanges, AgentSetup } from ${from("protocol/agent-setup.ts")};
    export { agentInstall, agentStatus, agentUninstall } from ${from("sdk/setup.ts")};
    export { GirihError } from ${from("sdk/error.ts")};
    export type { CallOptions, ConnectOptions, LoggedEvent as SessionEvent, PaneDelivery, Seconds };

    export interface Client extends ClientBase {
      ${across.map((action) => signatureForAll(action, true)).join("\n")}
      ${OFFERED.map(signature).join("\n")}
    }

    export interface AllSessionsClient extends Closable {
      ${across.map((action) => signatureForAll(action, false)).join("\n")}
    }

    ${comment("Gives a client of all sessions, for which none need be running yet.")}
    export function connect(options: { allSessions: true }): Promise<AllSessionsClient>;
    ${comment("Connects to a running session. Every failure, of this or of a method, is a `GirihError`.")}
    export function connect(options?: ConnectOptions): Promise<Client>;
    export function connect(options?: object): Promise<Closable> {
      return openClient(${JSON.stringify(methods)}, options);
    }`;
}

/** Maps each action to a type expression that names its declaration. */
async function findDeclarations(): Promise<Map<unknown, string>> {
  const declarations = new Map<unknown, string>();
  for (const file of new Bun.Glob("actions/topics/*.ts").scanSync(SOURCE)) {
    for (const [name, value] of Object.entries(await import(join(SOURCE, file))))
      declarations.set(value, `typeof import(${from(file)}).${name}`);
  }
  return declarations;
}

/**
 * Returns source that is only type-checked. Its declarations inline the result types, so the library's types do not
 * import the session's.
 */
export async function resultsSource(): Promise<string> {
  const declarations = await findDeclarations();
  const fields = OFFERED.map((action) => `${camelCase(action.name)}: resultOf({} as ${declarations.get(action)}),`);
  return `
    import type { Action } from ${from("actions/core/define.ts")};
    import type { PaneInfo, TabInfo } from ${from("protocol/info.ts")};
    type Spelled<T> = T extends PaneInfo | TabInfo ? T : T extends object ? { [Key in keyof T]: Spelled<T[Key]> } : T;
    declare function resultOf<Result>(action: Action<Result>): Spelled<Result>;
    export const results = {\n${fields.join("\n")}\n};`;
}
