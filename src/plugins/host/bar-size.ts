import type { Size } from "../../layout/rect.ts";
import type { Pane } from "../../session/state.ts";
import type { InstanceHandle } from "./instance-handle.ts";

/** A borderless pane of no more rows than this was meant for a bar. */
export const TALLEST_BAR = 2;

/**
 * Panes that were once too tall for a bar. One can then lose a row to its frame, which must not make it a bar
 * again.
 */
const outgrownPanes = (): WeakSet<Pane> => new WeakSet();

/** Until its size is known a borderless pane counts as a bar, so that the first keys reach a shell. */
export function looksLikeBar({ pane, sessionLocals }: InstanceHandle, size: Size | undefined): boolean {
  const outgrown = sessionLocals.get(outgrownPanes);
  if (size && size.rows > TALLEST_BAR) outgrown.add(pane);
  return pane.attributes.borderless === true && !outgrown.has(pane);
}
