// What tmux's commands are called here, for telling someone who types one. They are not run, since their flags differ.

/** By tmux's name, the words that follow `girih`. Those that have the same name are left out. */
export const TMUX_NAMES: ReadonlyMap<string, string> = new Map([
  ["attach-session", "attach"],
  ["capture-pane", "action dump-screen"],
  ["choose-tree", "action open-finder"],
  ["clear-history", "action clear"],
  ["detach-client", "action detach"],
  ["display-popup", "action popup"],
  ["find-window", "action open-finder"],
  ["kill-pane", "action close-pane"],
  ["kill-server", "kill-all-sessions"],
  ["kill-window", "action close-tab"],
  ["last-pane", "action focus-last-pane"],
  ["last-window", "action toggle-tab"],
  ["list-windows", "action list-tabs"],
  ["load-buffer", "action set-buffer --stdin"],
  ["move-window", "action move-tab"],
  ["new-session", "attach --create"],
  ["new-window", "action new-tab"],
  ["next-layout", "action next-swap-layout"],
  ["next-window", "action go-to-next-tab"],
  ["previous-layout", "action previous-swap-layout"],
  ["previous-window", "action go-to-previous-tab"],
  ["refresh-client", "action redraw"],
  ["rename-window", "action rename-tab"],
  ["resize-pane", "action resize"],
  ["rotate-window", "action rotate-panes"],
  ["save-buffer", "action show-buffer"],
  ["select-layout", "action arrange-panes"],
  ["select-pane", "action move-focus"],
  ["select-window", "action go-to-tab"],
  ["split-window", "action new-pane"],
  ["swap-pane", "action move-pane"],
  ["swap-window", "action move-tab"],
  ["switch-client", "action switch-session"],
  ["synchronize-panes", "action toggle-active-sync-tab"],
]);

export function tmuxHint(name: string): string | undefined {
  const words = TMUX_NAMES.get(name);
  return words && `That is tmux's name for \`girih ${words}\`.`;
}
