import { failed, UserError } from "../../base/errors.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import type { Spool } from "../../session/ports.ts";
import type { Pane, Session } from "../../session/state.ts";
import { dump } from "../../session/text/dump.ts";
import { readInSlices, walkRows } from "../../session/text/history-reader.ts";
import { endRowOf } from "../../session/text/lines.ts";
import type { Work } from "../../session/text/slices.ts";
import type { TextSource } from "../../vt/text-source.ts";
import { type LongText, savedText } from "./long-texts.ts";

/** Shared equally by a session's panes. A pane that has more keeps its newest lines. */
const MAX_TEXT_CHARACTERS = 32 * 2 ** 20;
/** Up to this many cells of text are held in memory. The rest goes to the save through temporary files. */
const MAX_HELD_CELLS = 512 * 1024;
const TURN_MS = 2;

/** The earliest row, no higher than `top`, from which the text fits in `room`. Colour codes are not counted. */
function* firstRowThatFits(text: TextSource, top: number, room: number): Work<number> {
  let first = endRowOf(text);
  if ((first - top) * text.columns <= room) return top;
  let left = room;
  const look = (row: number): number => text.rowAt(row).textEnd();
  yield* walkRows(text, { from: first - 1, last: top, way: -1 }, look, (length, row) => {
    first = row;
    left -= length;
    return left < 0;
  });
  return first;
}

/** The panes' texts for one save. Dispose of it once the save is written. */
export class SavedTexts implements AsyncDisposable {
  readonly long: LongText[] = [];
  private readonly spools: Spool[] = [];
  private heldCells = 0;

  constructor(private readonly session: Session) {}

  /**
   * Gives each spec the text of its pane. With `isLast` the terminals are frozen first, so the panes may close before
   * the promise resolves.
   */
  async add(sources: ReadonlyMap<PaneSpec, Pane>, isLast: boolean): Promise<void> {
    const { paneRuntime, scheduler, config } = this.session;
    if (!config.options.serialize_pane_viewport) return;
    const room = MAX_TEXT_CHARACTERS / sources.size;
    const frozen = new Map(
      isLast ? sources.values().map((pane) => [pane, paneRuntime.screenOf(pane)?.terminal.freeze()]) : [],
    );
    let pauseAt = performance.now() + TURN_MS;
    for (const [spec, pane] of sources) {
      const read = (text: TextSource): Work<void> => this.read(text, spec, room, pane.held === "waiting");
      const [text, terminal] = [frozen.get(pane), paneRuntime.screenOf(pane)?.terminal];
      try {
        if (text) await scheduler.slicer.run(read(text));
        else if (terminal) await readInSlices(scheduler.slicer, terminal, read);
      } catch (error) {
        throw error instanceof UserError ? failed(`Cannot save the session. ${error.message}`) : error;
      }
      // Yield to the loop between panes too, since many short texts add up.
      if (performance.now() < pauseAt) continue;
      await new Promise<void>((resolve) => scheduler.after(0, resolve));
      pauseAt = performance.now() + TURN_MS;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const spool of this.spools) await spool.discard();
  }

  private *read(text: TextSource, spec: PaneSpec, room: number, isWaiting: boolean): Work<void> {
    const historyRows = this.session.config.options.scrollback_lines_to_serialize;
    const top = historyRows === 0 ? text.firstRow : Math.max(text.firstRow, text.screenTop - (historyRows ?? 0));
    const rows = { from: yield* firstRowThatFits(text, top, room), to: endRowOf(text) };
    const options = { rows, join: true, ansi: true };
    this.heldCells += (rows.to - rows.from) * text.columns;
    if (this.heldCells <= MAX_HELD_CELLS) {
      const pieces: string[] = [];
      yield* dump(text, options, (piece) => void pieces.push(piece));
      spec.contents = savedText(pieces.join(""), room, isWaiting);
      return;
    }
    const spool = this.session.files.openSpool();
    this.spools.push(spool);
    yield* dump(text, options, (piece) => spool.add(piece));
    yield spool.keep().then((path) => {
      spec.contents = path;
      this.long.push({ path, room, isWaiting });
    });
  }
}
