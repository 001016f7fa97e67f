/** Bounds on what a program's output can make the emulator keep or do. */

/** The most columns, and the most rows, of a screen. */
export const MAX_DIMENSION = 10_000;
/** A sequence with more parameters and sub-parameters is ignored. */
export const MAX_PARAMETERS = 32;
export const MAX_PARAMETER_VALUE = 65_535;
/** A longer OSC, DCS or APC string is read to its end and dropped. */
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
/** In pixels, and decoded. A larger image is refused. */
export const MAX_IMAGE_SIDE = 10_000;
export const MAX_IMAGE_BYTES = 100 << 20;
/** Beyond this, the images that were used longest ago go, from whichever pane. */
export const MAX_SESSION_IMAGE_BYTES = 320 << 20;
/** For each terminal. Beyond them, the oldest go. */
export const MAX_IMAGES = 4096;
export const MAX_PLACEMENTS = 2048;
/** For each image: the placements that Unicode placeholders can name. */
export const MAX_VIRTUAL_PLACEMENTS = 16;
export const SIXEL_REGISTERS = 1024;
/** A Sixel image that paints and moves more pixels than this, by going over them again and again, is dropped. */
export const MAX_SIXEL_WORK = 1 << 28;

export function pushBounded<Entry>(stack: Entry[], entry: Entry): void {
  if (stack.push(entry) > MAX_STACK_DEPTH) stack.shift();
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}
