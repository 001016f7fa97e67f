import { invalid } from "../../base/errors.ts";
import { choice, converted, message, optional, type Shape, uint } from "../../protocol/shape.ts";
import { position } from "../api/info.ts";
import type { PluginMouse } from "../api/mouse.ts";

/** In the order of their numbers on the wire. Each SDK knows the first so many. */
const ACTIONS: readonly PluginMouse["action"][] = [
  "wheel-up",
  "wheel-down",
  "click",
  "right-click",
  "drag",
  "release",
  "hover",
  "wheel-left",
  "wheel-right",
];
const LINES_PER_NOTCH = 3;
const COLUMNS_PER_NOTCH = 4;

/** The mouse, for an SDK whose last known action is the given one. */
export function mouseUpTo(last: PluginMouse["action"]): Shape<PluginMouse> {
  const known = ACTIONS.slice(0, ACTIONS.indexOf(last) + 1);
  return converted(
    message({ action: [1, choice(known)], lines: [2, optional(uint)], at: [3, optional(position)] }),
    ({ action, at }) => ({ action, x: at?.column ?? 0, y: at?.row ?? 0 }),
    ({ action, x, y }) => {
      if (!known.includes(action)) throw invalid(`This plugin cannot be told of the mouse action ${action}.`);
      if (action.startsWith("wheel"))
        return { action, lines: /up|down/.test(action) ? LINES_PER_NOTCH : COLUMNS_PER_NOTCH };
      return { action, at: { row: y, column: Math.max(0, x) } };
    },
  );
}
