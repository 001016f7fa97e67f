// How each multiplexer is driven. All get their default look, /bin/sh and the same length of history.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { PrivateHome } from "../support/private-home.ts";

export const HISTORY_LINES = 10_000;
export const MANY_PANES = { tabs: 10, panesInEach: 5 };

export const PEERS = ["tmux", "zellij"] as const;
export type ProgramName = "girih" | (typeof PEERS)[number];

export interface Program {
  name: ProgramName;
  executable: string;
}

/** The arguments and keys for one session of a program. */
export interface Controls {
  start: string[];
  /** Starts with the tabs and panes of MANY_PANES. */
  startWithManyPanes: string[];
  attach: string[];
  /** Starts another session, with no client. */
  startDetached(name: string): string[];
  listSessions: string[];
  listTabs: string[];
  splitRight: string[];
  detachKeys: string[];
  /** The focused pane's text, with its history. */
  readHistory(call: (words: string[]) => Promise<string>): Promise<string>;
}

const TMUX_CONFIG = `set -g history-limit ${HISTORY_LINES}
set -g default-command "exec /bin/sh" # The others start no login shell either.
set -sa terminal-features ",*:RGB"
`;

function tmuxControls(home: PrivateHome, session: string): Controls {
  const tmux = ["-S", join(home.path, "tmux.sock"), "-f", home.write("tmux.conf", TMUX_CONFIG)];
  const start = [...tmux, "new-session", "-s", session];
  const tab = "split-window; select-layout even-vertical\n".repeat(MANY_PANES.panesInEach - 1);
  const manyPanes = home.write("crowd.conf", Array(MANY_PANES.tabs).fill(tab).join("new-window\n"));
  return {
    start,
    startWithManyPanes: [...start, ";", "source-file", manyPanes],
    attach: [...tmux, "attach-session"],
    startDetached: (name) => [...tmux, "new-session", "-d", "-s", name],
    listSessions: [...tmux, "list-sessions"],
    listTabs: [...tmux, "list-windows"],
    splitRight: [...tmux, "split-window", "-h"],
    detachKeys: ["\x02", "d"],
    readHistory: (call) => call([...tmux, "capture-pane", "-p", "-S", "-"]),
  };
}

const ZELLIJ_CONFIG = `default_shell "/bin/sh"
scroll_buffer_size ${HISTORY_LINES}
show_release_notes false
show_startup_tips false
`;

const ZELLIJ_MANY_PANES = `layout {
  default_tab_template {
    pane size=1 borderless=true { plugin location="tab-bar"; }
    children
    pane size=1 borderless=true { plugin location="status-bar"; }
  }
${`  tab { ${"pane; ".repeat(MANY_PANES.panesInEach)}}\n`.repeat(MANY_PANES.tabs)}}
`;

/** Zellij may write the file a moment after the command has returned. */
const DUMP_MS = 300;

function zellijControls(home: PrivateHome, session: string): Controls {
  const config = ["--config", home.write("config.kdl", ZELLIJ_CONFIG)];
  const start = [...config, "--session", session];
  const action = [...start, "action"];
  return {
    start,
    startWithManyPanes: [...start, "--new-session-with-layout", home.write("crowd.kdl", ZELLIJ_MANY_PANES)],
    attach: [...config, "attach", session],
    startDetached: (name) => [...config, "attach", "--create-background", name],
    listSessions: [...config, "list-sessions", "--no-formatting"],
    listTabs: [...action, "query-tab-names"],
    splitRight: [...action, "new-pane", "--direction", "right"],
    detachKeys: ["\x0f", "d"],
    async readHistory(call) {
      const [dump, path] = [[...action, "dump-screen", "--full"], join(home.path, "history")];
      // Zellij 0.43 has no --path.
      await call([...dump, "--path", path]).catch(() => call([...dump, path]));
      await Bun.sleep(DUMP_MS);
      return existsSync(path) ? readFileSync(path, "utf8") : "";
    },
  };
}

/** Writes the program's files into the home. girih gets the same files, arguments and keys that Zellij gets. */
export function controlsOf({ name }: Program, home: PrivateHome, session: string): Controls {
  return name === "tmux" ? tmuxControls(home, session) : zellijControls(home, session);
}

export function versionOf({ executable }: Program): string {
  return Bun.spawnSync([executable, "-V"]).stdout.toString().trim();
}
