import { EVER, lastLines } from "../session/lines.ts";
import { requireScreen } from "../session/lookup.ts";
import { halfPage, page } from "../session/motions.ts";
import { arg } from "./arg.ts";
import { resolvePath } from "./common.ts";
import { type Action, defineAction } from "./define.ts";
import { refuseStrayTarget } from "./safeguards.ts";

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
  run(context, args) {
    const { session, client, pane } = context;
    refuseStrayTarget(context, args, pane);
    const screen = requireScreen(session, pane, client);
    screen.scrollToBottom();
    screen.terminal.clear();
  },
});

export const dumpScreen = defineAction({
  name: "dump-screen",
  summary: "Print the text of a pane, with wrapped rows joined.",
  target: "pane",
  readOnly: true,
  args: {
    path: arg.path({ help: "Write it to this file" }),
    full: arg.flag({ short: "f", help: "Start with the history" }),
    ansi: arg.flag({ short: "a", help: "Keep colours and attributes" }),
    lines: arg.integer({ help: "Only the last N lines of the history and the screen" }),
    since: arg.integer({ help: "Only the lines of the history and the screen that were written after this mark" }),
    noJoin: arg.flag({ help: "Print the rows of the screen as they are, without joining them" }),
  },
  run(context, { path, full, ansi = false, lines, since, noJoin }) {
    const { session, client, pane } = context;
    const screen = requireScreen(session, pane, client);
    const { terminal } = screen;
    const options = { join: !noJoin, ansi };
    const top = noJoin ? terminal.screenTop : screen.viewTop;
    const read =
      full || (lines ?? since) !== undefined
        ? lastLines(terminal, lines ?? Number.POSITIVE_INFINITY, since ?? EVER, options)
        : screen.readLines(top, top + terminal.rows, options);
    const text = read.slice(0, read.findLastIndex(Boolean) + 1).join("\n");
    if (path === undefined) return text;
    session.host.writeFile(resolvePath(context, path), `${text}\n`);
    return undefined;
  },
});
