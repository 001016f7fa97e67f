import { invalid, UserError } from "../../base/errors.ts";
import { viewers } from "../../session/lookup.ts";
import type { Client } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { type Action, defineAction } from "../core/define.ts";

function themeAction(name: string, summary: string, wantsDark: (client: Client) => boolean): Action<void> {
  return defineAction({
    name,
    summary: `${summary} From the command line it changes every client's.`,
    run({ session, client, caller }) {
      const able = (caller ? viewers(session) : [client]).filter(
        ({ config }) => config.options.theme_dark && config.options.theme_light,
      );
      if (able.length === 0) throw invalid("Set both theme_dark and theme_light in the config to switch between them.");
      for (const each of able) session.clientRuntime.reconfigure(each, { dark: wantsDark(each) });
    },
  });
}

export const setDarkTheme = themeAction("set-dark-theme", "Use theme_dark.", () => true);
export const setLightTheme = themeAction("set-light-theme", "Use theme_light.", () => false);
export const toggleTheme = themeAction(
  "toggle-theme",
  "Switch between theme_dark and theme_light.",
  (client) => client.dark === false,
);

export const toggleMouseMode = defineAction({
  name: "toggle-mouse-mode",
  summary: "Leave the mouse to the terminal, or take it again.",
  run: ({ session, client }) =>
    session.clientRuntime.reconfigure(client, { options: { mouse_mode: !client.config.options.mouse_mode } }),
});

export const reconfigure = defineAction({
  name: "reconfigure",
  summary: "Override the config for one client, until it detaches.",
  args: {
    config: arg.text({ positional: true, required: true, help: `KDL as in the config file, such as 'theme "nord"'` }),
    clientId: arg.integer({ help: "The client, as list-clients shows it; otherwise the one that typed last" }),
  },
  run({ session, client }, { config, clientId = client.id }) {
    const chosen = session.clients.find(({ id }) => id === clientId);
    if (!chosen)
      throw new UserError({
        code: "not_found",
        message: clientId ? `There is no client ${clientId}.` : "No client is attached.",
      });
    return session.clientRuntime.reconfigure(chosen, { text: config, warns: true });
  },
});
