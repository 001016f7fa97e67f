// Panes with no program, which show what a caller's standard input brings.

import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { fitPanes } from "../../session/panes/programs.ts";
import type { TmuxClient, TmuxPane, TmuxServer } from "../model.ts";

/** No terminal driver turns a newline into CR LF here, and nobody types. */
const MODES = "\x1b[20h\x1b[?25l";

export function isEmptyCommand(words: readonly string[]): boolean {
  return words.length === 1 && words[0] === "";
}

/** In place of starting the pane's program. */
export function leaveEmpty(pane: TmuxPane): void {
  const { home, tab } = pane.window;
  pane.dead = { at: Date.now() };
  pane.pane.held = { status: null };
  fitPanes(home, tab);
  terminalScreen(home, pane.pane).terminal.writeText(MODES);
}

/** Ends with the input, or when the pane closes or gets a program. An attached client's input is its keyboard. */
export function forwardInput(server: TmuxServer, client: TmuxClient | undefined, pane: TmuxPane): Eventual<void> {
  const requireEmpty = (): void => {
    if (!server.panes.has(pane.id) || !pane.dead || !isEmptyCommand(pane.startCommand))
      throw failed("pane is not empty");
  };
  requireEmpty();
  if (client?.session || !client?.process) return;
  const decoder = new TextDecoder();
  return client.process.readFile("-", (bytes) => {
    requireEmpty();
    terminalScreen(pane.window.home, pane.pane).terminal.writeText(decoder.decode(bytes, { stream: true }));
    markChanged(pane.window.home);
  });
}
