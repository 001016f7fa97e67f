import { quoteWords } from "../panes/shell-text.ts";
import type { Pane } from "../state.ts";

/** A shell reports a program that a signal has ended with a status above this. */
const SIGNALLED = 128;

/** What to tell the user if a pane's command has ended because its agent would not resume the conversation. */
export function failedResume({ program, conversation }: Pane, status: number | null): string | undefined {
  if (program.kind !== "command" || !conversation?.isResuming || conversation.wasQuit) return undefined;
  if (!status || status > SIGNALLED) return undefined;
  return `Cannot resume the conversation: ${quoteWords(program.argv)} exited with status ${status}.`;
}
