// Tells which of an agent's stored conversations a pane holds, for an agent that does not say so itself.
//
// The best evidence is that a prompt was stored just after the same words were submitted in the pane. The next is that
// the screen shows the end of the conversation. Texts are compared by their letters and digits alone, since an agent
// wraps, frames and formats what it shows.

/** A prompt is compared by its start. */
export const PROMPT_LETTERS = 200;
/** How long after Enter an agent may take to store the prompt. */
const STORING_MS = 10_000;
/** Some file systems and agents keep coarse times. */
const CLOCK_SLACK_MS = 5;
const PIECE_LETTERS = 24;
/** How many pieces from the end of a conversation are looked for, and how few letters prove nothing. */
const [LAST_PIECES, MIN_SHOWN_LETTERS] = [8, 20];

export interface Message {
  isPrompt: boolean;
  /** Milliseconds since the epoch, as all times here are. */
  at: number;
  letters: string;
}

export interface StoredConversation {
  id: string;
  /** The transcript or the database that holds it. */
  file: string;
  folder?: string;
  startedAt?: number;
  /** The last of them, oldest first. */
  messages: Message[];
  /** Nothing has been said in it. */
  isEmpty: boolean;
}

/** A press of Enter in the pane, with what was typed or pasted before it. */
export interface Entry {
  at: number;
  letters: string;
  /** Set for a command to the agent, by what it does to the conversation. */
  command?: "clears" | "leaves" | "stays";
  isInDialog?: boolean;
}

export interface Evidence {
  /** When the agent's process started. */
  startedAt: number;
  /** Oldest first. */
  entries: readonly Entry[];
  /** The letters of each argument that may be a prompt. */
  prompts: readonly string[];
  screen: string;
  isIdle: boolean;
  /** The conversation that the pane was last known to hold, and since when. A firm one decides between equals. */
  known?: { id: string; at: number; isFirm: boolean };
}

export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Keeps those that pass, unless none does. */
function prefer<Item>(items: readonly Item[], passes: (item: Item) => boolean): readonly Item[] {
  const passing = items.filter(passes);
  return passing.length > 0 ? passing : items;
}

function highest<Item>(items: readonly Item[], score: (item: Item) => number): readonly Item[] {
  const best = Math.max(...items.map(score));
  return items.filter((item) => score(item) === best);
}

function hasPrompt({ messages }: StoredConversation, from: number, to: number, letters?: string): boolean {
  return messages.some(
    (message) =>
      message.isPrompt &&
      message.at >= from - CLOCK_SLACK_MS &&
      message.at <= to &&
      (letters === undefined || message.letters.slice(0, PROMPT_LETTERS) === letters),
  );
}

/** The conversation's text in pieces, from its end. */
function piecesOf({ messages }: StoredConversation): string[] {
  return messages.toReversed().flatMap(({ letters }) => {
    const count = Math.max(1, Math.floor(letters.length / PIECE_LETTERS));
    const end = (index: number): number => letters.length - index * PIECE_LETTERS;
    return Array.from({ length: count }, (_, index) => letters.slice(Math.max(0, end(index + 1)), end(index)));
  });
}

function isPartlyShown(conversation: StoredConversation, screen: string): boolean {
  return piecesOf(conversation).some((piece) => screen.includes(piece));
}

/** Where the conversation's last words end on the screen (0 if they are not there), and how much of its end is shown. */
function sightOf(conversation: StoredConversation, screen: string): { end: number; share: number; letters: number } {
  const pieces = piecesOf(conversation).slice(0, LAST_PIECES);
  const start = pieces[0] === undefined ? -1 : screen.lastIndexOf(pieces[0]);
  if (start < 0) return { end: 0, share: 0, letters: 0 };
  const shown = pieces.filter((piece) => screen.includes(piece));
  return { end: start + pieces[0]!.length, share: shown.length / pieces.length, letters: shown.join("").length };
}

function bestShown(conversations: readonly StoredConversation[], screen: string): readonly StoredConversation[] {
  const sights = new Map(conversations.map((each) => [each, sightOf(each, screen)]));
  return highest(
    highest(conversations, (each) => sights.get(each)!.end),
    (each) => sights.get(each)!.share,
  );
}

