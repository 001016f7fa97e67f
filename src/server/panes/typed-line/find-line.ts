// Decides where the prompt ends and the command begins, in the lines that a shell has just left on the screen.

import { mayEndInQuotedBlank } from "../../../session/panes/shell-text.ts";
import { type Prompt, type ScreenLine, startsLike } from "./screen-line.ts";

/** The end of most prompts. */
const PROMPT_END = /(?:[$#%❯»]|\S>) /g;
/** What bash and zsh show when they want more of a line, and fish for `read`. */
const CONTINUATION = /^(?:[a-z]+ )*[a-z]*> /;

/** What is known of a line, apart from the screen. */
export interface Clues {
  /** The prompt as it was at the line's first key. */
  prompt?: Prompt;
  /** The last prompt at which a command was entered. */
  usual?: string;
  /** Texts that were sent whole, by a script, a paste or plain keys, of which the line may be one. */
  sent: readonly string[];
  /** The text between the prompt and the cursor when Enter was pressed. */
  shown?: string;
  /** The shell has no other job, so nothing else has printed among the rows of the line. */
  isAlone?: boolean;
  /** The shell lines up later rows under the first, as fish does. */
  indents?: boolean;
}

export interface FoundLine {
  prompt: string;
  text: string;
  /** The text is that which was sent, and does not rest on the screen alone. */
  wasSent?: boolean;
  /** The prompt is where and what it was at the first key. */
  isAnchored?: boolean;
}

export function isContinuation(prompt: string): boolean {
  return CONTINUATION.exec(prompt)?.[0] === prompt;
}

/** Its last character that is no blank, and the blanks after it. */
export function endingOf(prompt: string): string {
  return prompt.slice(Math.max(0, prompt.trimEnd().length - 1));
}

/** What precedes the cursor may include text that the shell put on the line, from a picker or its history. */
export function promptWithin(before: string, usual: string | undefined): string | undefined {
  if (usual && before.length > usual.length && before.startsWith(usual))
    return before.endsWith(endingOf(usual)) ? undefined : usual;
  return /\S/.test(before) && /\W$/.test(before) ? before : undefined;
}

/** For a prompt that was never seen alone, because the line was typed ahead of it. */
function guessPrompt(line: string, usual: string | undefined): string | undefined {
  if (usual && startsLike(line, usual)) return line.slice(0, usual.length);
  const continuation = CONTINUATION.exec(line)?.[0];
  if (continuation) return continuation;
  const [first, ...others] = line.matchAll(PROMPT_END);
  if (!first) return undefined;
  const prompt = line.slice(0, first.index + first[0].length);
  if (!usual) return others.length === 0 ? prompt : undefined;
  const ending = endingOf(usual);
  const endsOnce = usual.match(PROMPT_END)?.length === 1 && !line.includes(ending, prompt.length);
  return endsOnce && prompt.endsWith(ending) ? prompt : undefined;
}

/** Shells show tabs as spaces, and indent as they like. */
function squeezed(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The prompt before `text`, if the screen ends with that. */
function promptBefore(lines: readonly ScreenLine[], text: string): string | undefined {
  const [first = "", ...rest] = text.trim().split("\n").map(squeezed);
  const [head, ...tail] = lines.slice(-1 - rest.length).map((line) => line.text);
  if (!first || head === undefined || !rest.every((line, index) => line === squeezed(tail[index] ?? "")))
    return undefined;
  const words = [...first].reverse();
  let start = head.trimEnd().length;
  for (const character of words) {
    if (!head.endsWith(character, start)) return undefined;
    start -= character.length;
    if (character === " ") start = head.slice(0, start).trimEnd().length;
  }
  return head.slice(0, start - (text.length - text.trimStart().length));
}

function afterPrompt(lines: readonly ScreenLine[], prompt: Prompt, clues: Clues): FoundLine | undefined {
  const start = lines.findLastIndex(({ text }) => startsLike(text.padEnd(prompt.left.length), prompt.left));
  const [first, ...rest] = start < 0 ? [] : lines.slice(start);
  if (!first || [first, ...rest].some(({ isDoubtful }) => isDoubtful)) return undefined;
  const { length } = prompt.left;
  const isAnchored = first.row === prompt.row;
  const isIndented = clues.indents && rest.every(({ text }) => text.slice(0, length).trim() === "");
  if (rest.length > 0 && !(isAnchored && (clues.indents ? isIndented : clues.isAlone))) return undefined;
  const later = rest.map(({ text }) => (isIndented ? text.slice(length) : text).trimEnd());
  return { prompt: prompt.left, text: [first.text.slice(length).trimEnd(), ...later].join("\n"), isAnchored };
}

/** Undefined unless the clues settle it. Whatever it gives was on the screen, so it is never a password. */
export function findLine(lines: readonly ScreenLine[], clues: Clues): FoundLine | undefined {
  const { prompt, usual, sent, shown } = clues;
  for (const text of sent) {
    const before = promptBefore(lines, text);
    if (before === undefined) continue;
    const isAnchored = prompt !== undefined && startsLike(before, prompt.left) && before.length === prompt.left.length;
    if (isAnchored || before === "" || promptWithin(before, prompt?.left ?? usual) === before)
      return { prompt: before, text: mayEndInQuotedBlank(text) ? text : text.trimEnd(), wasSent: true, isAnchored };
  }
  const found = prompt && afterPrompt(lines, prompt, clues);
  if (found) return found;
  const last = lines.at(-1);
  if (!last || last.isDoubtful) return undefined;
  // A transient prompt is replaced by a short one as the line is entered.
  if (prompt && shown && /^\W+$/.test(promptBefore(lines, shown) ?? ""))
    return { prompt: prompt.left, text: shown.trimEnd(), isAnchored: true };
  const guess = guessPrompt(last.text, prompt?.left ?? usual);
  return guess === undefined ? undefined : { prompt: guess, text: last.text.slice(guess.length).trimEnd() };
}
