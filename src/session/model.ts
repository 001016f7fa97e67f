// A session as plain data: its tabs, panes and clients.

import type { ProcessDefaults } from "../base/process-defaults.ts";
import type { Conversation } from "../config/agents/conversation.ts";
import type { Config } from "../config/config.ts";
import type { ModeKeys } from "../config/keys/keymap.ts";
import type { Mode } from "../config/keys/modes.ts";
import type { OfferedLine, Program, SwapLayouts, TabSpec } from "../config/layouts/layout.ts";
import type { PaneAttributes } from "../config/layouts/pane-attributes.ts";
import type { FrameStyle } from "../config/options/options.ts";
import type { Key } from "../input/key.ts";
import type { FloatingGeometry } from "../layout/floating.ts";
import type { Direction, Point, Rect, Size } from "../layout/rect.ts";
import type { Tiling } from "../layout/tiling.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { Alert, AlertKind } from "../protocol/alerts.ts";
import type { PaneState, ReportedState, StateSource } from "../protocol/info.ts";
import type { StartFlags } from "../protocol/messages.ts";
import type { PipeDirection, PipeFormat, PipePhase } from "../protocol/pane-pipes.ts";
import type { PromptMark, TerminalRules } from "../vt/callbacks.ts";
import type { ShownHints } from "./hints/shown.ts";

/** `terminal_N` or `plugin_N`. */
export type PaneId = string;

/** A command pane whose command has ended (`status` is null if unknown), or is waiting for Enter. */
export type Held = { status: number | null } | "waiting";

export interface Activity {
  state: PaneState;
  source: StateSource | null;
  message: string | null;
  /** The kind of agent that the pane runs. */
  agent?: string;
}

/** Ties a signal to the foreground job that sent it. The signal lapses when that job ends. */
export interface Claim {
  /** Its process group. */
  job: number;
}

/** The latest signal of a pane's state from each source. */
export interface Signals {
  /** `stamp` is the terminal's at that time. A report is overtaken once an agent's screen has contradicted it. */
  report?: Claim & { state: ReportedState; message?: string; stamp?: number; isOvertaken?: boolean };
  progress?: Claim & { state: ReportedState; fromShell?: boolean };
  prompt?: Claim & { mark: PromptMark };
}

/** A session that runs inside a pane. */
export interface Guest extends Claim {
  name: string;
  /** It answers pings. Until it does, it is only output that claims to be a session. */
  answering: boolean;
  /** What to press in it to come back. */
  ascendKeys: string[];
  /** By client id: whether that client's keys all go to it while its pane has the focus. */
  choices: Record<number, "descend" | "dismiss" | undefined>;
  /** The way that the focus has just come in, until the guest has been told. */
  enteredGoing?: Direction;
}

/** The session in one of whose panes a client runs. */
export interface OuterSession {
  /** The names of the sessions around this one, from the outermost. */
  ancestry: string[];
  /** What to press in it to come here. */
  descendKeys: string[];
  /** It is passing all keys on. */
  descended: boolean;
  zoomed: boolean;
}

/** What is known of the command line that started one of a shell's jobs. */
export interface TypedLine {
  /** Unset if it is not known, or is private. */
  text?: string;
  /** It was typed with a leading space. */
  isPrivate?: boolean;
  /** The name of the shell that it was typed in, and where that shell was then. */
  shell?: string;
  cwd?: string;
  /** It would do the same in a new shell: that shell is the pane's own and unchanged, and text and directory are certain. */
  isSure?: boolean;
}

/** What the lines that a pane's shell has taken so far mean for its later ones. */
export interface PastLines {
  /** One may have set a variable, an alias or an option, which a new shell would lack. */
  changedShell?: boolean;
  /** One was private, or expanded values for a background job, so a job's arguments may hold what must not be saved. */
  hadSecrets?: boolean;
}

