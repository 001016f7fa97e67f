import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { readInSlices } from "../../session/text/history-reader.ts";
import { endRowOf } from "../../session/text/lines.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { Slicer, Work } from "../../session/text/slices.ts";
import { readLines, rowsPerStep } from "../../vt/text.ts";
import { type PaneContents, paneContentsOf } from "../api/info.ts";

/** These limit a reply, which is encoded in one turn of the loop. */
const MAX_ROWS = 100_000;
const MAX_CHARACTERS = 4 * 1024 * 1024;

/** What is in view in a pane, with all that is above and below it. */
export function wholeContentsOf(slicer: Slicer, screen: PaneScreen): Eventual<PaneContents> {
  const { terminal, viewTop } = screen;
  const inView = paneContentsOf(screen);
  return readInSlices(slicer, terminal, function* (text) {
    let characters = 0;
    function* read(from: number, to: number): Work<string[]> {
      const lines: string[] = [];
      for (let row = from; row < to; row += rowsPerStep(text)) {
        for (const line of readLines(text, row, Math.min(to, row + rowsPerStep(text)))) {
          characters += line.length;
          lines.push(line);
        }
        if (characters > MAX_CHARACTERS || text.screenTop - text.firstRow > MAX_ROWS) throw tooLong();
        yield;
      }
      return lines;
    }
    const linesAbove = yield* read(text.firstRow, viewTop);
    return { ...inView, linesAbove, linesBelow: yield* read(viewTop + text.rows, endRowOf(text)) };
  });
}

function tooLong(): Error {
  return failed(
    `The pane's history is over the ${MAX_ROWS} rows or ${MAX_CHARACTERS} characters that a plugin gets in one answer. ` +
      "The action dump-screen writes all of it to a file.",
  );
}
