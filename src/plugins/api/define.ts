// How a plugin command or event is declared, and the context that it runs in.

import type { Eventual } from "../../base/eventual.ts";
import type { Point } from "../../layout/rect.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import { only, type Shape, text } from "../../protocol/shape.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import type { Folders } from "../host/folders.ts";
import type { PluginServices } from "../host/services.ts";
import type { Permission } from "./permissions.ts";
import type { Presentation } from "./view.ts";

/** What a plugin can do to its own instance. */
export interface OwnControls {
  requestPermissions(permissions: readonly Permission[]): void;
  setSelectable(selectable: boolean): void;
  showCursor(at: Point | undefined): void;
  interceptKeys(isOn: boolean): void;
  postToWorker(worker: string, name: string, payload: string): void;
  crash(reason: string): void;
}

/** One running instance of a plugin, as its commands and events see it. */
export interface PluginContext {
  readonly session: Session;
  /** Read it afresh each time: an instance passes from the last client that leaves to the next that comes. */
  readonly client: Client;
  /** The pane of a plugin that runs in the background is in no tab. */
  readonly pane: Pane;
  readonly url: string;
  readonly configuration: Readonly<Record<string, string>>;
  readonly services: PluginServices;
  readonly folders: Folders;
  readonly self: OwnControls;
  readonly presentation: Readonly<Presentation>;
  readonly isVisible: boolean;
  /** It is one of girih's own, which have every permission and may name any path. */
  readonly isBuiltin: boolean;
  /** Aborted when the instance ends, for whatever reason. All that it has started must end with it. */
  readonly signal: AbortSignal;
  /** Runs an action as a key of this client would, or throws. */
  act(name: string, args?: ActionCall["args"]): Eventual<Json | undefined>;
  present(changes: Partial<Presentation>): void;
  subscribe(names: readonly string[]): void;
  unsubscribe(names: readonly string[]): void;
  /** State that belongs to this instance. `create` is its key, and is called the first time. */
  perInstance<State>(create: (context: PluginContext) => State): State;
  /** Likewise, state that all the plugins of the session share. */
  perSession<State>(create: (services: PluginServices) => State): State;
  /** Sends an event, if the plugin has subscribed to it and may have it. */
  send<Payload>(event: EventDeclaration<Payload>, payload: NoInfer<Payload>): void;
  isSubscribed(event: EventDeclaration): boolean;
  /** Runs something when the plugin's present call has returned. */
  afterCall(run: () => void): void;
}

/** How a command answers. Only a WASM plugin reads `refusal`; the others get an exception. */
export interface Reply<Value> {
  /** A whole message. */
  value: Shape<Value>;
  /** The message that carries the reason for a failure. Without it, a failure is an empty message. */
  refusal?: Shape<string>;
}

export interface CommandDeclaration<Payload = never, Result = unknown> {
  /** One sentence, for the reference and for editors. */
  summary: string;
  permission?: Permission;
  payload?: Shape<Payload>;
  reply?: Reply<Result>;
  /** The permission has been checked. A `UserError` refuses the command and harms nothing else. */
  run(context: PluginContext, payload: Payload): Eventual<Result>;
}

export interface EventDeclaration<Payload = unknown> {
  summary: string;
  permission?: Permission;
  payload?: Shape<Payload>;
  /**
   * For an event that tells a state. It is asked on subscribing and after each change of the session, and is sent
   * when its answer differs. Undefined sends nothing, unless the payload is `optional`.
   */
  state?(context: PluginContext, view: { readonly arrangement: Arrangement }): Payload | undefined;
  /** The state is cheap, and is also asked for before each frame in which the plugin is in sight. */
  isOfView?: boolean;
  /** The state is this instance's own. Otherwise one answer serves all of a client's plugins. */
  isOwn?: boolean;
  /** A newer one replaces one that is still waiting. That is so of any event with a `state`. */
  supersedes?: boolean;
  /** For an event that needs a listener or a watcher. It runs from subscribing until `signal` is aborted. */
  watch?(context: PluginContext, emit: (payload: Payload) => void, signal: AbortSignal): void;
}

/** A command is named by its export. One with no `reply` may return anything, which is thrown away. */
export function defineCommand<Payload = undefined, Result = unknown>(
  declaration: Omit<CommandDeclaration<Payload, Result>, "run"> & {
    run(context: PluginContext, payload: NoInfer<Payload>): Eventual<NoInfer<Result>>;
  },
): CommandDeclaration<Payload, Result> {
  return declaration;
}

/** An event is named by its export. */
export function defineEvent<Payload = undefined>(
  declaration: Pick<EventDeclaration<Payload>, "payload"> & Omit<EventDeclaration<NoInfer<Payload>>, "payload">,
): EventDeclaration<Payload> {
  return declaration;
}

/** The usual reply: the value in field 1, or the reason in field 2. */
export function orError<Value>(shape: Shape<Value>): Reply<Value> {
  return { value: only(1, shape), refusal: only(2, text) };
}
