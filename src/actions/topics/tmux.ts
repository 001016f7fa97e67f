// The commands of tmux's default table that Zellij has nothing like.

import { failed } from "../../base/errors.ts";
import { andThen } from "../../base/eventual.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Json } from "../../protocol/action-call.ts";
import { stepFrom } from "../../session/focus/focus.ts";
import { rotatePanes } from "../../session/geometry/rotating.ts";
import { viewers } from "../../session/lookup.ts";
import type { Client, Session } from "../../session/state.ts";
import { tabName } from "../../session/view/titles.ts";
import { arg } from "../core/arg.ts";
import { nothingToDo, requireAttached } from "../core/common.ts";
import { type Action, defineAction } from "../core/define.ts";

export const rotatePanesAction = defineAction({
  name: "rotate-panes",
  summary: "Move each tiled pane of a tab to the place of the one before it.",
  target: "tab",
  args: { backwards: arg.flag({ help: "Move each to the place of the one after it" }) },
  run(context, { backwards }) {
    if (!rotatePanes(context.session, context.tab, backwards ? -1 : 1))
      nothingToDo(context, "The tab has only one tiled pane, or is fullscreen.");
  },
});

async function visitNeighbour(session: Session, client: Client, step: 1 | -1): Promise<undefined> {
  const { sessions } = await session.clientRuntime.otherSessions(client);
  if (sessions.length === 0) throw failed("No other session is running.");
  const names = [session.name, ...sessions.map(({ name }) => name)].sort();
  const name = stepFrom(names, session.name, step);
  if (!session.clients.includes(client)) return undefined;
  return andThen(session.clientRuntime.switchClient(client, { name }), () => undefined);
}

function stepSession(way: "next" | "previous"): Action<undefined> {
  return defineAction({
    name: `go-to-${way}-session`,
    summary: `Take a client to the ${way} running session, by name.`,
    run({ session, client }) {
      requireAttached({ session, client });
      if (client.isWeb) throw failed("A browser changes sessions through its own list.");
      return visitNeighbour(session, client, way === "next" ? 1 : -1);
    },
  });
}

export const goToNextSession = stepSession("next");
export const goToPreviousSession = stepSession("previous");

export const displayMessage = defineAction({
  name: "display-message",
  summary: "Show a line in the status bar. From the command line every client sees it.",
  target: "pane",
  args: { text: arg.text({ positional: true, help: "Otherwise the session, the tab, the pane and the time" }) },
  run({ session, client, caller, tab, pane }, args) {
    const time = new Date().toTimeString().slice(0, 5);
    const text = cleanLabel(args.text ?? `${session.name} › ${tabName(tab)} › ${pane.id}, ${time}`);
    for (const each of caller ? viewers(session) : [client]) each.notice = { level: "info", text };
  },
});

export const redraw = defineAction({
  name: "redraw",
  summary: "Draw a client's whole screen again.",
  run: ({ session, client }) => session.clientRuntime.repaint(client),
});

export const tmuxEnvironment = defineAction({
  name: "tmux-environment",
  summary: "Give the variables with which a program takes its pane for one of tmux's.",
  target: "pane",
  prefersCallersPane: true,
  internal: true,
  async run({ session, pane }): Promise<Json> {
    return { ...(await session.lifecycle.tmuxEnvironment(pane)) };
  },
});
