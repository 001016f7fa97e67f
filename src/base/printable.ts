/** Controls, line separators, and the marks that would turn the rest of a row around. */
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** A text with `replacement` in place of anything that a terminal would obey rather than show. */
export function printable(text: string, replacement = ""): string {
  return text.replace(UNPRINTABLE, replacement).toWellFormed();
}
