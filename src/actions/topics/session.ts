import { MODES } from "../../config/keys/modes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { startPrefix } from "../../session/focus/prefix.ts";
import { activeTab, viewers } from "../../session/lookup.ts";
import { arg } from "../core/arg.ts";
import { requireAttached } from "../core/common.ts";
import { defineAction } from "../core/define.ts";
import { stillRunning } from "../core/safeguards.ts";

export const switchMode = defineAction({
  name: "switch-mode",
  summary: "Change the mode. From the command line it changes every client's.",
  args: { mode: arg.choice(MODES)({ positional: true, required: true, help: "The mode to enter" }) },
  run({ session, client, caller }, { mode }) {
    for (const each of caller ? viewers(session) : [client]) {
      if (mode === "tmux") startPrefix(session, each);
      // A script that names a mode gets that one, and not the lock that the prefix came from.
      else if (caller) each.detour = undefined;
      if (each.mode === mode) continue;
      each.mode = mode;
      const tab = activeTab(session, each);
      const pane = focusedPane(session, each);
      if (mode === "renametab") tab.previousName = tab.name;
      if (mode === "renamepane" && pane) pane.previousName = pane.attributes.name;
      // What a person types next is the new name, and not more of the old one.
      if (mode === "renametab" && !caller) tab.name = "";
      if (mode === "renamepane" && pane && !caller) pane.attributes.name = "";
    }
  },
});

export const detach = defineAction({
  name: "detach",
  summary: "Disconnect a client and leave the session running.",
  run({ session, client }) {
    requireAttached({ session, client });
    session.clientRuntime.detach(client);
  },
});

export const quit = defineAction({
  name: "quit",
  summary: "End the session and everything in it. From a key, it asks first if anything is running.",
  internal: true,
  args: { force: arg.flag({ help: "Do not ask" }) },
  run({ session, client, caller }, { force }) {
    const asks = !force && !caller && client.config.options.confirm_quit;
    const running = asks && stillRunning(session, Object.values(session.panes));
    if (!running) return session.lifecycle.end();
    client.question = { text: `${running} Quit?`, confirm: { name: "quit", args: { force: true } } };
  },
});

export const confirm = defineAction({
  name: "confirm",
  summary: "Say yes to the question in the status bar.",
  internal: true,
  run({ session, client }) {
    const { question } = client;
    client.question = undefined;
    if (question) session.clientRuntime.runConfirmed(client, question.confirm);
  },
});

export const deny = defineAction({
  name: "deny",
  summary: "Say no to the question in the status bar.",
  internal: true,
  run({ client }) {
    client.question = undefined;
  },
});

export const noOp = defineAction({
  name: "no-op",
  summary: "Do nothing, which keeps a key from the pane.",
  internal: true,
  readOnly: true,
  run() {},
});
