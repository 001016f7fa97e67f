import type { InputModes } from "../input/modes.ts";
import { failed } from "../protocol/errors.ts";
import { floatingPanes, isPlugin, requireScreen, tabOf, tiledPanes } from "./lookup.ts";
import { closePane } from "./panes.ts";
import { resumePane } from "./programs.ts";
import { settle } from "./session.ts";
import type { Pane, Session } from "./state.ts";

/** Input is encoded for each pane, since each program asks for its own modes. */
export type Encode = (modes: InputModes) => Uint8Array;

/** The panes that get what is typed into one: in a synced tab, all its running terminals too. */
export function recipientsOf(session: Session, pane: Pane): Pane[] {
  const tab = tabOf(session, pane);
  if (!tab.synced || pane.attributes.exclude_from_sync) return [pane];
  const all = [...tiledPanes(session, tab), ...(tab.floatingShown ? floatingPanes(session, tab) : [])];
  return [
    pane,
    ...all.filter((other) => other !== pane && !isPlugin(other) && !other.held && !other.attributes.exclude_from_sync),
  ];
}

/** Sends input to a pane's program, and brings its view back to the bottom. */
export function typeInto(session: Session, pane: Pane, encode: Encode): void {
  if (isPlugin(pane)) throw failed(`Pane ${pane.id} is a plugin, not a terminal.`);
  const screen = requireScreen(session, pane);
  const bytes = encode(screen.terminal.input);
  if (bytes.length === 0) return;
  session.mark++;
  if (pane.held) answerHeldPane(session, pane, String.fromCharCode(...bytes.subarray(0, 2)));
  else session.host.write(pane, bytes);
  if (screen.resume()) session.host.changed();
}

function answerHeldPane(session: Session, pane: Pane, key: string): void {
  if (key === "\r" || key === "\n" || key === " ") resumePane(session, pane);
  else if (key === "\x1b") resumePane(session, pane, { kind: "shell" });
  else if (key === "\x03") closePane(session, pane);
  else return;
  settle(session);
}
