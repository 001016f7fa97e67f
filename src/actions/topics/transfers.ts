import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { transferPane, transferTab } from "../../session/panes/transfer.ts";
import type { Session, Transfer } from "../../session/state.ts";
import { checkSessionName } from "../../storage/paths.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";
import { refuseStrayTarget } from "../core/safeguards.ts";

const ARGS = {
  name: arg.text({ positional: true, required: true, help: "The session to move it to" }),
  follow: arg.flag({ help: "Take the client there too" }),
  json: arg.flag({ short: "j", help: "Print JSON" }),
};

type Moved = {
  session: string;
  tab_id: number;
  /** All that have moved, with bars and those out of sight. */
  panes: { pane_id: string; previous_pane_id: string; uid: string }[];
};

type MovedPane = Moved & { pane_id: string; uid: string };

function describe({ target, tab, panes }: Transfer): Moved {
  return {
    session: target.name,
    tab_id: tab.id,
    panes: [...panes].map(([before, { id, uid }]) => ({ pane_id: id, previous_pane_id: before.id, uid })),
  };
}

/** The move is made in this turn or not at all. Only the reason for a refusal may take longer to find. */
function moveTo(
  { session, client, caller }: Context,
  { name, follow }: { name: string; follow?: boolean | undefined },
  move: (target: Session) => Transfer,
): Eventual<Transfer> {
  const target = session.peers.find(checkSessionName(name));
  if (!target) return session.peers.whyNotFound(name).then((error) => Promise.reject(error));
  if (target === session) throw failed(`It is in session "${session.name}" already.`);
  if (client.isWeb && !caller && !target.isShared) throw failed(`Session "${target.name}" is not shared on the web.`);
  const transfer = move(target);
  if (session.tabs.length === 0) return transfer;
  if (follow && client !== session.headlessClient) session.peers.follow(client, transfer);
  else if (!caller) client.notice = { level: "info", text: `Moved to session "${target.name}".` };
  return transfer;
}

export const moveTabToSession = defineAction({
  name: "move-tab-to-session",
  summary: "Move a tab, with its programs running, to another session, and print its id there.",
  target: "tab",
  args: ARGS,
  run(context, args): Eventual<Moved> {
    const { session, tab } = context;
    refuseStrayTarget(context, args, tab);
    return andThen(
      moveTo(context, args, (target) => transferTab(session, tab, target)),
      describe,
    );
  },
  print: (moved, { json }) => (json ? JSON.stringify(moved) : `${moved.tab_id}`),
});

export const movePaneToSession = defineAction({
  name: "move-pane-to-session",
  summary: "Move a pane, with its program running, to the active tab of another session, and print its id there.",
  target: "pane",
  args: { ...ARGS, floating: arg.flag({ short: "f", help: "Float it there, in place of tiling it" }) },
  run(context, args): Eventual<MovedPane> {
    const { session, pane } = context;
    refuseStrayTarget(context, args, pane);
    return andThen(
      moveTo(context, args, (target) => transferPane(session, pane, target, args.floating === true)),
      (transfer) => ({ pane_id: transfer.panes.get(pane)!.id, uid: pane.uid, ...describe(transfer) }),
    );
  },
  print: (moved, { json }) => (json ? JSON.stringify(moved) : moved.pane_id),
});
