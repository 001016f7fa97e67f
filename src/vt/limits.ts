/** Bounds on what a program's output can make the emulator keep or do. */

/** The most columns, and the most rows, of a screen. */
export const MAX_DIMENSION = 10_000;
/** A sequence with more parameters and sub-parameters is ignored. */
export const MAX_PARAMETERS = 32;
export const MAX_PARAMETER_VALUE = 65_535;
/** A longer OSC or DCS string is read to its end and dropped. */
export const MAX_STRING_BYTES = 1 << 20;
export const MAX_CLIPBOARD_STRING_BYTES = 16 << 20;
/** Titles are cut to this length; longer link targets and directories are dropped. */
export const MAX_LABEL_BYTES = 4096;
/** The depth of the title and keyboard stacks, beyond which the oldest entry goes. */
export const MAX_STACK_DEPTH = 16;
export const MAX_CODE_POINTS_PER_CELL = 32;
/** Beyond either of these, the hyperlink that was printed longest ago becomes plain text. */
export const MAX_LINKS = 20_000;
export const MAX_LINK_CHARACTERS = 2 << 20;

export function pushBounded<Entry>(stack: Entry[], entry: Entry): void {
  if (stack.push(entry) > MAX_STACK_DEPTH) stack.shift();
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}
