/** The home row first. `q` leaves, and so does `Alt y`, which would otherwise open something if it were pressed twice. */
export const LABEL_LETTERS = "asdfjklghweruiopzxcvnmtb";

/** As short as can be, the shortest first. None is the start of another. */
export function makeLabels(count: number): string[] {
  let labels = [...LABEL_LETTERS];
  while (labels.length < count) {
    // Each label that is given up makes room for a whole alphabet of longer ones.
    const givenUp = Math.min(labels.length, Math.ceil((count - labels.length) / (LABEL_LETTERS.length - 1)));
    const longer = labels.splice(-givenUp).flatMap((start) => Array.from(LABEL_LETTERS, (letter) => start + letter));
    labels = labels.concat(longer);
  }
  return labels.slice(0, count);
}
