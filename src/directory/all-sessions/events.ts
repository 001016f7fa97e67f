import { type ArgValues, arg, checkArgs } from "../../actions/core/arg.ts";
import { EVENT_TYPES, type LoggedEvent } from "../../protocol/events.ts";
import { paneIdOf } from "../../protocol/info.ts";
import { type Call, readEvents } from "./call.ts";
import { hasEnded } from "./members.ts";
import { type PaneFilter, readPaneFilter } from "./panes.ts";

const TYPE_ARGS = { type: arg.choices(EVENT_TYPES)({ help: "" }) };

/** Undefined if the event is not wanted. */
function narrow(
  event: LoggedEvent,
  types: readonly string[] | undefined,
  isChosen: PaneFilter | undefined,
): LoggedEvent | undefined {
  if (event.event === "snapshot" && isChosen) {
    const panes = event.panes.filter((pane) => isChosen(paneIdOf(pane), pane.purpose));
    return { ...event, panes, tabs: event.tabs.filter((tab) => panes.some(({ tab_id }) => tab_id === tab.tab_id)) };
  }
  if (event.event === "snapshot" || event.event === "gap") return event;
  if (types && !types.includes(event.event)) return undefined;
  if (!isChosen || event.event.startsWith("session_")) return event;
  return "pane_id" in event && isChosen(event.pane_id, event.purpose) ? event : undefined;
}

/** It goes on until it is cancelled, since more sessions may start. Filtering is done here, where renames must be seen. */
export async function eventsOfAll(call: Call): Promise<void> {
  const [isChosen, { type, ...others }] = readPaneFilter(call.args);
  const { type: types } = checkArgs(TYPE_ARGS, { type }) as ArgValues<typeof TYPE_ARGS>;
  const members = call.members({
    silent: (session) => call.emit({ event: "session_silent", time: new Date().toISOString(), session }),
    async serve(member): Promise<void> {
      let last: LoggedEvent | undefined;
      const hear = (event: LoggedEvent): void => {
        last = event;
        const wanted = narrow(event, types, isChosen);
        if (wanted) call.emit({ ...wanted, session: member.name });
      };
      await readEvents(member, others, hear).catch((error: unknown) => {
        if (!hasEnded(error)) throw error;
        // A session whose keeper has been killed too has no last word of its own.
        if (last && last.event !== "session_ended")
          hear({ event: "session_ended", mark: last.mark + 1, time: new Date().toISOString() });
      });
    },
  });
  members.watch();
  await members.findRunning();
}
