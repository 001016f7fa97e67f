import { basename } from "node:path";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { popupsOf } from "../focus/popups.ts";
import { tabOf } from "../lookup.ts";
import type { Pane, Session } from "../state.ts";
import { EVER, linesFrom } from "../text/lines.ts";

/** The status of Ctrl c, which fzf and others also give for Esc. */
const INTERRUPTED = 130;

/** A popup takes its text with it, so those who had it in sight are told why its command failed. */
export function reportFailure(session: Session, pane: Pane, status: number | null): void {
  const { program } = pane;
  if (program.kind !== "command" || !status || status === INTERRUPTED) return;
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  const last = terminal && linesFrom(terminal, terminal.screenTop, EVER, { join: true }).at(-1)?.text;
  const name = pane.attributes.name || basename(program.argv[0]!);
  const text = cleanLabel(`${name} exited with status ${status}${last ? `: ${last}` : "."}`);
  for (const client of session.clients)
    if (popupsOf(session, client, tabOf(session, pane)).includes(pane)) client.notice = { level: "error", text };
}
