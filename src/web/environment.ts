import type { ProcessDefaults } from "../base/process-defaults.ts";
import { callersDefaults, withoutNames } from "../os/process/caller-defaults.ts";
import { OF_A_TERMINAL } from "../os/process/terminal-variables.ts";
import { homeFolder } from "../storage/paths.ts";

/** What xterm.js can do, and nearly any terminal that attaches through the web server. */
export const WEB_TERMINAL = { TERM: "xterm-256color", COLORTERM: "truecolor" };

const OF_A_SHELL = /^(GIRIH|ZELLIJ(_SESSION_NAME|_PANE_ID)?|OLDPWD|SHLVL|_|SSH_CONNECTION)$/;

/** The environment for sessions that the web server starts: its own, less the variables of the terminal that it was started in. */
export function webDefaults(): ProcessDefaults {
  const defaults = callersDefaults();
  const kept = withoutNames(withoutNames(defaults.variables, OF_A_TERMINAL), OF_A_SHELL);
  return { ...defaults, variables: { ...kept, ...WEB_TERMINAL, PWD: homeFolder() } };
}
