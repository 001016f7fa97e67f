import { version } from "../../package.json";
import type { TerminalCallbacks } from "./callbacks.ts";

function nothing(): undefined {
  return undefined;
}

/** For screens with no program behind them. What a plugin prints can only draw: it gets no replies, and reaches neither the clipboard nor the bell. */
export const DRAWING_ONLY: TerminalCallbacks = {
  version,
  reply: nothing,
  bell: nothing,
  titleChanged: nothing,
  directoryChanged: nothing,
  copy: nothing,
  cellPixels: nothing,
  knownColor: nothing,
};
