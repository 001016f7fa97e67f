export interface Match {
  /** Higher is better. */
  score: number;
  /** For each text that was searched, the offsets of the matched characters. */
  marks: number[][];
}

const WORD_START = 8;
const ADJACENT = 6;
const WHOLE_TEXT = 20;
const TEXT_START = 4;
/** What a match loses for each text that comes before its own. */
const LATER_TEXT = 6;
/** Letters strewn over a longer text match by chance, so there they must stand together. */
const LONGEST_LOOSE_TEXT = 32;

/** Each word of the query must be in one of the texts: its letters in order, in either case. */
export function fuzzyMatch(query: string, texts: readonly string[]): Match | undefined {
  const match: Match = { score: 0, marks: texts.map(() => []) };
  for (const word of fold(query).split(" ").filter(Boolean)) {
    let best: { score: number; place: number; offsets: number[] } | undefined;
    for (const [place, text] of texts.entries()) {
      const found = matchWord(word, text, place === 0 || text.length <= LONGEST_LOOSE_TEXT);
      if (!found) continue;
      const score = found.score - place * LATER_TEXT;
      if (!best || score > best.score) best = { score, place, offsets: found.offsets };
    }
    if (!best) return undefined;
    match.score += best.score;
    match.marks[best.place]!.push(...best.offsets);
  }
  return match;
}

/** The items that match, the best first. Equals keep their order. */
export function fuzzyFilter<Item>(
  query: string,
  items: readonly Item[],
  textsOf: (item: Item) => readonly string[],
): (Match & { item: Item })[] {
  const matches = items.flatMap((item) => {
    const match = fuzzyMatch(query, textsOf(item));
    return match ? [{ ...match, item }] : [];
  });
  return matches.sort((one, other) => other.score - one.score);
}

/** Lower case with the same offsets, which "İ" alone would not keep. */
function fold(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase();
}

/** Tries each place where the word's first letter is, and takes the nearest of each letter after it. */
function matchWord(word: string, text: string, isLoose: boolean): { score: number; offsets: number[] } | undefined {
  const folded = fold(text);
  const letters = [...word];
  let best: { score: number; offsets: number[] } | undefined;
  for (let first = folded.indexOf(letters[0]!); first >= 0; first = folded.indexOf(letters[0]!, first + 1)) {
    const offsets: number[] = [];
    let [score, next, isStrewn] = [first === 0 ? TEXT_START : 0, first, false];
    for (const letter of letters) {
      const at = folded.indexOf(letter, next);
      if (at < 0) return best;
      if (isWordStart(text, at)) score += WORD_START;
      if (at === next && offsets.length > 0) score += ADJACENT;
      else if (at > next) score -= 1;
      isStrewn ||= at > next;
      offsets.push(at);
      next = at + letter.length;
    }
    // Of two texts that match alike, the shorter has less that was not asked for.
    score += (folded === word ? WHOLE_TEXT : 0) + 1 / (text.length + 1);
    if ((isLoose || !isStrewn) && (!best || score > best.score)) best = { score, offsets };
  }
  return best;
}

function isWordStart(text: string, at: number): boolean {
  return at === 0 || /^(?:[^\p{L}\p{N}].|\p{Ll}\p{Lu})/u.test(text.slice(at - 1, at + 1));
}
