import { failed, UserError } from "../../base/errors.ts";
import { cleanMessage } from "../../config/layouts/pane-attributes.ts";
import { REPORTED_STATES } from "../../protocol/info.ts";
import { reportState } from "../../session/activity/activity.ts";
import { explainActivity, explanationText } from "../../session/activity/explanation.ts";
import { isPlugin } from "../../session/lookup.ts";
import { arg } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";
import { cellText, json } from "../core/table.ts";

export const setPaneState = defineAction({
  name: "set-pane-state",
  summary: "Say what a pane's foreground job is doing, until that job ends.",
  target: "pane",
  prefersCallersPane: true,
  args: {
    state: arg.choice(REPORTED_STATES)({ positional: true, required: true, unless: "clear", help: "The state" }),
    clear: arg.flag({ excludes: ["state", "message"], help: "Take back what was said" }),
    message: arg.text({ help: "A few words to show with the state" }),
    paneId: arg.paneId({ short: "p", help: "The pane to act on, in place of the one that this is run in" }),
  },
  run({ session, pane }, { state, message }) {
    if (isPlugin(pane)) throw failed(`Pane ${pane.id} is a plugin, not a terminal.`);
    if (!reportState(session, pane, state, cleanMessage(message ?? "") || undefined))
      throw new UserError({ code: "gone", message: `Pane ${pane.id} has no program running.` });
  },
});

export const agentExplain = defineAction({
  name: "agent-explain",
  summary: "Print which evidence decided a pane's state, and why.",
  target: "pane",
  readOnly: true,
  args: { json: arg.flag({ short: "j", help: "Print JSON" }) },
  run({ session, pane }) {
    if (isPlugin(pane)) throw failed(`Pane ${pane.id} is a plugin, not a terminal.`);
    return explainActivity(session, pane);
  },
  print: (explanation, args) => (args.json ? json(explanation) : explanationText(explanation).map(cellText).join("\n")),
});
