// What the last sync saw or left on each side. A difference from it is a change that the other side has to follow.

import type { Client, Pane, Session, Tab } from "../../session/state.ts";
import type { TmuxPane, TmuxWindow } from "../model.ts";

export interface SeenHome {
  revision: number;
  /** Unset while the adapter is having it renamed. */
  name: string | undefined;
  /** The name of the tmux session that it was last named after. */
  ownerName: string | undefined;
  tabs: readonly Tab[];
}

export interface SeenWindow {
  name: string | undefined;
  tabName: string | undefined;
}

export interface SeenView {
  focused: Pane | undefined;
  active: TmuxPane | undefined;
}

export const seenHomes: WeakMap<Session, SeenHome> = new WeakMap();
export const seenWindows: WeakMap<TmuxWindow, SeenWindow> = new WeakMap();
export const seenViews: WeakMap<Client, SeenView> = new WeakMap();
