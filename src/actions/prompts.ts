import { failed } from "../protocol/errors.ts";
import { requireScreen } from "../session/lookup.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import { commandInView, hasPrompts, lastOutput, nextPromptRow, previousPromptRow } from "../session/prompts.ts";
import { defineAction } from "./define.ts";

function requirePrompts(screen: PaneScreen): void {
  if (hasPrompts(screen)) return;
  if (screen.terminal.alternateScreen) throw failed("A full-screen program is hiding this pane's prompts.");
  throw failed("No prompts are marked in this pane: see `girih setup --generate-shell-integration`.");
}

export const toPreviousPrompt = defineAction({
  name: "scroll-to-previous-prompt",
  summary: "Scroll a pane up to the previous prompt of its shell.",
  target: "pane",
  run({ session, client, pane }) {
    const screen = requireScreen(session, pane, client);
    const row = previousPromptRow(screen);
    if (row === undefined) requirePrompts(screen);
    else screen.scrollTo(row);
  },
});

export const toNextPrompt = defineAction({
  name: "scroll-to-next-prompt",
  summary: "Scroll a pane down to the next prompt of its shell, or to the bottom after the last.",
  target: "pane",
  run({ session, client, pane }) {
    const screen = requireScreen(session, pane, client);
    const row = nextPromptRow(screen);
    if (row === undefined) requirePrompts(screen);
    screen.scrollTo(row ?? Number.POSITIVE_INFINITY);
  },
});

export const selectCommand = defineAction({
  name: "select-command-at-scroll-position",
  summary: "Select the command at the top of a pane's view, with its output.",
  target: "pane",
  run({ session, client, pane }) {
    const screen = requireScreen(session, pane, client);
    const command = commandInView(screen);
    if (!command) {
      requirePrompts(screen);
      throw failed("No command is in view.");
    }
    screen.select("characters", command.start, command.end);
  },
});

export const copyLastOutput = defineAction({
  name: "copy-last-command-output",
  summary: "Copy the output of the last command that has ended and printed something to the clipboard.",
  target: "pane",
  readOnly: true,
  run({ session, client, pane }) {
    const screen = requireScreen(session, pane, client);
    const text = lastOutput(screen);
    if (text === undefined) {
      requirePrompts(screen);
      throw failed("No command that has ended has left any output in this pane.");
    }
    session.host.copy(client, text);
  },
});
