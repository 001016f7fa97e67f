import type { UserError } from "../base/errors.ts";
import type { Variables } from "../base/process-defaults.ts";
import type { InputEvent } from "../input/decoder.ts";
import type { Rect } from "../layout/rect.ts";
import type { Arrangement } from "./geometry/slots.ts";
import type { Client, Pane, Tab } from "./model.ts";
import type { PaneScreen } from "./text/pane-screen.ts";
import type { Highlight, Scene, ScenePane } from "./view/scene.ts";

/** What is known of a program's end, besides its status. */
export interface Ending {
  /** It never got going. */
  failure?: UserError | undefined;
  signal?: number | undefined;
}

/** How a pane's program starts, where that is not as the session says. */
export interface ProgramStart {
  /** A shell's pane runs this, as a login shell. */
  loginShell?: string;
  /** In place of the session's variables. */
  inherited?: Variables;
  /** Over those that girih sets. */
  added: Variables;
}

/** Makes a pane of a scene from rows of text with SGR sequences. */
export type Paint = (rect: Rect, rows: readonly string[]) => ScenePane;

interface GivenEntry {
  key: string;
  label: string;
  actions: [];
}

/** A menu that the adapter fills, places and draws. girih works it with the keys and the mouse, like its own. */
export interface GivenMenu {
  rect: Rect;
  /** Those that can be chosen. */
  entries: readonly GivenEntry[];
  /** What is between the borders. */
  rows: readonly (GivenEntry | undefined)[];
  /** With the place of the entry that was chosen, or -1. */
  closed(chosen: number): void;
}

/** A screen that is shown in the place of a pane's own. */
export interface Cover {
  screen: PaneScreen;
  highlights: Highlight[];
}

/** Where another multiplexer's behaviour takes the place of girih's. The tmux adapter gives a session one. */
export interface SessionAdapter {
  /** Sees a client's input first, and gives back what girih is to handle. */
  filterInput?(client: Client, event: InputEvent): InputEvent | undefined;
  /** Whether a client's terminal is to report the mouse, if the option does not decide. */
  wantsMouse?(client: Client): boolean | undefined;
  /** The panes that get what is typed into one, if girih's rule does not hold for it. */
  recipientsOf?(pane: Pane): Pane[] | undefined;
  coverOf?(pane: Pane, client: Client): Cover | undefined;
  /** Settles a tab's size and tiling, just before its panes are fitted to them. */
  layOut?(tab: Tab): void;
  /** Those that are attached with no terminal, and so are none of the session's own. */
  countOtherClients?(): number;
  /** The tab's edge at which the tiled panes leave a row free. */
  borderStatusOf?(tab: Tab): "off" | "top" | "bottom";
  /** Where a tab's panes are in a client's window, unless that is as girih has them. */
  arrangeFor?(client: Client, inTab: Arrangement): Arrangement | undefined;
  /** The cells of a popup's content, if the adapter places it and draws its frame. */
  popupRect?(pane: Pane): Rect | undefined;
  /** Adds to what a client sees. girih's own overlays go in front of it. */
  draw?(client: Client, scene: Scene, arrangement: Arrangement, paint: Paint): Scene;
  showsNotices?(client: Client): boolean;
  menuOf?(client: Client): GivenMenu | undefined;
  /** Returns whether it has closed or held the pane itself. */
  programEnded?(pane: Pane, status: number | null, ending: Ending): boolean;
  /** No key starts or closes this held pane, and it gives no row to its exit status. */
  isDead?(pane: Pane): boolean;
  /** Returns whether it tells the clients of the bell itself. */
  rang?(pane: Pane): boolean;
  retitled?(pane: Pane): void;
  /** A program has sent `ESC k`. */
  named?(pane: Pane, name: string): void;
  /** A program has sent OSC 52, perhaps wrapped in `DCS tmux;`. Nothing is copied unless it calls `copy`. */
  programCopies?(pane: Pane, isWrapped: boolean, copy: () => void): void;
  /** Programs are not told when their panes gain or lose the focus. */
  hidesFocus?(): boolean;
  /** How long ESC waits for the rest of a key. */
  escapeMs?(): number | undefined;
  /** The session is about to be ended with its tabs, and not by a shutdown. */
  beforeEnd?(): void;
  programStart(pane: Pane): ProgramStart | undefined;
}
