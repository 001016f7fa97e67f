import { UserError } from "../../base/errors.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { CommandDeclaration, EventDeclaration } from "../api/define.ts";
import { key, keyFor } from "../api/key.ts";
import { keybinds, keybindsFor } from "../api/keybinds.ts";
import { mouse, mouseUpTo } from "../api/mouse.ts";
import { COMMANDS, EVENTS } from "../api/registry.ts";
import { sessionManifest, sessionManifestBeforeWeb } from "../api/session.ts";
import { bool, choice, type Description, message, only, optional, text, uint } from "../api/shape.ts";
import { pairs, pluginId } from "../api/shapes.ts";
import type { Dialect } from "../external/dialect.ts";
import type { Pieces } from "../host/joining.ts";
import { decode, encode, encodeField, type Substitutes } from "./protobuf.ts";

/** Minor versions of Zellij's SDK. One that does not say which it is is taken for the newest. */
const OLDEST_SDK = 38;
const NEWEST_SDK = 45;
const WATCHING_SDK = 40;
const HOVER_SDK = 42;
const WEB_SDK = 43;
const LAST_HEARTBEAT_SDK = 44;

const EMPTY = new Uint8Array();
const COMMANDS_BY_NUMBER = new Map([...COMMANDS].map(([name, command]) => [command.wire[0], { name, command }]));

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

function minorOf(version: string | undefined): number {
  const minor = Number(/^\s*0\.(\d+)/.exec(version ?? "")?.[1] ?? NEWEST_SDK);
  return Math.max(OLDEST_SDK, Math.min(minor, NEWEST_SDK));
}

function readPayload({ wire: [, field], payload }: CommandDeclaration<unknown>, bytes: Uint8Array): unknown {
  return payload && field !== undefined ? decode(only(field, payload), bytes) : undefined;
}

class WasmDialect implements Dialect {
  readonly drawsEachTime = true;
  private readonly substitutes: Substitutes;
  /** The instances of a client are all sent the same object. */
  private readonly encoded = new Map<EventDeclaration, WeakMap<object, Pieces | undefined>>();

  constructor(private readonly minor: number) {
    this.substitutes = new Map<Description, Description>([
      [key, keyFor(minor)],
      [keybinds, keybindsFor(minor)],
      [sessionManifest, minor >= WEB_SDK ? sessionManifest : sessionManifestBeforeWeb],
      [mouse, minor === NEWEST_SDK ? mouse : mouseUpTo(minor >= HOVER_SDK ? "hover" : "release")],
    ]);
  }

  get expectsHeartbeat(): boolean {
    return this.minor <= LAST_HEARTBEAT_SDK;
  }

  configuration(settings: Readonly<Record<string, string>>): Uint8Array {
    return encode(configuration, settings);
  }

  event(name: string, payload: unknown): Pieces | undefined {
    const event = EVENTS.get(name);
    if (!event || (event.since ?? OLDEST_SDK) > this.minor) return undefined;
    if (typeof payload !== "object" || payload === null) return this.encodeEvent(event, payload);
    const known = this.encoded.getOrInsertComputed(event, () => new WeakMap());
    return known.getOrInsertComputed(payload, () => this.encodeEvent(event, payload));
  }

  private encodeEvent(
    { wire: [number, field], payload: shape }: EventDeclaration,
    payload: unknown,
  ): Pieces | undefined {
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
      const found = COMMANDS_BY_NUMBER.get(number);
      if (!found) return { fault: `There is no command with the number ${number}.` };
      name = found.name;
      return { name, payload: readPayload(found.command, bytes) };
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