/** What makes a hidden pane a popup. See focus/popups.ts. */
export interface Popup {
  /** One with a name is toggled by it. */
  name?: string;
  geometry: FloatingGeometry;
  /** It fills the space between the bars. */
  isFullscreen?: boolean;
  /** The pane that had the focus under it. */
  over?: PaneId;
  /** It has gone out of sight. If it has no name, it comes back when somebody comes to `over`. */
  isWaiting?: boolean;
}

/** Where `pipe-pane` sends a pane's output, and how that is going. */
export interface PipeState {
  /** The file's path, or the command's name. */
  target: string;
  format: PipeFormat;
  /** With it, what the command prints is typed into the pane. Unless it is `both`, the command reads nothing. */
  direction?: PipeDirection;
  phase: PipePhase;
  /** The process that writes it. */
  pid: number;
  /** Milliseconds since the epoch. */
  startedAt: number;
  /** Why it failed, or else what has gone wrong on the way. */
  problem?: string;
}

export interface Pane {
  readonly id: PaneId;
  /** Random, so that no other pane ever has it. */
  readonly uid: string;
  tabId: number;
  program: Program;
  /** Where the program starts. */
  cwd: string;
  attributes: PaneAttributes;
  /** The n of its default title, `Pane #n`. */
  number: number;
  selectable: boolean;
  held?: Held;
  /** Its bell has rung since anyone last focused it; for a moment afterwards it also flashes. */
  bell?: "flashing" | "rung";
  /** A bell or a notification has come since it last had input or was focused. */
  attention?: boolean;
  /** What set `attention`. It is stale once that is cleared. */
  attentionCause?: "bell" | "notification";
  /** A turn of work whose end nobody has seen. While the pane is idle, that makes it done. */
  unseenTurn?: { agent?: string };
  /** It is blocked or done, and those who were to be told of that have been. */
  told?: AlertKind;
  /** What is checked out in its foreground directory, while the server follows that. */
  gitBranch?: string;
  /** The program that it runs, or else its shell's directory, as last seen. */
  automaticName?: string;
  /** Its directory as last seen, once it has left `cwd`. */
  lastCwd?: string;
  signals?: Signals;
  guest?: Guest;
  /** What its activity was last found to be, with the session's `mark` and the time when its state last changed. */
  activity?: Activity & { since: number; changedAt?: number };
  /** Variables of its own, over the session's. */
  env?: Readonly<Record<string, string>>;
  /** The lines that started its shell's jobs, oldest first. */
  jobLines?: (TypedLine & Claim)[];
  /** Set by the session's adapter. */
  rules?: TerminalRules;
  pastLines?: PastLines;
  /** A resurrected command line that waits at the prompt. Set until the shell accepts a line. */
  offer?: OfferedLine;
  conversation?: Conversation;
  /** Its latest pipe, which may have ended. */
  pipe?: PipeState;
  /** As in its spec, until the command is run. */
  unconfirmed?: boolean;
  /** The name that undoing a rename brings back. */
  previousName?: string;
  /** The pane that this one was opened in place of, which is out of sight until this one closes. */
  replaced?: PaneId;
  /** Set while the pane runs hidden in its tab, with the layer that it came from. */
  hidden?: { floating: boolean };
  popup?: Popup;
  /** A plugin lets the mouse select its text. */
  selectsText?: boolean;
  /** Plugins have asked for its frame to stand out. */
  highlighted?: boolean;
  /** The session's `mark` when the pane was last focused. */
  focusedAt: number;
  /** When an attached client last came to it, in milliseconds since the epoch. */
  usedAt?: number;
}

export interface FloatingPane {
  id: PaneId;
  /** Where it was put. It is drawn moved or cut to fit, so it comes back when the window grows again. */
  rect: Rect;
}

