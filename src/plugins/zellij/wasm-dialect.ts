// The dialect of WASM plugins: Zellij's protobuf messages, for the commands and events of numbers.ts.

import { UserError } from "../../base/errors.ts";
import { decode, encode, fieldHeader, type Substitutes } from "../../protocol/protobuf.ts";
import {
  bool,
  choice,
  converted,
  type Description,
  type Field,
  list,
  message,
  only,
  optional,
  type Shape,
  text,
  uint,
} from "../../protocol/shape.ts";
import type { PipeMessage } from "../../session/ports.ts";
import { action, actionOrNothing } from "../api/action.ts";
import { Subscribe } from "../api/commands/own.ts";
import { boundKey, key } from "../api/key.ts";
import { keybinds } from "../api/keybinds.ts";
import { mouse } from "../api/mouse.ts";
import { COMMANDS, EVENTS } from "../api/registry.ts";
import { sessionManifest } from "../api/session.ts";
import { pairs, pluginId } from "../api/shapes.ts";
import type { Dialect } from "../external/dialect.ts";
import { lengthOf, type Pieces } from "../sandbox/pieces.ts";
import { wireCall, wireCallOrNoOp } from "./action.ts";
import { keybindsFor, keyFor } from "./keys.ts";
import { mouseUpTo } from "./mouse.ts";
import { COMMAND_NUMBERS, EVENT_NUMBERS, type EventNumbers } from "./numbers.ts";

/** Minor versions of Zellij's SDK. One that does not say which it is is taken for the newest. */
const OLDEST_SDK = 38;
const NEWEST_SDK = 45;
const WATCHING_SDK = 40;
const HOVER_SDK = 42;
const WEB_SDK = 43;
const LAST_HEARTBEAT_SDK = 44;

const EMPTY = new Uint8Array();
const COMMANDS_BY_NUMBER = new Map(Object.entries(COMMAND_NUMBERS).map(([name, numbers]) => [numbers![0], name]));

const pipeMessage = message({
  kind: [1, choice(["cli", "plugin", "key"])],
  pipeId: [2, optional(text)],
  paneId: [3, optional(pluginId)],
  name: [4, text],
  payload: [5, optional(text)],
  args: [6, pairs],
  isPrivate: [7, bool],
});
const workerMessage = message({ name: [1, text], payload: [2, text], worker: [3, text] });
/** Commands and events alike start with their number. */
const numbered = only(1, uint);
const configuration = only(1, pairs);

/** A plugin may know of events that we do not, and those are dropped. */
const eventNames = only(
  1,
  only(
    1,
    converted(
      list(uint),
      (numbers) => Object.keys(EVENT_NUMBERS).filter((name) => numbers.includes(EVENT_NUMBERS[name]!.number)),
      (names) => names.map((name) => EVENT_NUMBERS[name]!.number),
    ),
  ),
);

function without(shape: Shape, ...names: string[]): Shape {
  const fields = Object.entries(shape.kind === "message" ? shape.fields : {});
  return message(Object.fromEntries(fields.filter(([name]) => !names.includes(name))));
}

/** How an SDK of that minor version has the shapes that differ from girih's. */
export function substitutesFor(minor: number): Substitutes {
  return new Map<Description, Description>([
    [Subscribe.payload!, eventNames],
    [action, wireCall],
    [actionOrNothing, wireCallOrNoOp],
    [key, keyFor(minor)],
    [boundKey, keyFor(minor, true)],
    [keybinds, keybindsFor(minor)],
    // Before SDK 0.43, field 8 was a list, and a plugin traps on finding a flag there.
    [sessionManifest, minor >= WEB_SDK ? sessionManifest : without(sessionManifest, "isShared", "webClients")],
    [mouse, mouseUpTo(minor === NEWEST_SDK ? "wheel-right" : minor >= HOVER_SDK ? "hover" : "release")],
  ]);
}

/** One field of a message. If it holds a message with byte arrays, which may be huge, those are not copied. */
function encodeField([number, shape]: Field, value: unknown, substitutes?: Substitutes): Pieces {
  const fields = Object.entries(shape.kind === "message" && !substitutes?.has(shape) ? shape.fields : {});
  const arrays = fields.filter(([, [, { kind }]]) => kind === "bytes");
  if (arrays.length === 0) return [encode(only(number, shape), value, substitutes)];
  const others = message(Object.fromEntries(fields.filter((field) => !arrays.includes(field))));
  const pieces = [encode(others, value as never, substitutes)];
  for (const [name, [field]] of arrays) {
    const bytes = (value as Record<string, Uint8Array>)[name]!;
    pieces.push(fieldHeader(field, bytes.length), bytes);
  }
  return [fieldHeader(number, lengthOf(pieces)), ...pieces];
}

