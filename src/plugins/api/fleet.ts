// What the sidebar is given of the sessions, and can do in them. Only built-in plugins have it.

import type { Size } from "../../layout/rect.ts";
import type { Dialog, DialogAnswer } from "../../protocol/dialog.ts";
import type { PaneState } from "../../protocol/info.ts";
import type { PluginMouse } from "./mouse.ts";

/** A pane that runs an agent, has reported a state, or needs the user. */
export interface FleetPane {
  uid: string;
  label: string;
  state: PaneState;
  done: boolean;
  attention: boolean;
  message: string | null;
  branch: string | null;
  /** When its state last changed, in milliseconds since the epoch. */
  since: number | undefined;
  /** It has the client's focus. */
  isCurrent: boolean;
}

export interface FleetTab {
  id: number;
  name: string;
  isCurrent: boolean;
  panes: FleetPane[];
}

export interface FleetSession {
  name: string;
  isCurrent: boolean;
  /** It does not answer, so nothing is known of its tabs. */
  isSilent: boolean;
  tabs: FleetTab[];
}

export interface FleetView {
  /** Oldest first. A watcher and a web client have only the session that they are in. */
  sessions: FleetSession[];
  hasKeyboard: boolean;
  /** The client has come back after a crash, and may be typing for what it saw before. */
  isRestored: boolean;
  isDark: boolean | undefined;
  /** It has no frame, and so draws its own line on this side. */
  edge: "left" | "right" | undefined;
}

export interface PaneAddress {
  session: string;
  uid: string;
}

/** A box beside a plugin's pane, over the others. */
export interface Popover {
  /** The row of the plugin's pane that it belongs to. */
  y: number;
  /** Its rows as text with SGR sequences. */
  draw(room: Size): { columns: number; rows: string[] };
  point(event: PluginMouse): void;
}

export interface Fleet {
  /** The plugin is drawn again whenever this changes, for as long as it stays in sight. */
  read(): FleetView;
  /** Calls back with the pane's dialog, or null while it has none. It rejects if it cannot go on. */
  followDialog(pane: PaneAddress, show: (dialog: Dialog | null) => void, signal: AbortSignal): Promise<void>;
  /** Rejects unless the pane still shows the dialog of the token. Resolves with what it shows next. */
  answer(pane: PaneAddress, token: string, answer: DialogAnswer): Promise<Dialog | null>;
  setKeyboard(hasKeyboard: boolean): void;
  /** Call it while rendering. */
  setPopover(popover: Popover | undefined): void;
  /** Has the plugin drawn again later, in place of any time that was asked for before. */
  redrawIn(milliseconds: number | undefined): void;
  /** Calls back when the plugin has gone out of sight, or has ended. */
  onHidden(hidden: () => void): void;
}