/** Those that stored the latest prompt that any did, narrowed by the earlier prompts. */
function byPrompts(
  { startedAt, prompts, screen }: Evidence,
  entries: readonly Entry[],
  stored: readonly StoredConversation[],
): readonly StoredConversation[] {
  const tests = entries
    .filter(({ letters, command }) => letters !== "" && !command)
    .map(
      ({ at, letters }) =>
        (each: StoredConversation) =>
          hasPrompt(each, at, at + STORING_MS, letters),
    );
  // A prompt in the arguments waits for any dialogs, so its time says little.
  tests.unshift(
    (each) =>
      prompts.some((letters) => hasPrompt(each, startedAt, Number.POSITIVE_INFINITY, letters)) &&
      isPartlyShown(each, screen),
  );
  const latest = tests.findLastIndex((passes) => stored.some(passes));
  return tests.slice(0, latest + 1).reduceRight(prefer, latest < 0 ? [] : stored);
}

/** While an agent works or offers a list, its screen may quote any conversation. So then a prompt must have its Enter. */
function byScreen({ entries, screen, isIdle }: Evidence, stored: readonly StoredConversation[]): StoredConversation[] {
  return stored.filter((each) => {
    const { end, share, letters } = sightOf(each, screen);
    if (end === 0 || share < 0.5) return false;
    const wasEntered = entries.some(({ at, command }) => !command && hasPrompt(each, at, at + STORING_MS));
    return wasEntered || (isIdle && letters >= MIN_SHOWN_LETTERS);
  });
}

/** When the conversation on show was last prompted, if it has been in this pane. */
function promptedAt({ entries, prompts, startedAt }: Evidence, later: readonly Entry[]): number | undefined {
  const last = later.findLast(({ letters, command, isInDialog }) => letters !== "" && !command && !isInDialog);
  return last?.at ?? (later.length === entries.length && prompts.some(Boolean) ? startedAt : undefined);
}

/** The last command that may have changed the conversation. */
export function lastChange(entries: readonly Entry[]): Entry | undefined {
  return entries.findLast(({ command }) => command === "clears" || command === "leaves");
}

/** The ids of the conversations that fit the evidence best. The pane holds one of them, or one that is not stored. */
export function matchConversations(evidence: Evidence, all: readonly StoredConversation[]): string[] {
  const { entries, screen, known, startedAt } = evidence;
  const change = lastChange(entries);
  const changedAt = change?.at ?? Number.NEGATIVE_INFINITY;
  const later = change ? entries.slice(entries.indexOf(change) + 1) : entries;
  const stored = all.filter(
    (each) => change?.command !== "clears" || (each.startedAt ?? changedAt) >= changedAt - CLOCK_SLACK_MS,
  );
  const previous = stored.filter(({ id }) => id === known?.id);
  const isKnownSince = known !== undefined && known.at >= changedAt;

  let fitting = byPrompts(change ? { ...evidence, prompts: [] } : evidence, later, stored);
  // The command may have been refused, and then the prompts go on in the same conversation.
  if (fitting.length === 0 && change)
    fitting = byPrompts(
      { ...evidence, prompts: [] },
      later,
      all.filter(({ id }) => id === known?.id),
    );
  if (fitting.length === 0 && isKnownSince) {
    if (!previous.some(({ isEmpty }) => !isEmpty)) return [known.id];
    fitting = previous;
  }
  if (!fitting.some((each) => isPartlyShown(each, screen))) {
    // If the pane's own transcript cannot be read, an older one that happens to end the same way is not it.
    const since = fitting.length === 0 ? promptedAt(evidence, later) : undefined;
    const possible = stored.filter((each) => since === undefined || hasPrompt(each, since, Number.POSITIVE_INFINITY));
    const shown = byScreen({ ...evidence, entries: later }, possible);
    if (shown.length > 0) fitting = bestShown(shown, screen);
    else if (fitting.length === 0 && evidence.isIdle) fitting = previous.filter((each) => isPartlyShown(each, screen));
  }
  if (isKnownSince && known.isFirm) fitting = prefer(fitting, ({ id }) => id === known.id);
  fitting = prefer(fitting, (each) => (each.startedAt ?? startedAt) >= startedAt - CLOCK_SLACK_MS);
  // While one is answering, another with the same prompt may be shown no less.
  if (evidence.isIdle) fitting = bestShown(fitting, screen);
  return fitting.map(({ id }) => id);
}
