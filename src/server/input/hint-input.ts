import { ALT, type Key, LOCKS, SHIFT } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { endHints, hintsFit, promptForHint } from "../../session/hints/hints.ts";
import { LABEL_LETTERS } from "../../session/hints/labels.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import type { Client, Session } from "../../session/state.ts";

export interface HintServices {
  readonly session: Session;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Takes a keystroke while hints are shown. A letter that continues no label is ignored, and any other key leaves. */
export function pressInHints(runtime: HintServices, client: Client, key: Key): void {
  const { session } = runtime;
  const { hints } = client;
  const name = /^[a-z]$/.test(key.name) ? key.name : (key.baseLayout ?? key.name);
  const isLetter = name.length === 1 && LABEL_LETTERS.includes(name) && !(key.modifiers & ~(SHIFT | ALT | LOCKS));
  if (!hints || !hintsFit(hints, arrangeFor(session, client)) || !(isLetter || name === "Backspace")) {
    endHints(session, client);
    return;
  }
  const typed = isLetter ? hints.typed + name : "";
  const next = hints.panes.flatMap((pane) => pane.hints).find(({ label }) => label.startsWith(typed));
  const asked = key.modifiers & ALT ? "open" : key.modifiers & SHIFT ? "paste" : hints.typedUse;
  if (next?.label === typed) {
    runtime.run(client, [{ name: "pick-hint", args: { label: typed, use: asked ?? hints.use } }]);
    return;
  }
  if (next) Object.assign(hints, { typed, typedUse: isLetter ? asked : undefined });
  promptForHint(session, client, hints);
}
