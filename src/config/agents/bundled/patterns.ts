// Pieces that the bundled agents' rules share.

/** The start and the end of the text, as `^` and `$` match at each row. */
// biome-ignore-start lint/correctness/noEmptyCharacterClassInRegex: `[^]` is any character
export const START = /(?<![^])/;
export const END = /(?![^])/;
// biome-ignore-end lint/correctness/noEmptyCharacterClassInRegex: `[^]` is any character

/** A frame of the usual spinner, which is drawn in Braille dots. */
export const SPINNER = /[⠁-⣿]/;

/** The parts, one after another. */
export function sequence(...parts: RegExp[]): RegExp {
  return new RegExp(parts.map(({ source }) => source).join(""));
}

export function anyOf(...choices: RegExp[]): RegExp {
  return new RegExp(`(?:${choices.map(({ source }) => source).join("|")})`);
}

/** The text before the cursor while it completes a `/command` or an `@file`, when Enter would choose from the menu. */
export function completing(prompt: RegExp): RegExp {
  return sequence(prompt, /\/\S*$|(?:^| )@\S*$/);
}
