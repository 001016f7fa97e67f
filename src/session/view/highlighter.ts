// What a plugin provides to highlight text in terminal panes. highlights.ts places its matches on the screen.

import type { Eventual } from "../../base/eventual.ts";
import type { Theme } from "../../config/themes/theme.ts";
import type { Point } from "../../layout/rect.ts";
import type { Client, Pane } from "../model.ts";
import type { CellRange, Span } from "../text/search-text.ts";
import type { Restyling } from "./scene.ts";

export interface MatchStyle {
  /** Where matches overlap, that of the highest layer is seen and clicked. */
  layer: number;
  /** It shows only under the pointer. */
  onHover: boolean;
  tooltip: string | undefined;
  /** Undefined if it leaves the text as it is. */
  look(theme: Theme): Restyling | undefined;
}

export interface Match {
  span: Span;
  style: MatchStyle;
  /** A last check that is too costly to make for matches that the pointer is not on. */
  holds?(): boolean;
  /** Resolves when `holds` is up to date. Undefined if it is already. */
  lookUp?(): Promise<void> | undefined;
  click(): Eventual<void>;
}

/** What one instance of a plugin highlights, for its own client. */
export interface Highlighter {
  readonly client: Client;
  /** Whether any of its matches in a pane show without the pointer. */
  isSteadyIn(pane: Pane): boolean;
  /** The matches in a line. Those that show only on hover are looked for only if it `isPointedAt`. */
  matchesIn(pane: Pane, text: string, isPointedAt: boolean): readonly Match[];
}

export type PlacedMatch = CellRange & { match: Match };

/** The cell of a pane that a client's mouse pointer rests on. */
export interface Pointer extends Point {
  pane: Pane;
  /** The client's, when the pointer came here. Any input since then ends the hover. */
  activeAt: number;
  /** What the frame shows when no match has a tooltip. */
  frameHover: Client["hover"];
  matches: PlacedMatch[];
}
