import type { ProcessDefaults } from "../base/process-defaults.ts";
import { callersDefaults, withoutNames } from "../os/process/caller-defaults.ts";
import { OF_A_TERMINAL } from "../os/process/terminal-variables.ts";
import { homeFolder } from "../storage/paths.ts";

/** What xterm.js can do, and nearly any terminal that attaches from afar. */
export const WEB_TERMINAL = { TERM: "xterm-256color", COLORTERM: "truecolor" };

const OF_A_SHELL = /^(GIRIH|ZELLIJ(_SESSION_NAME|_PANE_ID)?|OLDPWD|SHLVL|_|SSH_CONNECTION)$/;

/** The web server's own, less the variables that describe the place where it happened to be started. */
export function webDefaults(): ProcessDefaults {
  const defaults = callersDefaults();
  const kept = withoutNames(withoutNames(defaults.variables, OF_A_TERMINAL), OF_A_SHELL);
  return { ...defaults, variables: { ...kept, ...WEB_TERMINAL, PWD: homeFolder() } };
}
