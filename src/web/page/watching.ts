import { MAX_WEB_CELLS } from "../../protocol/web.ts";
import { clamp } from "../../vt/limits.ts";
import type { Page } from "./contract.ts";

/** A watcher's wheel moves its view over a tab that is larger than the window. */
export function panWithWheel(page: Page): void {
  const { screen } = page.slots;
  const owed = { x: 0, y: 0 };
  const take = (axis: "x" | "y", cells: number): number => {
    const whole = Math.trunc(owed[axis] + cells);
    owed[axis] += cells - whole;
    return clamp(whole, -MAX_WEB_CELLS, MAX_WEB_CELLS);
  };
  const turn = (event: WheelEvent): void => {
    if (!page.isReadOnly) return;
    // xterm.js would make arrow keys of it.
    event.stopPropagation();
    if (event.ctrlKey) return;
    event.preventDefault();
    // Firefox reports pixels when the deltas are read before `deltaMode`.
    const [across, down] = event.shiftKey ? [event.deltaX || event.deltaY, 0] : [event.deltaX, event.deltaY];
    const columns = take("x", (across * page.terminal.cols) / screen.clientWidth);
    const rows = take("y", (down * page.terminal.rows) / screen.clientHeight);
    if (columns !== 0 || rows !== 0) page.sendControl({ type: "Pan", columns, rows });
  };
  screen.addEventListener("wheel", turn, { capture: true, passive: false });
}
