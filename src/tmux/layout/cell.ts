import type { Rect } from "../../layout/rect.ts";
import type { Axis } from "../../layout/template.ts";

/** A window's layout in whole cells. Neighbours are one cell apart, for the border. "columns" runs left to right. */
export type Cell = Rect & ({ pane: number } | { split: Axis; children: Cell[] });
