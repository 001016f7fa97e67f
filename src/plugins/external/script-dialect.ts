// The dialect of TypeScript plugins, which have every command and event, as JSON.

import { messageOf } from "../../base/errors.ts";
import { checkJson, toJson } from "../api/check.ts";
import { COMMANDS, EVENTS } from "../api/registry.ts";
import type { Pieces } from "../sandbox/pieces.ts";
import {
  type CommandAnswer,
  type CommandRequest,
  fromBytes,
  type Opening,
  toBytes,
  toPieces,
} from "../sandbox/script/messages.ts";
import type { Dialect } from "./dialect.ts";

/** The function of `girih/plugin` that sends a command. */
export function functionName(command: string): string {
  return command.charAt(0).toLowerCase() + command.slice(1);
}

function readCommand(message: Uint8Array): ReturnType<Dialect["readCommand"]> {
  const { name, payload } = fromBytes<CommandRequest>(message);
  const command = COMMANDS.get(name);
  if (!command) return { fault: `There is no command ${JSON.stringify(name.slice(0, 100))}.` };
  if (!command.payload) return payload === undefined ? { name, payload } : { name, fault: "It takes no argument." };
  try {
    return { name, payload: checkJson(command.payload, payload) };
  } catch (error) {
    return { name, fault: messageOf(error) };
  }
}

const answer = (given: CommandAnswer): Uint8Array => toBytes(given);

/** JSON. Every command is answered, so that one that is refused can throw. */
export function scriptDialect(): Dialect {
  return {
    drawsEachTime: false,
    expectsHeartbeat: false,
    configuration(configuration): Uint8Array {
      const commands = Object.fromEntries([...COMMANDS.keys()].map((name) => [functionName(name), name]));
      return toBytes({ configuration, commands } satisfies Opening);
    },
    event(name, payload): Pieces {
      const shape = EVENTS.get(name)?.payload;
      return toPieces({ type: name, data: shape && toJson(shape, payload) });
    },
    pipe: toBytes,
    workerMessage: (worker, name, payload) => toBytes({ worker, name, payload }),
    readCommand,
    reply(name, value): Uint8Array {
      const shape = COMMANDS.get(name)?.reply?.value;
      return answer({ value: shape && toJson(shape, value) });
    },
    refusal: (name, reason) => answer({ refusal: name ? `${functionName(name)}: ${reason}` : reason }),
  };
}
