// Going to the panes that need the user, in whichever session they are.

import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { paneIdOf } from "../../protocol/info.ts";
import { needOf } from "../../protocol/needs.ts";
import { needsUser, panesAroundFocus } from "../../session/activity/attention.ts";
import { paneWithUid } from "../../session/lookup.ts";
import { showPane } from "../../session/panes/background.ts";
import type { OtherSessions } from "../../session/ports.ts";
import type { Pane } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

type OtherPane = OtherSessions["sessions"][number]["panes"][number];

/** A script acts on the session that it has named, and a web client is confined to the one that is shared. */
function mayLeave({ session, client, caller }: Context): boolean {
  return !caller && !client.isWeb && client !== session.headlessClient;
}

function visit({ session, client }: Context, pane: Pane): undefined {
  showPane(session, client, pane, { focus: true });
}

/** Takes the client to the first pane of another session that is wanted. `otherwise` is told if all have answered. */
async function visitElsewhere(
  { session, client }: Context,
  isWanted: (pane: OtherPane) => boolean,
  otherwise: (isComplete: boolean) => undefined,
): Promise<undefined> {
  const { sessions, isComplete } = await session.clientRuntime.otherSessions(client);
  if (!session.clients.includes(client) || session.tabs.length === 0) return undefined;
  for (const { name, panes } of sessions) {
    const pane = panes.find(isWanted);
    if (pane)
      return andThen(session.clientRuntime.switchClient(client, { name, paneId: paneIdOf(pane) }), () => undefined);
  }
  return otherwise(isComplete);
}

function visitUid(context: Context, uid: string): Eventual<undefined> {
  const refuse = (isComplete: boolean): never => {
    throw failed(isComplete ? "That pane has gone." : "That pane's session does not answer.");
  };
  context.client.toast = undefined;
  const own = paneWithUid(context.session, uid);
  if (own) return visit(context, own);
  return mayLeave(context) ? visitElsewhere(context, (pane) => pane.uid === uid, refuse) : refuse(true);
}

export const goToPane = defineAction({
  name: "go-to-pane",
  summary: "Focus the pane that has a uid, in whichever session it is.",
  internal: true,
  choosesFocus: true,
  args: { uid: arg.text({ positional: true, required: true, help: "The pane's uid" }) },
  run: (context, { uid }) => visitUid(context, uid),
});

export const focusNextAttention = defineAction({
  name: "focus-next-attention",
  summary: "Focus the next pane that is blocked, is done or wants attention, in whichever tab or session it is.",
  run(context) {
    const { session, client, caller } = context;
    const toasted = caller ? undefined : client.toast?.[0];
    if (toasted) return visitUid(context, toasted.uid);
    const isNeedy = (pane: Pane): boolean => needsUser(session, pane);
    const later = panesAroundFocus(session, client).later.find(isNeedy);
    if (later) return visit(context, later);
    const goRound = (isComplete: boolean): undefined => {
      const earlier = panesAroundFocus(session, client).earlier.find(isNeedy);
      if (earlier) return visit(context, earlier);
      const text = isComplete ? "No other pane needs you." : "No other pane needs you, but a session does not answer.";
      if (!caller) client.notice = { level: "info", text };
    };
    if (!mayLeave(context)) return goRound(true);
    // The other sessions come before this one's earlier panes, so that going round reaches them all.
    return visitElsewhere(context, (pane) => pane.is_selectable && !pane.is_suppressed && !!needOf(pane), goRound);
  },
});
