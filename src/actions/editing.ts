import type { PaneSpec } from "../config/layout.ts";
import { focusPane } from "../session/focus.ts";
import { requireScreen } from "../session/lookup.ts";
import { openPane, requireMovable } from "../session/panes.ts";
import { arg } from "./arg.ts";
import { defineAction } from "./define.ts";

export const editScrollback = defineAction({
  name: "edit-scrollback",
  summary: "Open a pane's history and screen in the editor, in the pane's place.",
  target: "pane",
  args: {
    ansi: arg.flag({ short: "a", help: "Keep colours and attributes" }),
    noFocus: arg.flag({ help: "Leave everyone's focus where it is" }),
  },
  run({ session, client, pane }, { ansi = false, noFocus }) {
    const tab = requireMovable(session, pane);
    const screen = requireScreen(session, pane, client);
    const { firstRow, screenTop, rows } = screen.terminal;
    const lines = screen.readLines(firstRow, screenTop + rows, { join: true, ansi });
    while (lines.at(-1) === "") lines.pop();
    const line = Math.max(1, Math.min(screen.viewedLine, lines.length));
    const file = session.host.writeTemporaryFile(`${lines.join("\n")}\n`);
    const spec: PaneSpec = {
      program: { kind: "edit", file, line, temporary: true },
      attributes: {
        borderless: pane.attributes.borderless,
        pinned: pane.attributes.pinned,
        name: "EDITING SCROLLBACK",
      },
    };
    const folder = session.host.inspect(pane)?.cwd ?? pane.cwd;
    const editor = openPane(session, tab, spec, { kind: "in-place", of: pane }, folder);
    if (!noFocus && tab.id === client.view.tabId) focusPane(session, client, editor);
  },
});
