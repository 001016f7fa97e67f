import { failed } from "../../base/errors.ts";
import { within } from "../../base/timeout.ts";
import type { PaneInfo, SessionInfo } from "../../protocol/info.ts";
import { ANSWER_TIMEOUT_MS, oldestFirst } from "../asking.ts";
import { type Call, notAnswering } from "./call.ts";
import { hasEnded } from "./members.ts";

/** The oldest session's panes come first. A list that lacked a session would pass for the whole, so that is an error. */
export async function listPanesOfAll(call: Call, action = "list-panes"): Promise<void> {
  const silent = new Set<string>();
  const answers: (SessionInfo & { panes: PaneInfo[] })[] = [];
  const requests: Promise<void>[] = [];
  const members = call.members({
    silent: (name) => silent.add(name),
    serve({ client }, info): Promise<void> {
      const asking = within(client.request({ name: action, args: call.args }), ANSWER_TIMEOUT_MS).then((panes) => {
        if (panes) answers.push({ ...info, panes: panes as PaneInfo[] });
        else silent.add(info.name);
      });
      requests.push(asking.catch((error: unknown) => void (hasEnded(error) || call.reject(error))));
      return asking;
    },
  });
  await members.findRunning();
  await Promise.all(requests);
  if (silent.size > 0) throw failed(notAnswering(silent), "The others can be asked one at a time, with --session.");
  call.resolve(
    answers.sort(oldestFirst).flatMap(({ name, panes }) => panes.map((pane) => ({ ...pane, session: name }))),
  );
}
