import { failed, UserError } from "../../base/errors.ts";
import type { InputModes } from "../../input/modes.ts";
import { isAtPrompt } from "../activity/foreground.ts";
import { markChanged } from "../changes.ts";
import { floatingPanes, isPlugin, requireScreen, tabOf, tiledPanes } from "../lookup.ts";
import { closePane } from "../panes/panes.ts";
import { resumePane } from "../panes/programs.ts";
import type { Pane, Session } from "../state.ts";
import { textBeforeCursor } from "../text/lines.ts";
import type { PaneScreen } from "../text/pane-screen.ts";

/** Input is encoded for each pane, since each program asks for its own modes. */
export type Encode = (modes: InputModes) => Uint8Array;

/** The panes that get what is typed into one: in a synced tab, all its running terminals too. */
export function recipientsOf(session: Session, pane: Pane): Pane[] {
  const adapted = session.adapter?.recipientsOf?.(pane);
  if (adapted) return adapted;
  const tab = tabOf(session, pane);
  if (!tab.synced || pane.popup || pane.attributes.exclude_from_sync) return [pane];
  const all = [...tiledPanes(session, tab), ...(tab.floatingShown ? floatingPanes(session, tab) : [])];
  return [
    pane,
    ...all.filter((other) => other !== pane && !isPlugin(other) && !other.held && !other.attributes.exclude_from_sync),
  ];
}

/** Sends input to a pane's program, and brings its view back to the bottom. False if there is no program to take it. */
export function typeInto(session: Session, pane: Pane, encode: Encode): boolean {
  const screen = terminalScreen(session, pane);
  const bytes = encode(screen.terminal.input);
  if (bytes.length === 0) return !pane.held;
  let isTaken = true;
  if (pane.held) isTaken = answerHeldPane(session, pane, String.fromCharCode(...bytes.subarray(0, 2)));
  else session.paneRuntime.write(pane, bytes);
  afterInput(session, pane, screen);
  return isTaken;
}

/** Call just before a script's input is sent, so that a wait can tell its echo from an answer. */
export function noteTyped(session: Session, pane: Pane, bytes: Uint8Array): void {
  const { terminal } = terminalScreen(session, pane);
  const process = session.processes.inspect(pane);
  const echoer = session.paneRuntime.echoerOf(pane);
  if (!process || echoer === "nobody") return;
  const place = {
    paneId: pane.id,
    prompt: textBeforeCursor(terminal),
    mark: ++session.mark,
    job: process.job,
    isEchoedByTerminal: echoer === "terminal",
    isAtShell: echoer === "program" && isAtPrompt(session, process),
  };
  session.typed.add(place, bytes);
}

export function noProgramIn({ id }: Pane): UserError {
  return new UserError({
    code: "gone",
    message: `Pane ${id} has no program running.`,
    hint: "Enter, sent by itself, runs its command.",
  });
}

export function terminalScreen(session: Session, pane: Pane): PaneScreen {
  if (isPlugin(pane)) throw failed(`Pane ${pane.id} is a plugin, not a terminal.`);
  return requireScreen(session, pane);
}

export function afterInput(session: Session, pane: Pane, screen: PaneScreen): void {
  screen.inputMark = ++session.mark;
  if (screen.resume() || pane.attention) markChanged(session);
  pane.attention &&= undefined;
}

function answerHeldPane(session: Session, pane: Pane, key: string): boolean {
  if (session.adapter?.isDead?.(pane)) return false;
  if (key === "\r" || key === "\n" || key === " ") resumePane(session, pane);
  else if (key === "\x1b") resumePane(session, pane, { kind: "shell" });
  else if (key === "\x03") closePane(session, pane);
  else return false;
  markChanged(session);
  return true;
}
