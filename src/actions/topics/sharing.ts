import { failed } from "../../base/errors.ts";
import { webClients } from "../../session/sharing.ts";
import { defineAction } from "../core/define.ts";

export const shareSession = defineAction({
  name: "share-session",
  summary: "Let clients attach to the session through the web server.",
  run({ session }) {
    if (session.config.options.web_sharing === "disabled")
      throw failed(`Session "${session.name}" was started with web_sharing "disabled", so it cannot be shared.`);
    session.isShared = true;
  },
});

export const unshareSession = defineAction({
  name: "unshare-session",
  summary: "Disconnect the session's web clients, and refuse new ones.",
  run({ session }) {
    session.isShared = false;
    for (const client of webClients(session)) session.clientRuntime.detach(client);
  },
});
