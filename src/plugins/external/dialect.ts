import type { PipeMessage } from "../../session/ports.ts";
import type { Pieces } from "../sandbox/pieces.ts";

/** How messages are written for one kind of external plugin. Commands and events go by their declared names. */
export interface Dialect {
  /**
   * Zellij has a plugin draw each time that it asks to, and some count on that: zjstatus redraws only what the latest
   * event has changed.
   */
  readonly drawsEachTime: boolean;
  /** Zellij used to send `SessionUpdate` every second, changed or not. It is all that moves zjstatus's clock. */
  readonly expectsHeartbeat: boolean;
  configuration(configuration: Readonly<Record<string, string>>): Uint8Array;
  /** Undefined if the plugin is too old to take it. */
  event(name: string, payload: unknown): Pieces | undefined;
  pipe(message: PipeMessage): Uint8Array;
  workerMessage(worker: string, name: string, payload: string): Uint8Array;
  /** The payload has been checked against the command's shape. `fault` says why it cannot be run. */
  readCommand(
    message: Uint8Array,
  ): { name: string; payload: unknown; fault?: undefined } | { name?: string; fault: string };
  /** The command, with no payload, that a plugin of this age takes to come with the given one. */
  impliedBy?(name: string, payload: unknown): string | undefined;
  /** Undefined if the plugin expects none. */
  reply(name: string, value: unknown): Uint8Array | undefined;
  refusal(name: string | undefined, reason: string): Uint8Array | undefined;
}
