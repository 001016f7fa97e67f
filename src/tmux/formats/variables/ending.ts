import { ofPane, seconds, type Variables } from "./variable.ts";

export const ENDING_VARIABLES: Variables = {
  pane_dead: ofPane("1 if the pane's program has ended", ({ pane }) => typeof pane.held === "object"),
  pane_dead_signal: ofPane("The signal that ended it", ({ pane, dead }) => pane.held && dead?.signal),
  pane_dead_status: ofPane("The status with which it exited", ({ pane: { held }, dead }) => {
    if (typeof held !== "object") return undefined;
    return dead ? dead.status : (held.status ?? undefined);
  }),
  pane_dead_time: ofPane("When it ended", ({ pane, dead }) => pane.held && seconds(dead?.at)),
  pane_pipe: ofPane("1 if the pane is piped", ({ pane }) => pane.pipe?.phase === "running"),
};
