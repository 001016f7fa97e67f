import { invalid } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import type { Printed } from "../../protocol/messages.ts";
import { markChanged } from "../../session/changes.ts";
import { notResumable } from "../../session/events/cursor.ts";
import { tabOf } from "../../session/lookup.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Pane, Tab } from "../../session/state.ts";
import { requireAction } from "../registry.ts";
import { checkArgs } from "./arg.ts";
import type { Action, ArgRecord, Context, Exchange } from "./define.ts";
import { afterLaunches } from "./launched.ts";
import { withOwnPaneId } from "./own-pane.ts";
import { withPaths } from "./paths.ts";
import { trackingFocus, Unconfirmed } from "./safeguards.ts";
import {
  callersPane,
  checkGuards,
  closedWithPurpose,
  paneWithPurpose,
  type Selectors,
  targetPane,
  targetTab,
} from "./targets.ts";
import { parseWords } from "./words.ts";

function resolveTarget(
  { target }: Action,
  { session, client }: Context,
  selectors: Selectors,
): { pane?: Pane; tab?: Tab } {
  if (target === "tab") return { tab: targetTab(session, client, selectors) };
  if (target === "none") return {};
  const pane = targetPane(session, client, selectors);
  return { pane, tab: tabOf(session, pane) };
}

/** Runs an action for a key, a script or a plugin. When it returns, the session has been reconciled. */
export function dispatch(context: Context, call: ActionCall): Eventual<Json | undefined> {
  const action = requireAction(call.name);
  const args = checkArgs(action.args, withOwnPaneId(action.args, call.args ?? {}, context.caller));
  // A script's own client asks each session in turn (directory/all-sessions).
  if (args.allSessions) throw invalid("Only a script can use --all-sessions.");
  const { exchange } = context;
  if (exchange?.resumed) {
    const { cursor } = exchange.resumed;
    if (cursor !== undefined && action.resume) return action.resume({ ...context, exchange }, args, cursor);
    if (cursor !== undefined || !action.readOnly) throw notResumable();
  }
  return withPaths(context, args, (current) => {
    const { session } = current;
    const firstTerminal = session.next.terminal;
    const result = perform(current, action, args);
    return exchange ? andThen(result, (value) => afterLaunches(session, firstTerminal, value)) : result;
  });
}

function perform(context: Context, action: Action, args: Parameters<Action["run"]>[1]): Eventual<Json | undefined> {
  const selectors: Selectors = args;
  if (selectors.panePurpose !== undefined && action.args.paneId?.arity === "one")
    selectors.paneId =
      (action.takesClosedPane ? closedWithPurpose(context.session, selectors.panePurpose) : undefined) ??
      paneWithPurpose(context.session, selectors.panePurpose).id;
  if (action.prefersCallersPane && context.caller) selectors.paneId ??= callersPane(context.caller);
  const target = resolveTarget(action, context, selectors);
  // An action that takes several panes checks the guards against each of them.
  if (action.args.paneId?.arity !== "many") checkGuards(context.session, context.client, selectors);
  const ask = (error: unknown): undefined => {
    if (!(error instanceof Unconfirmed)) throw error;
    // The answer is for what was asked about, wherever the focus is by then.
    const pinned = Object.entries(error.target).filter(([name]) => name in action.args && !(name in args));
    const confirm = { name: action.name, args: { ...args, ...Object.fromEntries(pinned) } };
    context.client.question = { text: error.message, confirm };
  };
  const finish = (): void => {
    if (action.readOnly) return;
    markChanged(context.session);
    reconcile(context.session);
  };
  try {
    const run = (): Eventual<Json | undefined> => action.run({ ...context, ...target }, args);
    const result = action.readOnly ? run() : trackingFocus(context, run, action.choosesFocus);
    return result instanceof Promise ? result.catch(ask).finally(finish) : result;
  } catch (error) {
    return ask(error);
  } finally {
    finish();
  }
}

/** Runs an action from the words of a command line, and gives what the command prints. */
export function dispatchWords(context: Context, name: string, words: readonly string[]): Eventual<Printed> {
  const action = requireAction(name);
  const { values, help } = parseWords(action.args, words, false, context.caller);
  if (help) throw invalid("Give --help as a word of its own.");
  const { exchange, caller } = context;
  const { savesTo } = action;
  const path = savesTo && caller?.opensPaths ? (values[savesTo] as string | undefined) : undefined;
  const call = { name, args: path === undefined ? values : { ...values, [savesTo!]: undefined } };
  return andThen(
    dispatch({ ...context, exchange: exchange && printing(exchange, action, values) }, call),
    (result) => ({
      text: action.print ? action.print(result, values) : result?.toString(),
      note: action.note?.(result, values),
      status: action.status?.(result, values),
      path,
    }),
  );
}

/** Sends items and parts as the text that the command line prints for them. */
function printing(exchange: Exchange, { printItem, printPart }: Action, values: ArgRecord): Exchange {
  const { emitPart } = exchange;
  let followsPart = false;
  return {
    ...exchange,
    emit(item, cursor): boolean {
      const text = printItem ? printItem(item, values, followsPart) : JSON.stringify(item);
      followsPart = false;
      return exchange.emit({ text }, cursor);
    },
    printBytes: (bytes) => (exchange.emit({ base64: bytes.toBase64() }) ? undefined : exchange.drained()),
    emitPart:
      emitPart &&
      ((part) => {
        const text = printPart ? printPart(part, values, followsPart) : part;
        followsPart = true;
        return emitPart({ text });
      }),
  };
}
