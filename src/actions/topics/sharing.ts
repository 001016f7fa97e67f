import { failed } from "../../base/errors.ts";
import { webClients, webWatchers } from "../../session/sharing.ts";
import { arg } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";

export const shareSession = defineAction({
  name: "share-session",
  summary: "Let clients attach to the session through the web server, and read-only tokens watch it.",
  args: { noWatchers: arg.flag({ help: "Open it to full tokens only, and disconnect whoever watches it" }) },
  run({ session }, { noWatchers }) {
    if (session.config.options.web_sharing === "disabled")
      throw failed(`Session "${session.name}" was started with web_sharing "disabled", so it cannot be shared.`);
    session.isShared = true;
    session.isWatchable = !noWatchers;
    if (noWatchers) for (const watcher of webWatchers(session)) session.clientRuntime.detach(watcher, "unwatchable");
  },
});

export const unshareSession = defineAction({
  name: "unshare-session",
  summary: "Disconnect the session's web clients, and refuse new ones.",
  run({ session }) {
    session.isShared = false;
    session.isWatchable = false;
    for (const client of webClients(session)) session.clientRuntime.detach(client, "unshared");
  },
});
