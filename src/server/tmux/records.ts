// The tmux side's two records in the journal: how it was started, and the adapter's model.

import { failed } from "../../base/errors.ts";
import { flag, ifPresent, list, optional, readAs, record, text } from "../../base/shape.ts";
import type { Journal } from "../../os/ipc/journal.ts";
import type { ConfigPlace } from "../../protocol/messages.ts";
import type { TmuxStart } from "../../protocol/tmux.ts";
import { readRecord } from "../../tmux/survival/checkpoint.ts";
import { TMUX_MODEL_KEY, TMUX_START_KEY } from "../recovery/messages.ts";
import { processDefaults } from "../recovery/records/index.ts";

const tmuxStart = record<TmuxStart>({
  socketPath: text,
  configFiles: list(text),
  cwd: text,
  defaults: processDefaults,
  shell: text,
  place: optional(
    record<ConfigPlace>({ configFile: ifPresent(text), configFolder: ifPresent(text), clean: ifPresent(flag) }),
  ),
  isVerbose: flag,
  isGuest: optional(flag),
});

export function readStart(journal: Journal): TmuxStart {
  const json: unknown = JSON.parse(journal.get(TMUX_START_KEY)?.toString() ?? "null");
  return readAs(tmuxStart, json, "tmux", (reason) => failed(`The checkpoint of tmux's start is damaged: ${reason}.`));
}

/** For an upgrade's dry run. */
export function checkRecords(journal: Journal): void {
  readStart(journal);
  readRecord(journal.get(TMUX_MODEL_KEY)?.toString() ?? "", (reason) => {
    throw failed(`It would lose part of tmux's state: ${reason}.`);
  });
}
