import { MODES } from "../config/modes.ts";
import { focusedPane } from "../session/focus.ts";
import { activeTab, viewers } from "../session/lookup.ts";
import { arg } from "./arg.ts";
import { defineAction } from "./define.ts";

export const switchMode = defineAction({
  name: "switch-mode",
  summary: "Change the mode. From the command line it changes every client's.",
  args: { mode: arg.choice(MODES)({ positional: true, required: true, help: "The mode to enter" }) },
  run({ session, client, caller }, { mode }) {
    for (const each of caller ? viewers(session) : [client]) {
      if (each.mode === mode) continue;
      each.mode = mode;
      const tab = activeTab(session, each);
      const pane = focusedPane(session, each);
      if (mode === "renametab") tab.previousName = tab.name;
      if (mode === "renamepane" && pane) pane.previousName = pane.attributes.name;
    }
  },
});

export const detach = defineAction({
  name: "detach",
  summary: "Disconnect a client and leave the session running.",
  run: ({ session, client }) => session.host.detach(client),
});

export const quit = defineAction({
  name: "quit",
  summary: "End the session and everything in it.",
  internal: true,
  run: ({ session }) => session.host.end(),
});
