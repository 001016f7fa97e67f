// Going somewhere by choosing it: the finder, project folders and the panes' numbers.

import { failed, UserError } from "../../base/errors.ts";
import { focusPane } from "../../session/focus/focus.ts";
import { openModal } from "../../session/focus/modal.ts";
import { numberedPanes, PANE_KEYS } from "../../session/focus/pane-numbers.ts";
import { activeTab } from "../../session/lookup.ts";
import { arg } from "../core/arg.ts";
import { requireAttached } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";

function close({ session, client }: Context): void {
  if (client.modal) session.plugins.stop(client.modal, client);
  client.modal = undefined;
}

export const openFinder = defineAction({
  name: "open-finder",
  summary: "Find a session, a tab, a pane or a project folder, and go there.",
  args: {
    scope: arg.choice(["all", "sessions", "tabs", "folders"])({ positional: true, help: "What to list at first" }),
  },
  run(context, { scope = "all" }) {
    const { session, client } = context;
    requireAttached(context);
    close(context);
    openModal(client, "finder", "Go to", { scope });
    // Started now, so that it can hold back the next key until its list is whole.
    session.plugins.start(client.modal!, client);
  },
});

export const closeModal = defineAction({
  name: "close-modal",
  summary: "Close the finder.",
  internal: true,
  run: close,
});

export const openProject = defineAction({
  name: "open-project",
  summary: "Go to the session that was started in a folder, or start one there that is named after it.",
  args: { cwd: arg.path({ positional: true, required: true, help: "The project's folder" }) },
  async run(context, { cwd }): Promise<undefined> {
    const { session, client } = context;
    requireAttached(context);
    if (client.isWeb) throw failed("A web client is confined to its own session.");
    const name = await session.clientRuntime.sessionForFolder(cwd);
    if (name !== session.name) await session.clientRuntime.switchClient(client, { name, cwd });
  },
});

export const displayPanes = defineAction({
  name: "display-panes",
  summary: "Show a number on each pane, and focus the one whose number is pressed next.",
  run(context) {
    const { session, client } = context;
    requireAttached(context);
    const panes = numberedPanes(session, activeTab(session, client));
    client.numberedPanes = panes.slice(0, PANE_KEYS.length).map(({ id }) => id);
  },
});

export const focusPaneNumber = defineAction({
  name: "focus-pane-number",
  summary: "Focus a pane of this tab by the number that display-panes shows on it.",
  choosesFocus: true,
  args: { number: arg.integer({ positional: true, required: true, help: "From 1, in reading order" }) },
  run({ session, client }, { number }) {
    const panes = numberedPanes(session, activeTab(session, client));
    const pane = panes[number - 1];
    if (!pane)
      throw new UserError({ code: "not_found", message: `This tab's panes are numbered 1 to ${panes.length}.` });
    focusPane(session, client, pane);
  },
});