export interface Tab {
  readonly id: number;
  /** Unset or empty for the default, `Tab #n`. */
  name?: string;
  previousName?: string;
  size: Size;
  /** The size to go back to, while a phone has the whole tab fitted to it. */
  ownSize?: Size;
  tiling: Tiling;
  /** From back to front. */
  floating: FloatingPane[];
  floatingShown: boolean;
  /** `behind` is a pane that is out of sight, and as large as the fullscreen one. */
  fullscreen?: { paneId: PaneId; coversBars: boolean; behind?: PaneId };
  /** Typing goes to all its terminals. */
  synced: boolean;
  /** The layout that the tab was opened with, which comes first among its swap layouts. */
  base: Pick<TabSpec, "tiled" | "floating">;
  swaps: SwapLayouts;
  /** Each layer's swap layout, 0 being `base`, and whether the user has changed its panes by hand since. */
  swap: Record<keyof SwapLayouts, { index: number; dirty: boolean }>;
  /** The viewport for which a layout last placed the floating panes. */
  floatingViewport?: Rect;
  /** The `cwd` of the session's layout, which holds for the tabs opened from this one too. */
  layoutCwd?: string;
  /** The tilings that undirected growth of one pane has passed through, so that shrinking retraces them. */
  growth?: { paneId: PaneId; steps: Tiling[] };
}

export interface TabFocus {
  tiled?: PaneId;
  floating?: PaneId;
  previous?: PaneId;
  /** The pane that a phone has focused without making it visible to other clients. */
  alone?: PaneId;
  /** The popups that lie over the tab for this client, from back to front. */
  popups?: PaneId[];
  /** Those that lay over `previous` when the focus left it. */
  previousPopups?: PaneId[];
}

/** Where a client is looking. */
export interface View {
  tabId: number;
  previousTabId?: number;
  /** By tab id. */
  focus: Record<number, TabFocus>;
  /** The pane that a person last moved the focus to, and the pane whose script has last moved it since. */
  chosen?: {
    paneId: PaneId;
    overriddenBy?: PaneId;
    /** That script last moved it to the chosen pane on purpose, and not by closing another. */
    wasRevisited?: boolean;
  };
}

/** Something to tell the user until their next key, such as why a split was refused. */
export interface Notice {
  level: "info" | "error";
  text: string;
}

export const MOBILE_MENUS = ["main", "panes", "tabs", "sessions"] as const;
export type MobileMenu = (typeof MOBILE_MENUS)[number];

/** What a client and its user have said about mobile mode. It lasts while the mode goes on and off. */
export interface MobilePreferences {
  /** What a page's own test found. A client that comes through the web server and says nothing is a terminal. */
  device?: "phone" | "desktop" | "terminal";
  /** The user's choice, which no test overrules. */
  chosen?: boolean;
  /** Unset, the view is fitted while that disturbs nobody. */
  fit?: boolean;
  /** A browser shows the whole tab in place of one pane. */
  wholeTab?: boolean;
}

/** The state of a client while it is mobile. */
export interface MobileView {
  /** The cell of the pane, or of the whole tab, that is at the top left of the view. */
  pan: Point;
  /** The place that the view last followed. It does not follow again until that moves. */
  followed?: Point & { paneId: PaneId; room: string };
  /** The modifiers that the next key gets. */
  sticky: number;
  menu?: MobileMenu;
}

/** Where a watcher looks while its window is smaller than the tab. */
export interface WatcherView {
  /** The cell of the tab that is at the top left of the window. */
  pan: Point;
  /** The pane that it follows, and the place in that pane. */
  paneId: PaneId;
  point: Point;
  /** The watcher has panned, and the view stays until `point` moves. */
  isByHand: boolean;
}

/** A client's own sidebar. */
export interface SidebarState {
  /** It is at the left of every tab whose layout has none. */
  isDocked: boolean;
  /** It has the keyboard. */
  isFocused: boolean;
  /** It has had the keyboard since before a crash. */
  isRestored?: boolean;
}

/** The menu of a pane or a tab, while a client has it open. */
export interface OpenMenu {
  target: { paneId: PaneId } | { tabId: number } | { isGiven: true };
  /** The cell that was clicked, unless a key opened it. */
  at?: Point;
  selected: number;
}

