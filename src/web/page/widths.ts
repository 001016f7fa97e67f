import type { IUnicodeVersionProvider, Terminal } from "@xterm/xterm";
import { continuesCluster } from "../../vt/graphemes.ts";

const FIRST_COMBINING_MARK = 0x300;
/** xterm.js packs a character's width above a bit that says whether it joins the cell before. */
const JOINS = 1;
const WIDTH_BITS = 0b110;

function widthOf(codePoint: number): 0 | 1 | 2 {
  const { starts, widths } = WIDTH_RUNS;
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle]! <= codePoint) low = middle;
    else high = middle - 1;
  }
  return widths[low]!;
}

/**
 * Measures text as the session does. A cluster keeps the width of its first character: the session may have given it
 * one cell or two, and places what follows it, which would erase a cluster that had grown too wide.
 */
export function useSessionWidths(terminal: Terminal): void {
  let cell: number | string = 0;
  const provider: IUnicodeVersionProvider = {
    version: "girih",
    wcwidth: widthOf,
    charProperties(codePoint: number, preceding: number): number {
      const width = widthOf(codePoint);
      const canJoin = codePoint >= FIRST_COMBINING_MARK && (preceding & WIDTH_BITS) !== 0;
      if (canJoin && (width === 0 || continuesCluster(cell, codePoint))) {
        cell = (typeof cell === "string" ? cell : String.fromCodePoint(cell)) + String.fromCodePoint(codePoint);
        return (preceding & WIDTH_BITS) | JOINS;
      }
      cell = codePoint;
      return width << 1;
    },
  };
  terminal.unicode.register(provider);
  terminal.unicode.activeVersion = provider.version;
}
