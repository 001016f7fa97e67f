import type { Tab } from "./model.ts";

/** Where another multiplexer's behaviour takes the place of girih's. The tmux adapter gives a session one. */
export interface SessionAdapter {
  /** Settles a tab's size and tiling, just before its panes are fitted to them. */
  layOut?(tab: Tab): void;
}
