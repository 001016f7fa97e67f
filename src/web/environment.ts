import { basename } from "node:path";
import { homeFolder } from "../os/paths.ts";
import type { Environment } from "../roster/starting.ts";

/** What xterm.js can do, and nearly any terminal that attaches from afar. */
export const WEB_TERMINAL = { TERM: "xterm-256color", COLORTERM: "truecolor" };

const OF_A_MULTIPLEXER = /^(GIRIH|ZELLIJ(_SESSION_NAME|_PANE_ID)?|TMUX(_PANE)?|STY|WINDOW)$/;
const OF_A_TERMINAL =
  /^((KITTY|WEZTERM|ALACRITTY|GHOSTTY|ITERM|KONSOLE|GNOME_TERMINAL|VTE|WT|TERM|LC_TERMINAL)(_.*)?|WINDOWID|COLORFGBG|COLUMNS|LINES)$/;
const OF_A_SHELL = /^(OLDPWD|SHLVL|_|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION))$/;

/** The web server's variables, less those that describe the place where it happened to be started. */
export function webEnvironment(): Environment {
  const kept = Object.entries(process.env).filter(
    ([name]) => ![OF_A_MULTIPLEXER, OF_A_TERMINAL, OF_A_SHELL].some((names) => names.test(name)),
  );
  // A pane's PATH starts with its session's folder of links.
  const folders = process.env.PATH?.split(":").filter((folder) => !/^links-\w{6}$/.test(basename(folder)));
  return { ...Object.fromEntries(kept), ...WEB_TERMINAL, PATH: folders?.join(":"), PWD: homeFolder() };
}
