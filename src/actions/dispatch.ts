import type { ActionCall, Json } from "../protocol/action-call.ts";
import { invalid, UserError } from "../protocol/errors.ts";
import { andThen, type Eventual } from "../protocol/eventual.ts";
import type { Printed } from "../protocol/messages.ts";
import { focusedPane } from "../session/focus.ts";
import { activeTab, requirePane, requireTab, tabOf } from "../session/lookup.ts";
import { settle } from "../session/session.ts";
import type { Pane } from "../session/state.ts";
import { checkArgs } from "./arg.ts";
import type { Action, ArgRecord, Context } from "./define.ts";
import { requireAction } from "./registry.ts";
import { parseWords } from "./words.ts";

function requireFocusedPane({ session, client }: Context): Pane {
  const pane = focusedPane(session, client);
  if (pane) return pane;
  throw new UserError({ code: "not_found", message: "No pane in this tab can have the focus." });
}

function resolveTarget(action: Action, context: Context, { paneId, tabId }: ArgRecord): object {
  const { session, client } = context;
  if (action.target === "tab")
    return { tab: typeof tabId === "number" ? requireTab(session, tabId) : activeTab(session, client) };
  if (action.target !== "pane") return {};
  const pane = typeof paneId === "string" ? requirePane(session, paneId) : requireFocusedPane(context);
  return { pane, tab: tabOf(session, pane) };
}

/** The one way in which keys, scripts and plugins change a session. When it returns, the change is complete. */
export function dispatch(context: Context, call: ActionCall): Eventual<Json | undefined> {
  const action = requireAction(call.name);
  const args = checkArgs(action.args, call.args ?? {});
  const target = resolveTarget(action, context, args);
  const finish = (): void => {
    if (!action.readOnly) settle(context.session);
  };
  try {
    const result = action.run({ ...context, ...target }, args);
    return result instanceof Promise ? result.finally(finish) : result;
  } finally {
    finish();
  }
}

/** Runs an action from the words of a command line, and gives what the command prints. */
export function dispatchWords(context: Context, name: string, words: readonly string[]): Eventual<Printed> {
  const action = requireAction(name);
  const { values, help } = parseWords(action.args, words);
  if (help) throw invalid("Give --help as a word of its own.");
  return andThen(dispatch(context, { name, args: values }), (result) => ({
    text: action.print ? action.print(result, values) : result?.toString(),
  }));
}
