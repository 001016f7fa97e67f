import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { Client, Pane, Session } from "../../session/state.ts";

const FOCUS_IN = Buffer.from("\x1b[I");
const FOCUS_OUT = Buffer.from("\x1b[O");

/** Tells the programs that have asked (mode 1004) when their pane gains its first viewer or loses its last. */
export class FocusReports {
  private focused = new Set<Pane | undefined>();

  constructor(private readonly session: Session) {}

  setWindowFocus(client: Client, focused: boolean): void {
    client.inBackground = !focused;
    markChanged(this.session);
    this.update();
  }

  update(): void {
    const { session, focused: before } = this;
    const looking = session.clients.filter((client) => !client.inBackground);
    this.focused = new Set(looking.map((client) => focusedPane(session, client)));
    for (const pane of before.difference(this.focused)) this.report(pane, FOCUS_OUT);
    for (const pane of this.focused.difference(before)) this.report(pane, FOCUS_IN);
  }

  private report(pane: Pane | undefined, bytes: Uint8Array): void {
    if (this.session.adapter?.hidesFocus?.()) return;
    if (pane && this.session.paneRuntime.screenOf(pane)?.terminal.input.focusEvents)
      this.session.paneRuntime.write(pane, bytes);
  }
}
