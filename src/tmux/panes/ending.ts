// What becomes of a pane whose program has ended: `remain-on-exit` keeps it as a dead pane, and otherwise it closes.

import { printable } from "../../base/printable.ts";
import type { Ending } from "../../session/adapter.ts";
import { closePane } from "../../session/panes/panes.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { expand } from "../formats/expand.ts";
import { locate, paneFor } from "../lookup.ts";
import type { TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { toSgrText } from "../styles/cells.ts";
import { drawFormat } from "../styles/draw-format.ts";
import { PLAIN } from "../styles/style.ts";
import { sync } from "../tree/sync.ts";

/** Cancels a sequence that was cut short, and the modes that would disturb our text or report the mouse to nobody. */
const QUIET = "\x18\x1b[!p\x1b]8;;\x1b\\\x1b[?1000;1002;1003;2026;25l";

function showEnd(server: TmuxServer, pane: TmuxPane, terminal: Terminal, { failure }: Ending): void {
  terminal.writeText(QUIET + (failure ? printable(failure.message, "\ufffd") : ""));
  const format = option(server, "remain-on-exit-format", pane);
  if (format === "") return;
  const { cells } = drawFormat(expand(server, format, locate(pane) ?? {}), terminal.columns, PLAIN);
  const line = toSgrText(cells).replace(/ +$/, "");
  terminal.writeText(`\x1b[${terminal.rows}H\n${line}\x1b[m\r`);
}

/** Returns false where girih's own rule holds: for a pane that tmux does not keep, in a session that is not tmux's. */
export function endPane(
  server: TmuxServer,
  home: Session,
  ended: Pane,
  status: number | null,
  ending: Ending,
): boolean {
  sync(server);
  const pane = paneFor(server, ended);
  const target = pane && locate(pane);
  if (!pane || !target) return false;
  delete pane.dead;
  const rule = option(server, "remain-on-exit", pane);
  if (rule === "on" || (rule === "failed" && status !== 0)) {
    const { signal, failure } = ending;
    pane.dead = { at: Date.now(), ...(signal ? { signal } : status === null ? {} : { status: failure ? 1 : status }) };
    ended.held = { status };
    showEnd(server, pane, home.paneRuntime.screenOf(ended)!.terminal, ending);
    server.events.emit({ name: "pane-died", ...target });
    return true;
  }
  server.events.emit({ name: "pane-exited", ...target });
  // A command that girih opened is held as girih holds it.
  if (target.session.isOrdinary && pane.startCommand.length === 0) return false;
  closePane(home, ended);
  return true;
}
