import { failed } from "../../base/errors.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import { focusedPane, focusPane } from "../../session/focus/focus.ts";
import { requirePane, requireScreen, viewers } from "../../session/lookup.ts";
import { openPane, requireMovable } from "../../session/panes/panes.ts";
import { openPopup } from "../../session/panes/popups.ts";
import type { Spool } from "../../session/ports.ts";
import { dump, lineNumberAt } from "../../session/text/dump.ts";
import { readInSlices } from "../../session/text/history-reader.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { Slicer } from "../../session/text/slices.ts";
import { arg } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";

/** Writes a pane's text to a file. `line` is the one at the top of the view. */
async function writeText(
  slicer: Slicer,
  { terminal, viewTop }: PaneScreen,
  ansi: boolean,
  spool: Spool,
): Promise<{ file: string; line: number }> {
  const line = await readInSlices(slicer, terminal, function* (text) {
    yield* dump(text, { join: true, ansi, tabs: true }, (piece) => spool.add(piece));
    return yield* lineNumberAt(text, viewTop);
  });
  await spool.add("\n");
  return { file: await spool.keep(), line };
}

export const editScrollback = defineAction({
  name: "edit-scrollback",
  summary: "Open a pane's history and screen in the editor, in the pane's place.",
  target: "pane",
  takesLong: true,
  args: {
    ansi: arg.flag({ short: "a", help: "Keep colours and attributes" }),
    noFocus: arg.flag({ help: "Leave everyone's focus where it is" }),
  },
  async run({ session, client, pane }, { ansi = false, noFocus }) {
    if (!pane.popup) requireMovable(session, pane);
    const screen = requireScreen(session, pane, client);
    const focused = focusedPane(session, client);
    const spool = session.files.openSpool();
    try {
      const { file, line } = await writeText(session.scheduler.slicer, screen, ansi, spool);
      requirePane(session, pane.id);
      const { borderless, pinned } = pane.attributes;
      const spec: PaneSpec = {
        program: { kind: "edit", file, line, temporary: true },
        attributes: { borderless, pinned, name: "EDITING SCROLLBACK" },
      };
      // Someone who has gone elsewhere while the file was written stays there.
      const hasStayed = viewers(session).includes(client) && focusedPane(session, client) === focused;
      if (pane.popup) {
        if (noFocus || !hasStayed) throw failed("A popup's history opens over it, and so has to take the focus.");
        const popup = { ...pane.popup, name: undefined, over: pane.id };
        openPopup(session, client, spec, popup, session.processes.folderOf(pane));
        return;
      }
      const tab = requireMovable(session, pane);
      const editor = openPane(session, tab, spec, { kind: "in-place", of: pane }, session.processes.folderOf(pane));
      if (!noFocus && hasStayed && tab.id === client.view.tabId) focusPane(session, client, editor);
    } catch (error) {
      await spool.discard();
      throw error;
    }
  },
});
