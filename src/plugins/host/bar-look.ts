import type { Size } from "../../layout/rect.ts";
import type { Pane } from "../../session/state.ts";
import type { Seat } from "./seat.ts";

/** A borderless pane of no more rows than this was meant for a bar. */
export const TALLEST_BAR = 2;

/** Ceasing to be a bar can cost a pane a row, for the line under it. That must not make it a bar again. */
const outgrownPanes = (): WeakSet<Pane> => new WeakSet();

/** Until its size is known a borderless pane counts as a bar, so that the first keys reach a shell. */
export function looksLikeBar({ pane, sessionLocals }: Seat, size: Size | undefined): boolean {
  const outgrown = sessionLocals.get(outgrownPanes);
  if (size && size.rows > TALLEST_BAR) outgrown.add(pane);
  return pane.attributes.borderless === true && !outgrown.has(pane);
}
