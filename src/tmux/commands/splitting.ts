// What split-window and join-pane have in common.

import { failed } from "../../base/errors.ts";
import type { Call } from "../command.ts";
import type { Cell } from "../layout/cell.ts";
import { splitCell } from "../layout/split.ts";
import type { Target } from "../model.ts";
import { layoutAround } from "../panes/cells.ts";
import { geometryOf, windowSize } from "../panes/geometry.ts";
import { borderStatusOf } from "../panes/layout.ts";
import { NEW_PANE } from "../panes/moving.ts";
import { unzoom } from "../panes/zoom.ts";
import { lengthIn } from "./lengths.ts";
import { expandFor } from "./spawning.ts";

/** The target's layout, split as `-b`, `-f`, `-h`, `-l` and `-p` say. The window is only unzoomed so far. */
export function splitLayout(call: Call<Target>, noRoom: string): Cell {
  const { server, flags, target } = call;
  const { pane, window } = target;
  const axis = flags.has("h") ? "columns" : "rows";
  const isFull = flags.has("f");
  const given = flags.get("l") ?? (flags.has("p") ? `${flags.get("p")}%` : undefined);
  const whole = (isFull ? windowSize(window) : geometryOf(pane))[axis];
  const length = given === undefined ? undefined : lengthIn("size", expandFor(call, given, target), whole);
  // A percentage is of the size that the pane has while it is zoomed.
  unzoom(window);
  const layout = layoutAround(server, pane);
  const splitting = { target: pane.id, axis, length, isBefore: flags.has("b"), isFull } as const;
  const split = splitCell(layout, NEW_PANE, splitting, borderStatusOf(window.tab));
  if (!split) throw failed(noRoom);
  return split;
}
