import { invalid } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { requireScreen } from "../../session/lookup.ts";
import { type DumpOptions, dump } from "../../session/text/dump.ts";
import { readInSlices } from "../../session/text/history-reader.ts";
import { halfPage, page } from "../../session/text/motions.ts";
import type { Work } from "../../session/text/slices.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { TextSource } from "../../vt/text-source.ts";
import { arg } from "../core/arg.ts";
import { resolvePath } from "../core/common.ts";
import { type Action, type Context, defineAction } from "../core/define.ts";
import { refuseStrayTarget } from "../core/safeguards.ts";

/** A longer dump is sent in parts of about this length. */
const PART_CHARACTERS = 32 * 1024;

/** `rows` gives the distance from the pane's height; negative is up. */
function scroll(name: string, summary: string, rows: (height: number) => number): Action<void> {
  return defineAction({
    name,
    summary,
    target: "pane",
    run({ session, client, pane }) {
      const screen = requireScreen(session, pane, client);
      screen.scrollBy(rows(screen.terminal.rows));
    },
  });
}

export const scrollUp = scroll("scroll-up", "Scroll a pane up by a row.", () => -1);
export const scrollDown = scroll("scroll-down", "Scroll a pane down by a row.", () => 1);
export const pageUp = scroll("page-scroll-up", "Scroll a pane up by a page.", (height) => -page(height));
export const pageDown = scroll("page-scroll-down", "Scroll a pane down by a page.", page);
export const halfPageUp = scroll(
  "half-page-scroll-up",
  "Scroll a pane up by half a page.",
  (height) => -halfPage(height),
);
export const halfPageDown = scroll("half-page-scroll-down", "Scroll a pane down by half a page.", halfPage);
export const toTop = scroll("scroll-to-top", "Scroll to the start of a pane's history.", () => -Infinity);
export const toBottom = scroll("scroll-to-bottom", "Scroll back down to a pane's screen.", () => Infinity);

export const clear = defineAction({
  name: "clear",
  summary: "Clear a pane's screen and history.",
  target: "pane",
  args: { history: arg.flag({ help: "Only the history" }) },
  run(context, args) {
    const { session, client, pane } = context;
    refuseStrayTarget(context, args, pane);
    const screen = requireScreen(session, pane, client);
    screen.scrollToBottom();
    if (args.history) screen.terminal.clearHistory();
    else screen.terminal.clear();
  },
});

function dumpToCaller({ session, exchange }: Context, terminal: Terminal, options: DumpOptions): Eventual<string> {
  function* read(text: TextSource): Work<string> {
    let unsent = "";
    yield* dump(text, options, (piece) => {
      unsent += piece;
      if (!exchange?.emitPart || unsent.length < PART_CHARACTERS) return;
      const part = unsent;
      unsent = "";
      return exchange.emitPart(part);
    });
    return unsent;
  }
  return readInSlices(session.scheduler.slicer, terminal, read, exchange?.signal);
}

/** For keys and plugins. The file is touched only once all the text has been read. */
async function dumpToFile(
  context: Context,
  terminal: Terminal,
  options: DumpOptions,
  path: string,
): Promise<undefined> {
  const spool = context.session.files.openSpool();
  try {
    await readInSlices(context.session.scheduler.slicer, terminal, (text) =>
      dump(text, options, (piece) => spool.add(piece)),
    );
    await spool.add("\n");
    await spool.saveAs(path);
  } finally {
    await spool.discard();
  }
}

export const dumpScreen = defineAction({
  name: "dump-screen",
  summary: "Print the text of a pane, with wrapped rows joined.",
  target: "pane",
  readOnly: true,
  takesLong: true,
  savesTo: "path",
  args: {
    path: arg.path({ help: "Write it to this file" }),
    full: arg.flag({ short: "f", help: "Start with the history" }),
    ansi: arg.flag({ short: "a", help: "Keep colours and attributes" }),
    lines: arg.integer({ help: "Only the last N lines of the history and the screen" }),
    since: arg.integer({ help: "Only the lines of the history and the screen that were written after this mark" }),
    noJoin: arg.flag({ help: "Print the rows of the screen as they are, without joining them" }),
  },
  run(context, { path, full, ansi = false, lines, since, noJoin }): Eventual<string | undefined> {
    const { session, client, pane } = context;
    if (since !== undefined && since > session.mark)
      throw invalid(`The session has not reached mark ${since}.`, "Marks start again when a session is resurrected.");
    const screen = requireScreen(session, pane, client);
    const { terminal } = screen;
    const from = noJoin ? terminal.screenTop : screen.viewTop;
    const rows = full || (lines ?? since) !== undefined ? undefined : { from, to: from + terminal.rows };
    const options = { join: !noJoin, ansi, rows, lines, since };
    if (path === undefined) return dumpToCaller(context, terminal, options);
    return dumpToFile(context, terminal, options, resolvePath(context, path));
  },
});
