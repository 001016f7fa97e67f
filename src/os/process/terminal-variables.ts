/** Variables that name the terminal window, or the multiplexer's pane, in which a program was started. */
export const OF_A_TERMINAL =
  /^((KITTY|WEZTERM|ALACRITTY|GHOSTTY|ITERM|KONSOLE|GNOME_TERMINAL|TERMINATOR|TILIX|WARP|VSCODE|VTE|WT|LC_TERMINAL)(_.*)?|TERM_FEATURES|TERMINAL_EMULATOR|XTERM_(VERSION|SHELL|LOCALE)|WINDOWID|COLORFGBG|TMUX(_PANE)?|STY|WINDOW|SSH_(TTY|CLIENT))$/;

/** Variables that are wrong for any program in a pane, whose terminal is girih's own. */
export const OF_THE_OUTER_TTY = /^(COLUMNS|LINES|TERMCAP|GPG_TTY|TERM_SESSION_ID|TERM_PROGRAM(_VERSION)?)$/;

/** Variables that tie a command to the agent that ran it. A session that the command starts is not that agent's. */
export const OF_AN_AGENT = /^(CODEX_(THREAD|SESSION)_ID|GIRIH_STALE_PANE_ID)$/;
