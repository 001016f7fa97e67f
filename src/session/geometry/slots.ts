import type { Point, Rect } from "../../layout/rect.ts";
import type { Pane, PaneId } from "../model.ts";
import type { Decorated } from "./decoration.ts";

/** Where one pane is. A closed member of a stack has the rectangles that it will have when opened. */
export interface Slot extends Decorated {
  pane: Pane;
  rect: Rect;
  floating: boolean;
  /** Its content is on the screen. */
  shown: boolean;
  /** The row that stands for it in a stack, if that is on the screen. */
  stackRow?: { rect: Rect; open: boolean; members: readonly PaneId[] };
}

export interface Arrangement {
  /** The tab less its bars. */
  viewport: Rect;
  /** From back to front. */
  slots: Map<PaneId, Slot>;
  /** For a mobile client: how far its view has been moved from the top left, and how far it can be. */
  panning?: { pan: Point; reach: Point };
}
