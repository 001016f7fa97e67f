import { isAbsolute } from "node:path";
import { failed, invalid } from "../../base/errors.ts";
import { isConversationId } from "../../session/conversations/arguments.ts";
import { arg } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";

const MAX_PATH_LENGTH = 4096;

function isPath(text: string): boolean {
  return isAbsolute(text) && text.length <= MAX_PATH_LENGTH && !text.includes("\0");
}

export const agentReportConversation = defineAction({
  name: "agent-report-conversation",
  summary: "Say which conversation a pane's agent holds, so that it can be resumed. For hooks.",
  internal: true,
  target: "pane",
  prefersCallersPane: true,
  args: {
    id: arg.text({ required: true, help: "The conversation's id" }),
    transcript: arg.text({ help: "The absolute path of its transcript" }),
    paneId: arg.paneId({ short: "p", help: "The pane to act on, in place of the one that this is run in" }),
  },
  async run({ session, pane }, { id, transcript }) {
    if (!isConversationId(id))
      throw invalid("A conversation's id is up to 128 letters, digits and _ . : -, and starts with a letter or digit.");
    if (transcript && !isPath(transcript)) throw invalid("A transcript's path must be absolute.");
    if (!(await session.conversations.report(pane, { id, transcript: transcript || undefined })))
      throw failed(`Pane ${pane.id} is not running an agent that girih can resume.`, "Declare one in agents.kdl.");
  },
});
