import type { Theme } from "../../config/themes/theme.ts";
import type { Rect, Size } from "../../layout/rect.ts";
import type { Color } from "../../vt/color.ts";
import type { TerminalView } from "../../vt/view.ts";

/** What is drawn in the cells of a pane that its content does not use. */
export type Decoration =
  /** Nothing: bars and borderless panes. */
  | { kind: "bare" }
  /** A box all round, with the title on its top edge. */
  | { kind: "box" }
  /** Lines shared with neighbours, in the pane's last column and last row, and maybe a title in its first row. */
  | {
      kind: "lines";
      title: boolean;
      right: boolean;
      bottom: boolean;
      /** The title is on a line, like those of the other members of its stack. */
      ruled?: boolean;
      /** The title is on a line that parts the pane from those above it. */
      divides?: boolean;
    }
  /** One row that stands for a member of a stack. With `listWidth` it is a row of the centred list. */
  | {
      kind: "stack-row";
      open: boolean;
      listWidth?: number;
      /** The stack's lines, as for `lines`. A row with `bottom` is two cells high. */
      right?: boolean;
      bottom?: boolean;
      /** Among boxes, the row is drawn as this edge of one. */
      corners?: "top" | "bottom";
    };

/** Colours to use in place of a cell's own, and attributes to add to its own. */
export interface Restyling {
  foreground?: Color | undefined;
  background?: Color | undefined;
  attributes: number;
  /** The cells lose the attributes that they have. */
  replacesAttributes?: boolean;
}

/** Cells drawn in other colours than their own. Rows are absolute; `end` is exclusive. */
export type Highlight = { row: number; start: number; end: number } & (
  | { kind: "selection" | "match" | "current-match" }
  | { kind: "marked"; look: Restyling }
);

/** The part of a pane that changes without the scene being built again. */
export interface PaneContent {
  readonly terminal: TerminalView;
  /** The absolute row at the top of the view when the user has scrolled up; otherwise the screen is shown. */
  readonly scrolledTo: number | undefined;
  /** The program is in the middle of a synchronised update: keep showing what was drawn last. */
  readonly frozen: boolean;
}

export interface ScenePane {
  rect: Rect;
  /** The part of `rect` that shows `content`. */
  inner: Rect;
  /** Absent for a `stack-row`. */
  content?: PaneContent;
  decoration: Decoration;
  title: string;
  /** `focused` is the base mode's colour; `highlighted` is that of other modes, hovering, groups and plugins. */
  emphasis: "none" | "focused" | "highlighted";
  floating: boolean;
  /** Rows scrolled up, of the rows of history. */
  scroll?: { position: number; total: number };
  /** The pane's command has ended (`status` is null if unknown), or has not been started. */
  held?: { status: number | null } | "waiting";
  /** Only on floating panes. */
  pinned?: boolean;
  /** Indexes into the theme's players: this client's if it is here too, and the other clients focused here. */
  players?: { own?: number; others: readonly number[] };
  /** What the mouse can do here. Clauses are parted by commas, and the last ones go when there is no room. */
  hint?: string;
  highlights?: readonly Highlight[];
  /** Plugins highlight its text, or a phone follows its cursor, so the scene has to be built again when it prints. */
  isMarked?: boolean;
  /** Stand-ins for the default foreground and background. */
  defaultColors?: { foreground: number; background: number };
  /** These hold wherever the program has set nothing. */
  defaultCursor?: { shape: number; color: Color };
  defaultPalette?: Readonly<Record<number, Color>> | undefined;
}

/** All that one client sees, as data. It is built again when the session changes, not when a pane prints. */
export interface Scene {
  /** The client's window. The tab may be smaller, and panes may overhang when it is tiny. */
  size: Size;
  /** From back to front. */
  panes: readonly ScenePane[];
  /** The pane whose cursor is shown; `at` puts it on an absolute row and column in place of the program's. */
  cursor?: { pane: ScenePane; at?: { row: number; column: number } };
  theme: Theme;
  roundedCorners: boolean;
  /** The title of the window of the client's terminal. With none, that is left as it is. */
  title: string | undefined;
}
