import { writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { reasonOf } from "../os/files/files.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { Environment } from "../protocol/pane-variables.ts";
import { conversationsInVariables, hasDaemonsVariables, variablesByConversation } from "../rpc/agent-daemon.ts";
import { openNodeChannel } from "../rpc/node-channel.ts";
import { Connection } from "./connection.ts";
import { GirihError } from "./error.ts";
import type { CallOptions, Closable, ConnectOptions } from "./types.ts";

/** All that the library knows of an action when it runs. The server checks the arguments. */
export interface Method {
  action: string;
  /** The arguments that are given by place, ahead of the options. */
  parameters: readonly string[];
  streams: boolean;
  /** The option that names a file for its text, which is written by this process. */
  savesTo?: string | undefined;
}

/** Plain JavaScript has no types to stop `closePane(3)`, or an id of NaN, which would name no pane and close the focused one. */
function readOptions<Options extends object>(given: unknown): Partial<Options> {
  if (given === undefined) return {};
  if (typeof given !== "object" || given === null || Array.isArray(given))
    throw new GirihError({ code: "invalid", message: `The options must be an object, not ${JSON.stringify(given)}.` });
  for (const [name, value] of Object.entries(given))
    if (value === null || (typeof value === "number" && !Number.isFinite(value)))
      throw new GirihError({ code: "invalid", message: `The option ${name} cannot be ${value}.` });
  return given;
}

function readCall({ action, parameters }: Method, given: unknown[]): [ActionCall, AbortSignal | undefined] {
  const { signal, ...options } = readOptions<CallOptions>(given[parameters.length]);
  const placed = Object.fromEntries(parameters.map((name, index) => [name, given[index]]));
  return [{ name: action, args: { ...placed, ...options } } as ActionCall, signal];
}

async function request(connection: Connection, method: Method, given: unknown[]): Promise<unknown> {
  const [call, signal] = readCall(method, given);
  const path = method.savesTo && call.args?.[method.savesTo];
  if (typeof path !== "string") return connection.request(call, signal);
  const text = await connection.request({ ...call, args: { ...call.args, [method.savesTo!]: undefined } }, signal);
  return save(path, `${text}\n`, signal);
}

async function save(path: string, text: string, signal: AbortSignal | undefined): Promise<void> {
  // Linux would open these afresh, which fails for a socket, and empties a file that the shell is appending to.
  const stream = path === "/dev/stdout" ? process.stdout : path === "/dev/stderr" ? process.stderr : undefined;
  try {
    await (stream ? promisify(stream.write.bind(stream))(text) : writeFile(path, text, { signal }));
  } catch (error) {
    signal?.throwIfAborted();
    throw new GirihError({ code: "failed", message: `Cannot write ${path}: ${reasonOf(error)}.` });
  }
}

async function* stream(connection: Connection, method: Method, given: unknown[]): AsyncGenerator<unknown> {
  yield* connection.stream(...readCall(method, given));
}

/** Node cannot list a process's ancestors, so whatever Codex runs is placed by its conversation. */
async function ownVariables(): Promise<Environment> {
  if (!hasDaemonsVariables(process.env, [])) return process.env;
  return variablesByConversation(process.env, conversationsInVariables(process.env), openNodeChannel);
}

/** The entry point, which scripts/compile-client.ts generates, gives this the methods and gives its result their types. */
export async function openClient(
  methods: Readonly<Record<string, Method>>,
  options?: ConnectOptions,
): Promise<Closable> {
  const { session, allSessions } = readOptions<ConnectOptions & { allSessions: boolean }>(options);
  if (allSessions && session !== undefined)
    throw new GirihError({ code: "invalid", message: "The option allSessions cannot be used with session." });
  const connection = allSessions ? new Connection(undefined) : await Connection.open(session, await ownVariables());
  const calls = Object.entries(methods).map(([name, method]) => [
    name,
    (...given: unknown[]) => (method.streams ? stream : request)(connection, method, given),
  ]);
  return {
    ...Object.fromEntries(calls),
    get session(): string | undefined {
      return connection.session;
    },
    close: () => connection.close(),
    [Symbol.asyncDispose]: () => connection[Symbol.asyncDispose](),
  };
}
