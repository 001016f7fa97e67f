import { type ArgValues, arg, checkArgs, flagName } from "../../actions/core/arg.ts";
import { invalid } from "../../base/errors.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Call } from "./call.ts";

const CHOICE_ARGS = {
  paneId: arg.oneOrMorePaneIds({ help: "" }),
  panePurpose: arg.oneOrMoreTexts({ help: "", excludes: ["paneId"] }),
};

/** Whether a pane is one of those that the call is about. */
export type PaneFilter = (id: string, purpose: string | null) => boolean;

/** An id or a purpose chooses the panes that have it, in any session. With neither, there is no filter. */
export function readPaneFilter({
  paneId,
  panePurpose,
  ...others
}: Call["args"]): [PaneFilter | undefined, Call["args"]] {
  const forOneSession = Object.keys(others).find(
    (name) => /^(since|if[A-Z].*)$/.test(name) && others[name] !== undefined,
  );
  if (forOneSession) throw invalid(`--${flagName(forOneSession)} cannot be used with --all-sessions.`);
  const given = checkArgs(CHOICE_ARGS, { paneId, panePurpose });
  const { paneId: ids, panePurpose: wanted } = given as ArgValues<typeof CHOICE_ARGS>;
  if (wanted !== undefined) return [(_, purpose) => wanted.some((each) => purpose === cleanLabel(each)), others];
  return [ids && ((id) => ids.includes(id)), others];
}
