// The hints that a client is being shown, as plain data. The text is kept too, so that it holds still under the labels.

import type { Point, Size } from "../../layout/rect.ts";

export const HINT_USES = ["copy", "paste", "open"] as const;
export type HintUse = (typeof HINT_USES)[number];

export interface Hint {
  label: string;
  text: string;
  /** A hash or an address has nothing to open. */
  opens: { url: string } | { path: string; line?: number | undefined } | undefined;
  /** Its part of each row that it is on, by where that starts in the pane's view. */
  pieces: (Point & { text: string })[];
}

export interface HintedPane {
  paneId: string;
  size: Size;
  rows: string[];
  hints: Hint[];
}

export interface ShownHints {
  panes: HintedPane[];
  /** What a label does when it is typed with no modifier. */
  use: HintUse;
  /** The start of a label, and what the modifiers on it have asked for. */
  typed: string;
  typedUse?: HintUse | undefined;
}
