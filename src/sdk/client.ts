import type { ActionCall } from "../protocol/action-call.ts";
import { Connection } from "./connection.ts";
import type { CallOptions, ClientBase, ConnectOptions } from "./types.ts";

/** All that the library knows of an action when it runs. The server checks the arguments. */
export interface Method {
  action: string;
  /** The arguments that are given by place, ahead of the options. */
  parameters: readonly string[];
  streams: boolean;
}

function invoke(connection: Connection, { action, parameters, streams }: Method, given: unknown[]): unknown {
  const { signal, ...options } = (given[parameters.length] ?? {}) as CallOptions;
  const placed = Object.fromEntries(parameters.map((name, index) => [name, given[index]]));
  const call = { name: action, args: { ...placed, ...options } } as ActionCall;
  return streams ? connection.stream(call, signal) : connection.request(call, signal);
}

/** The entry point, which scripts/compile-client.ts generates, gives this the methods and gives its result their types. */
export async function openClient(
  methods: Readonly<Record<string, Method>>,
  { session }: ConnectOptions = {},
): Promise<ClientBase> {
  const connection = await Connection.open(session);
  const calls = Object.entries(methods).map(([name, method]) => [
    name,
    (...given: unknown[]) => invoke(connection, method, given),
  ]);
  return {
    ...Object.fromEntries(calls),
    session: connection.session,
    close: () => connection.close(),
    [Symbol.asyncDispose]: () => connection[Symbol.asyncDispose](),
  };
}
