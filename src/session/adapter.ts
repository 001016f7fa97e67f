import type { UserError } from "../base/errors.ts";
import type { Pane, Tab } from "./model.ts";

/** What is known of a program's end, besides its status. */
export interface Ending {
  /** It never got going. */
  failure?: UserError | undefined;
  signal?: number | undefined;
}

/** Where another multiplexer's behaviour takes the place of girih's. The tmux adapter gives a session one. */
export interface SessionAdapter {
  /** Settles a tab's size and tiling, just before its panes are fitted to them. */
  layOut?(tab: Tab): void;
  /** Returns whether it has closed or held the pane itself. */
  programEnded?(pane: Pane, status: number | null, ending: Ending): boolean;
  /** No key starts or closes this held pane, and it gives no row to its exit status. */
  isDead?(pane: Pane): boolean;
}
