// The parts of an agent's declaration that say how its last answer is read, and their forms in KDL.

import { type Form, pattern, record, text, words } from "../kdl/forms.ts";
import type { Pattern } from "../kdl/pattern.ts";

/**
 * How to read the JSON entries of the transcript that `resume` finds. A key is a path such as `message.content.text`.
 * A selector is tests parted by spaces: `key=value`, `key=start*`, `key` for one that is set, and `!` before any for
 * its opposite. An entry is of a sort if any of that sort's selectors holds.
 */
export interface TurnFormat {
  /** Selects the entries that begin a turn. */
  prompt: readonly string[];
  /** Selects those in which the agent says something. */
  reply: readonly string[];
  /** Selects those that end a turn well. By default, any reply does. */
  end?: readonly string[];
  interrupt?: readonly string[];
  error?: readonly string[];
  /** The key of a reply's text. */
  text: string;
  /** The key of an error's text, if that is not `text`. */
  errorText?: string;
  /** The key of a prompt's time: a date, or milliseconds since the epoch. */
  time: string;
  /** The key by which a later entry replaces an earlier one. */
  id?: string;
  /** For a transcript in SQLite. It selects the entries, newest first, of the conversation that is its one parameter. */
  query?: string;
}

/** What a transcript says of its last turn. */
export interface LastTurn {
  /** All that the agent has said since the last prompt. */
  text: string;
  /** Unset while its last entry ends nothing. */
  ending?: "finished" | "interrupted" | "failed" | undefined;
  /** Why it failed. */
  error?: string | undefined;
  /** In milliseconds since the epoch, or 0 if the transcript does not say. */
  promptedAt: number;
}

/** For an agent with no transcript: the answer is the lines of its pane after the last that matches `after`. */
export interface ScreenAnswer {
  after: Pattern;
  /** The last line that matches this, and all below it, are no part of the answer. */
  before?: Pattern;
}

export const turnsForm: Form<TurnFormat> = record<TurnFormat>(
  {
    prompt: words,
    reply: words,
    end: words,
    interrupt: words,
    error: words,
    text,
    errorText: text,
    time: text,
    id: text,
    query: text,
  },
  { required: ["prompt", "reply", "text", "time"] },
);

export const screenAnswerForm: Form<ScreenAnswer> = record<ScreenAnswer>(
  { after: pattern, before: pattern },
  { required: ["after"] },
);
