export interface Match {
  /** Lower is better. */
  cost: number;
  /** The code points of the text that were matched. */
  places: number[];
}

/** Finds the letters of `query` in `text`, in order and as close together as they come. */
export function match(query: string, text: string): Match | undefined {
  const wanted = [...query].map((letter) => letter.toLowerCase());
  const letters = [...text].map((letter) => letter.toLowerCase());
  if (wanted.length === 0) return { cost: 0, places: [] };
  let best: Match | undefined;
  for (let start = letters.indexOf(wanted[0]!); start >= 0; start = letters.indexOf(wanted[0]!, start + 1)) {
    let at = start - 1;
    const places = wanted.map((letter) => {
      at = letters.indexOf(letter, at + 1);
      return at;
    });
    if (places.includes(-1)) break;
    const isInWord = start > 0 && /\w/.test(letters[start - 1]!);
    const cost = at - start + (isInWord ? 2 : 0);
    if (!best || cost < best.cost) best = { cost, places };
  }
  return best;
}
