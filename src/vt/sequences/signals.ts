// Prompt marks, progress and notifications: OSC 133, 9, 99 and 777.

import { PROGRESS_KINDS } from "../callbacks.ts";
import { openZone } from "../screen/prompt-marks.ts";
import type { TerminalState } from "../screen/state.ts";
import type { Sequences } from "./handler.ts";
import { labelFrom, splitOnce, withoutControls } from "./label.ts";

/** ConEmu numbers its commands under OSC 9, where any other text is a notification. */
const CONEMU_COMMAND = /^(?:[1-9]|1[0-2])(?:;|$)/;

/** The kinds of prompt that belong to a command already begun: continuation, secondary and right-hand. */
const SECONDARY_PROMPT = /;k=[csr](?:;|$)/;

function markPrompt(state: TerminalState, text: string): void {
  const [mark, status = ""] = text.split(";", 2);
  if (mark !== "A" && mark !== "B" && mark !== "C" && mark !== "D") return;
  openZone(state, mark, SECONDARY_PROMPT.test(text));
  state.callbacks.promptMarked?.(mark, mark === "D" && /^-?\d{1,10}$/.test(status) ? Number(status) : null);
}

function notify({ callbacks }: TerminalState, writtenTitle: string, writtenBody: string, wasRelayed = false): void {
  const [title, body] = [labelFrom(writtenTitle), labelFrom(writtenBody)];
  if (title || body) callbacks.notified?.(title, body, wasRelayed);
}

function progressOrNotification(state: TerminalState, text: string): void {
  if (!CONEMU_COMMAND.test(text)) {
    notify(state, "", text);
    return;
  }
  const [command, number = ""] = text.split(";", 2);
  const kind = PROGRESS_KINDS[Number(number)];
  if (command === "4" && kind) state.callbacks.progressed?.(kind);
}

function rxvtNotification(state: TerminalState, text: string): void {
  const [extension, rest = ""] = splitOnce(text) ?? [];
  const [title, body] = splitOnce(rest) ?? [rest, ""];
  if (extension === "notify") notify(state, title, body);
}

/** `key=value:key=value;payload`, where `p` says what the payload is, `e=1` that it is base64, `d=0` that more follows. */
function kittyNotification(state: TerminalState, text: string): void {
  const [metadata, payload] = splitOnce(text) ?? [text, ""];
  state.callbacks.relayNotification?.(withoutControls(metadata), withoutControls(payload));
  const field = (key: string): string | undefined => new RegExp(`(?:^|:)${key}=([^:]*)`).exec(metadata)?.[1];
  const part = field("p") ?? "title";
  if (part === "?" || part === "close" || part === "alive") return;
  const id = labelFrom(field("i") ?? "");
  const begun = state.unfinishedNotification;
  const notification = begun?.id === id ? begun : { id, title: "", body: "" };
  if (part === "title" || part === "body") {
    const added = field("e") === "1" ? Buffer.from(payload, "base64").toString() : payload;
    notification[part] = labelFrom(notification[part] + added);
  }
  if (field("d") === "0") {
    state.unfinishedNotification = notification;
    return;
  }
  if (notification === begun) state.unfinishedNotification = undefined;
  notify(state, notification.title, notification.body, true);
}

/** What a program says of itself: where its prompts are, how its work is going, and that it wants to be noticed. */
export const signalSequences: Sequences = {
  osc: { 9: progressOrNotification, 99: kittyNotification, 133: markPrompt, 777: rxvtNotification },
};
