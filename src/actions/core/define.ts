import type { Eventual } from "../../base/eventual.ts";
import type { Json } from "../../protocol/action-call.ts";
import type { Caller } from "../../protocol/messages.ts";
import type { Client, Pane, Session, Tab } from "../../session/state.ts";
import { type Args, type ArgValues, arg } from "./arg.ts";
import { withSelectors } from "./targets.ts";

/** A request that is still open, for actions that wait or stream. */
export interface Exchange {
  /** Aborted when the caller has gone or has cancelled. */
  readonly signal: AbortSignal;
  /** Sends one item ahead of the result. It is always queued; false says to send no more until `drained`. */
  emit(item: Json, cursor?: Json): boolean;
  /** Gives the caller what the action's `resume` needs, should the server be replaced. An item's cursor does the same. */
  setCursor(cursor: Json): void;
  /** Withdraws the cursor at once, ahead of a step that must not be done twice. Never call it in the middle of an action. */
  dropCursor(): void;
  /** Set if an earlier server may have begun the request. */
  readonly resumed?: { cursor: Json | undefined; elapsedMs: number } | undefined;
  /**
   * Sends a part of the next item or of the result, which the caller joins to it (protocol/parts.ts). It returns a
   * promise if the next part must wait. A caller that does not take parts has none of this.
   */
  emitPart?: ((part: Json) => Eventual<void>) | undefined;
  /** Has the command line write bytes as they are, at once. It returns a promise if the next must wait. */
  printBytes?: ((bytes: Uint8Array) => Promise<void> | undefined) | undefined;
  /** Resolves when the caller has read all that was sent, or has gone. */
  drained(): Promise<void>;
}

export type ResumedContext = Context & { exchange: Exchange };

export interface Context {
  session: Session;
  /** Whose view and focus the action uses. A script acts as the client that typed last. */
  client: Client;
  /** Set when the action comes over the socket, not from a key or a plugin. */
  caller?: Caller;
  exchange?: Exchange;
  /** A person's key, click or palette entry is behind the action, so it may stop to ask them. */
  mayAsk?: boolean;
  /** With this, a pane is opened even if its folder is missing, and this is told which folder that is. */
  folderIsMissing?(folder: string): void;
  /** The `file:` URL at which the plugin that the action names has been found. */
  pluginFile?: string | undefined;
}

/** A target is resolved before `run` is called, so a missing one is refused in one place. */
interface Targets {
  none: Context;
  pane: Context & { pane: Pane; tab: Tab };
  tab: Context & { tab: Tab };
}

export type Target = keyof Targets;

const TARGET_ARGS: Record<Target, Args> = {
  none: {},
  pane: { paneId: arg.paneId({ short: "p", help: "The pane to act on, in place of the focused one" }) },
  tab: { tabId: arg.integer({ short: "t", help: "The tab to act on, in place of the active one" }) },
};

interface Declaration<Kind extends Target, Declared extends Args, Result> {
  /** Its name on the command line and on the wire. */
  name: string;
  summary: string;
  /** `pane` adds --pane-id, and `tab` adds --tab-id. */
  target?: Kind;
  /** With no pane named, the target is the one that the caller runs in, and never the focused one. */
  prefersCallersPane?: boolean;
  /** A purpose that no open pane has may name the last that closed with it. */
  takesClosedPane?: boolean;
  args?: Declared;
  /** It changes nothing, so nothing is laid out or drawn after it, and it is run again if its server is replaced. */
  readOnly?: boolean;
  /** It counts as moving the focus even if the focus is there already. */
  choosesFocus?: boolean;
  /** It serves keys or girih's own commands, and help leaves it out. */
  internal?: boolean;
  /** It may take seconds in a long history. What follows it in a binding, and what is typed, waits for it even so. */
  takesLong?: boolean;
  /** An argument that names a file for its text. A caller that can write the file itself is given the text instead. */
  savesTo?: keyof Declared & string;
  /** One that has to wait returns a promise, and must look its targets up again afterwards. */
  run(context: Targets[Kind], args: ArgValues<Declared>): Eventual<Result>;
  /** Goes on from a cursor, in place of `run`. The targets and guards were checked when the request began. */
  resume?(context: ResumedContext, args: ArgValues<Declared>, cursor: Json): Eventual<NoInfer<Result>>;
  /** What the command line prints for the result, less the last newline. By default, text or a number as it is. */
  print?(result: NoInfer<Result>, args: ArgValues<Declared>): string | undefined;
  /** The same for an item that it emits. By default, one line of JSON. */
  printItem?(item: never, args: ArgValues<Declared>, followsPart: boolean): string | undefined;
  /** The same for a part, to which no newline is added. By default, text as it is. */
  printPart?(part: never, args: ArgValues<Declared>, followsPart: boolean): string;
  /** What the command line says of the result on standard error. */
  note?(result: NoInfer<Result>, args: ArgValues<Declared>): string | undefined;
  /** The command line's exit status for a result, if not 0. */
  status?(result: NoInfer<Result>, args: ArgValues<Declared>): number | undefined;
}

export type ArgRecord = Readonly<Record<string, Json | undefined>>;

export interface Action<Result = unknown> {
  /** Never set. It keeps the type of the result, for the declarations of `girih/client`. */
  resultType?: [Result];
  name: string;
  summary: string;
  target: Target;
  prefersCallersPane?: boolean;
  takesClosedPane?: boolean;
  args: Args;
  readOnly?: boolean;
  choosesFocus?: boolean;
  internal?: boolean;
  takesLong?: boolean;
  savesTo?: string;
  run(context: Context, args: ArgRecord): Eventual<Json | undefined>;
  resume?(context: ResumedContext, args: ArgRecord, cursor: Json): Eventual<Json | undefined>;
  print?(result: Json | undefined, args: ArgRecord): string | undefined;
  printItem?(item: Json, args: ArgRecord, followsPart: boolean): string | undefined;
  printPart?(part: Json, args: ArgRecord, followsPart: boolean): string;
  note?(result: Json | undefined, args: ArgRecord): string | undefined;
  status?(result: Json | undefined, args: ArgRecord): number | undefined;
}

export function defineAction<
  Kind extends Target = "none",
  Declared extends Args = Record<never, never>,
  Result = undefined,
>(declaration: Declaration<Kind, Declared, Result>): Action<Result> {
  const target = declaration.target ?? "none";
  return {
    ...declaration,
    target,
    args: withSelectors({ ...TARGET_ARGS[target], ...declaration.args }),
  } as unknown as Action<Result>;
}
