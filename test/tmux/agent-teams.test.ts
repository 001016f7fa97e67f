// The calls with which Claude Code's agent teams open, title, lay out and close their teammates' panes.

import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

/** Run by the lead, in its pane. It stops at the first call that fails. */
const LEAD = `#!/bin/sh -e
t() { tmux -S "\${TMUX%%,*}" "$@"; }
tmux show -Av mouse; tmux show -gv focus-events; tmux display-message -p '#{client_termtype}'
window=$(t display-message -t "$TMUX_PANE" -p '#{window_id}')
join() {
  t set-option -p -t "$1" window-style "bg=default,fg=$3"
  t set-option -p -t "$1" pane-border-style "fg=$3"
  t set-option -p -t "$1" pane-active-border-style "fg=$3"
  t select-pane -t "$1" -T "$2"
  t set-option -p -t "$1" pane-border-format "#[fg=$3,bold] #{pane_title} #[default]"
  t set-option -p -t "$1" remain-on-exit failed
  t respawn-pane -k -t "$1" -- "cd / && env NAME=$2 sh -c 'echo \\$NAME works in \\$TMUX_PANE; exec cat'"
}
t list-panes -t "$window" -F '#{pane_id}' >before
alpha=$(t split-window -d -t "$TMUX_PANE" -h -l 70% -P -F '#{pane_id}' -- cat)
t set-option -w -t "$window" pane-border-status top
join "$alpha" alpha blue
beta=$(t split-window -d -t "$alpha" -v -P -F '#{pane_id}' -- cat)
t select-layout -t "$window" main-vertical
t resize-pane -t "$TMUX_PANE" -x 30%
join "$beta" beta green
t list-panes -t "$window" -F '#{pane_id} #{pane_active} #{pane_left},#{pane_top} #{pane_width}x#{pane_height}' >placed
read -r line
t kill-pane -t "$beta"
t kill-pane -t "$alpha"
t list-panes -t "$window" -F '#{pane_id} #{pane_width}' >after
exec cat
`;

/** Gives where the panes were while the team worked. */
async function watchTeam({ home }: Tmux, screen: ReturnType<Tmux["open"]>): Promise<string[]> {
  for (const text of ["alpha works in %1", "beta works in %2"]) await screen.waitFor(text);
  for (const title of [/alpha(?! works)/, /beta(?! works)/]) await screen.waitFor(title);
  const placed = await eventually(() => home.read("placed") || null);
  screen.type("\r");
  await eventually(() => expect(home.read("after")).toBe("%0 100\n"));
  expect(home.read("before")).toBe("%0\n");
  return placed.trimEnd().split("\n");
}

test("in a session made as tmux, the panes have tmux's places", async () => {
  await using tmux = createTmux();
  const screen = tmux.open(["new", tmux.home.write("lead", LEAD)], { columns: 100, rows: 31 });
  expect(await watchTeam(tmux, screen)).toEqual(["%0 1 0,1 30x29", "%1 0 31,1 69x14", "%2 0 31,16 69x14"]);
});

test("through tmux-env in an ordinary session, the teammates are stacked to the right of the lead", async () => {
  await using tmux = createTmux();
  const screen = tmux.home.open(["--session", "work"], { columns: 100, rows: 31, env: tmux.env });
  await screen.waitForPrompt();
  screen.type(`girih tmux-env -- ${tmux.home.write("lead", LEAD)}\r`);
  const placed = await watchTeam(tmux, screen);
  expect(placed).toEqual(["%0 1 0,1 30x28", "%1 0 31,1 69x13", "%2 0 31,16 69x13"]);
});