export interface Client {
  /** From 1; the headless client has 0. */
  readonly id: number;
  view: View;
  mode: Mode;
  /** Where the prefix or a user's mode was entered from. It is kept until the client is back in normal or locked mode. */
  detour?: { from: Mode; paneId?: PaneId | undefined; isLocked: boolean; userMode?: string | undefined } | undefined;
  /** The start of a sequence of keys, and the ways in which it can go on. */
  sequence?: { typed: readonly Key[]; keys: ModeKeys } | undefined;
  size: Size;
  /** Of one cell, if the terminal has said. */
  cellPixels?: { width: number; height: number };
  config: Config;
  /** Whether its terminal is dark, or the user has chosen the dark theme; unset if neither is known. */
  dark?: boolean;
  /** Whether the background colour that its terminal has reported is dark, whatever the theme. */
  darkBackground?: boolean;
  hasOnly16Colors?: boolean;
  /** Its terminal is known to draw Powerline's arrows, whatever the font. */
  drawsPowerline?: boolean;
  outerSession?: OuterSession;
  notice?: Notice;
  /** The panes that it has been in, from the one that it is in now. */
  trail?: readonly PaneId[];
  /** The plugin that it alone sees, over its tab, and that takes all its input. */
  modal?: Pane;
  /** The panes whose numbers it is shown, until its next key. */
  numberedPanes?: readonly PaneId[];
  /** While it is set, keys choose among them. */
  hints?: ShownHints;
  /** Where its caret is in the name or the search that it is typing. It holds only while that has this text. */
  field?: { text: string; caret: number };
  /** The alerts that its toast shows, most urgent first. */
  toast?: readonly Alert[];
  /** Its terminal has reported that it has lost the focus. */
  inBackground?: boolean;
  /** A question that the status bar asks, and what saying yes does. */
  question?: { text: string; confirm: ActionCall };
  menu?: OpenMenu;
  /** The pane under the pointer, and what the mouse can do there. */
  hover?: { paneId: PaneId; hint?: string };
  /** The panes that the client has marked, in the order of marking. */
  group: PaneId[];
  /** Each pane that the focus reaches joins the group. */
  marking: boolean;
  /** It only looks: its input is dropped, and it has no say in the size of a tab. */
  watching: boolean;
  /** It comes through the web server. */
  isWeb?: boolean;
  /** Set if it numbers its input. The session then keeps its place when its link breaks. */
  inputStream?: string;
  sidebar?: SidebarState;
  mobileWishes?: MobilePreferences;
  /** Set while it is in mobile mode. */
  mobile?: MobileView;
  watcherView?: WatcherView;
  /** The session's `mark` at the client's last input. */
  activeAt: number;
  /** Its mode and focus as `reconcile` last saw them. */
  lastReconciled?: { mode: Mode; pane: Pane | undefined; focusedAt: number | undefined };
}

/** All of a session that is not a process, a screen or a connection. It is plain data, fit for JSON. */
export interface SessionState {
  name: string;
  /** Milliseconds since the epoch. */
  readonly createdAt: number;
  /** Where panes start when nothing else says. */
  readonly cwd: string;
  panes: Record<PaneId, Pane>;
  /** The plugins that run in no tab. Unset until those of `load_plugins` have been started. */
  background?: Pane[];
  /** In the order of the tab bar. */
  tabs: Tab[];
  newTab: TabSpec;
  swaps: SwapLayouts;
  frameStyle: FrameStyle;
  /** The bars of every tab have given their rows to the panes. */
  barsHidden?: boolean;
  startFlags?: StartFlags;
  /** Clients may come through the web server. */
  isShared?: boolean;
  /** So may watchers, with a read-only token. Only the session's owner turns this on. */
  isWatchable?: boolean;
  /** Ids are never used twice. */
  next: { terminal: number; plugin: number; tab: number };
  /** What panes take from the command that started the session. */
  defaults: ProcessDefaults;
  /** The folder of shims that panes have on PATH, and the link that they have for an SSH agent, where there can be one. */
  links?: { shims?: string; agent?: string };
  /** What attaching has changed in the environment of new panes; null unsets a variable. */
  environment: Record<string, string | null>;
  /** The change counter: every output, input and action advances it. */
  mark: number;
}