function minorOf(version: string | undefined): number {
  const minor = Number(/^\s*0\.(\d+)/.exec(version ?? "")?.[1] ?? NEWEST_SDK);
  return Math.max(OLDEST_SDK, Math.min(minor, NEWEST_SDK));
}

class WasmDialect implements Dialect {
  readonly drawsEachTime = true;
  private readonly substitutes: Substitutes;
  /** The instances of a client are all sent the same object. */
  private readonly encoded = new Map<string, WeakMap<object, Pieces | undefined>>();

  constructor(private readonly minor: number) {
    this.substitutes = substitutesFor(minor);
  }

  get expectsHeartbeat(): boolean {
    return this.minor <= LAST_HEARTBEAT_SDK;
  }

  configuration(settings: Readonly<Record<string, string>>): Uint8Array {
    return encode(configuration, settings);
  }

  event(name: string, payload: unknown): Pieces | undefined {
    const event = EVENT_NUMBERS[name];
    if (!event || (event.since ?? OLDEST_SDK) > this.minor) return undefined;
    if (typeof payload !== "object" || payload === null) return this.encodeEvent(name, event, payload);
    const known = this.encoded.getOrInsertComputed(name, () => new WeakMap());
    return known.getOrInsertComputed(payload, () => this.encodeEvent(name, event, payload));
  }

  private encodeEvent(name: string, { number, field }: EventNumbers, payload: unknown): Pieces | undefined {
    const shape = EVENTS.get(name)?.payload;
    const head = encode(numbered, number);
    if (field === undefined) return [head];
    try {
      // A payload with nothing in it is still a member of a `oneof`, which the plugin insists on.
      return [head, ...encodeField([field, shape ?? message({})], shape ? payload : {}, this.substitutes)];
    } catch (error) {
      // It holds a key, an action or a use of the mouse that this plugin has no word for.
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  pipe({ source, ...rest }: PipeMessage): Uint8Array {
    return encode(pipeMessage, { ...source, ...rest });
  }

  workerMessage(worker: string, name: string, payload: string): Uint8Array {
    return encode(workerMessage, { name, payload, worker });
  }

  readCommand(bytes: Uint8Array): ReturnType<Dialect["readCommand"]> {
    let name: string | undefined;
    try {
      const number = decode(numbered, bytes);
      name = COMMANDS_BY_NUMBER.get(number);
      if (name === undefined) return { fault: `There is no command with the number ${number}.` };
      const [field, shape] = [COMMAND_NUMBERS[name]![1], COMMANDS.get(name)!.payload];
      return { name, payload: shape && field ? decode(only(field, shape), bytes, this.substitutes) : undefined };
    } catch (error) {
      if (error instanceof UserError) return { name, fault: error.message };
      throw error;
    }
  }

  /** Before there was a command to start the watch, subscribing to its events did so. */
  impliedBy(name: string, payload: unknown): string | undefined {
    if (this.minor >= WATCHING_SDK || name !== "Subscribe") return undefined;
    return (payload as string[]).some((event) => event.startsWith("FileSystem")) ? "WatchFilesystem" : undefined;
  }

  reply(name: string, value: unknown): Uint8Array | undefined {
    const reply = COMMANDS.get(name)?.reply;
    return reply && encode(reply.value, value, this.substitutes);
  }

  refusal(name: string | undefined, reason: string): Uint8Array | undefined {
    const command = name === undefined ? undefined : COMMANDS.get(name);
    // A command that we do not know may wait for a reply, and an empty one is the likeliest to be understood.
    if (!command) return EMPTY;
    return command.reply && (command.reply.refusal ? encode(command.reply.refusal, reason) : EMPTY);
  }
}

const dialects = new Map<number, Dialect>();

/** `version` is what the plugin's `plugin_version` printed. */
export function wasmDialect(version: string | undefined): Dialect {
  return dialects.getOrInsertComputed(minorOf(version), (minor) => new WasmDialect(minor));
}
