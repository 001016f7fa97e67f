import { usualLayoutFolders } from "../../../config/find.ts";
import { withVariables } from "../../../os/process/variables.ts";
import { watchFolders } from "../../host/folder-watch.ts";
import { layoutFolder, listLayouts } from "../../host/layout-store.ts";
import { followSessions } from "../../host/session-feed.ts";
import { defineEvent } from "../define.ts";
import { layoutListing } from "../layout.ts";
import { sessionListing } from "../session.ts";

export const SessionUpdate = defineEvent({
  summary: "The sessions that are running, the current one first, and those that can be resurrected.",
  permission: "ReadApplicationState",
  payload: sessionListing,
  supersedes: true,
  watch: followSessions,
});

export const AvailableLayoutInfo = defineEvent({
  summary: "The layouts that can be named, and those in the layout folder that do not load.",
  permission: "ReadApplicationState",
  payload: layoutListing,
  supersedes: true,
  watch(context, emit, signal) {
    let telling = Promise.resolve();
    const tell = (): void => {
      telling = telling
        .then(async () => {
          const listing = await listLayouts(context);
          if (!signal.aborted) emit(listing);
        })
        .catch((error: unknown) => context.services.report(error));
    };
    const usual = withVariables(context.session.defaults.variables, usualLayoutFolders);
    watchFolders(context.services, [layoutFolder(context), ...usual], tell, signal);
  },
});
