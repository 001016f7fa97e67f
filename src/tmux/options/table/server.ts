import { array, choice, command, flag, INT_MAX, key, noEffect, number, string } from "../declaration.ts";

export const SERVER_OPTIONS = {
  backspace: key("server", "C-?", "The key that a pane gets for Backspace."),
  "buffer-limit": number("server", 50, "How many automatic paste buffers are kept.", [1, INT_MAX]),
  "command-alias": array(
    "server",
    [
      "split-pane=split-window",
      "splitp=split-window",
      "server-info=show-messages -JT",
      "info=show-messages -JT",
      "choose-window=choose-tree -w",
      "choose-session=choose-tree -s",
    ],
    "More names for commands, each as `name=command`.",
    { separators: "," },
  ),
  "codepoint-widths": noEffect(
    array("server", [], "Widths of characters, each as `U+XXXX=width`.", { separators: "," }),
    "girih has one table of widths, from Unicode.",
  ),
  "copy-command": string("server", "", "The shell command that `copy-pipe` runs if it is given none."),
  "default-client-command": command("server", "new-session", "What `tmux` runs if it is given no command."),
  "default-terminal": string("server", "tmux-256color", "`TERM` in new panes."),
  editor: noEffect(
    string("server", "/usr/bin/vi", "The editor that opens a paste buffer."),
    "girih's list of buffers does not edit them.",
  ),
  "escape-time": number("server", 10, "Milliseconds to wait after Escape for the rest of a key."),
  "exit-empty": flag("server", true, "The server ends with its last session."),
  "exit-unattached": flag("server", false, "The server ends when its last client leaves."),
  "extended-keys": choice("server", "off", "Whether programs can get keys with modifiers that have no usual code.", [
    "off",
    "on",
    "always",
  ]),
  "extended-keys-format": choice("server", "xterm", "How such keys are written to a pane.", ["csi-u", "xterm"]),
  "focus-events": flag("server", false, "Programs and hooks are told when a pane gains or loses the focus."),
  "history-file": string("server", "", "The file that keeps what was typed at prompts."),
  "input-buffer-size": noEffect(
    number("server", 1048576, "The longest escape sequence that a program may send, in bytes.", [1048576, 4294967295]),
    "girih has its own limit for each kind of sequence.",
  ),
  "message-limit": number("server", 1000, "How many messages `show-messages` keeps."),
  "prefix-timeout": number("server", 0, "Milliseconds after which the prefix lapses. With 0 it never does."),
  "prompt-history-limit": number("server", 100, "How many answers each kind of prompt remembers."),
  "set-clipboard": choice(
    "server",
    "external",
    "Whether copies reach the terminal's clipboard. Only with `on` may programs copy.",
    ["off", "external", "on"],
  ),
  "terminal-overrides": noEffect(
    array("server", ["linux*:AX@"], "Changes to terminfo entries, by the name of the terminal.", { separators: "," }),
    "girih asks a terminal what it can do, and reads no terminfo.",
  ),
  "terminal-features": noEffect(
    array(
      "server",
      ["xterm*:clipboard:ccolour:cstyle:focus:title", "screen*:title", "rxvt*:ignorefkeys"],
      "What terminals can do, by their names.",
      { separators: "," },
    ),
    "girih asks a terminal what it can do, and reads no terminfo.",
  ),
  "user-keys": array("server", [], "Escape sequences that are read as the keys `User0`, `User1` and so on.", {
    separators: ",",
  }),
  "variation-selector-always-wide": noEffect(
    flag("server", true, "A character with U+FE0F takes two cells."),
    "girih has one table of widths, from Unicode.",
  ),
};
