// Gives panes' emulators the options that concern them. They are copied to the pane, since its output is replayed
// after a crash before the adapter is back.

import { markChanged } from "../session/changes.ts";
import type { Pane, Session } from "../session/state.ts";
import type { TerminalRules } from "../vt/callbacks.ts";
import { paneFor } from "./lookup.ts";
import type { TmuxPane, TmuxServer } from "./model.ts";
import { option } from "./options/read.ts";
import { sessionOfPane } from "./tree/spawn.ts";

const RULE_OPTIONS = new Set(["allow-set-title", "alternate-screen", "scroll-on-clear"]);

function rulesFor(server: TmuxServer, pane: TmuxPane | undefined, historyLimit: number): TerminalRules {
  return {
    historyLimit,
    readsNames: true,
    ignoresTitles: !option(server, "allow-set-title", pane),
    ignoresAlternateScreen: !option(server, "alternate-screen", pane),
    clearsInPlace: !option(server, "scroll-on-clear", pane),
    joinsEmoji: true,
    keepsBlankRows: true,
  };
}

/** Call it when a pane's program starts. The panes of an ordinary session stay girih's own. */
export function giveRules(server: TmuxServer, home: Session, pane: Pane): void {
  const session = sessionOfPane(server, home, pane);
  if (pane.rules || !session || session.isOrdinary) return;
  pane.rules = rulesFor(server, paneFor(server, pane), option(server, "history-limit", session));
  home.paneRuntime.screenOf(pane)?.terminal.setHistoryLimit(pane.rules.historyLimit);
}

function refresh(server: TmuxServer, own: TmuxPane): void {
  const { pane, window } = own;
  const rules = pane.rules && rulesFor(server, own, pane.rules.historyLimit);
  if (!rules || Bun.deepEquals(rules, pane.rules)) return;
  // This has the screen saved, so that earlier output is not replayed under the new rules.
  window.home.paneRuntime.screenOf(pane)?.terminal.willEdit();
  pane.rules = rules;
  markChanged(window.home);
}

export function followRuleOptions(server: TmuxServer): void {
  server.events.subscribe(({ name, option: changed = "", window }) => {
    // A pane that moves to another window inherits from that.
    if (!RULE_OPTIONS.has(changed) && name !== "window-layout-changed" && name !== "window-linked") return;
    for (const pane of window?.panes ?? server.panes.values()) refresh(server, pane);
  });
}
