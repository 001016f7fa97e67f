import { CLUSTER, CODE_POINT_MASK, LAST_BLANK, SPACER } from "./cell.ts";
import type { Row } from "./row.ts";
import { UNDERLINE_COLOR, WORDS_PER_STYLE, ZONE_MASK, ZONE_SHIFT } from "./style.ts";

/**
 * What a shell has said that text is, with OSC 133. A zone is part of a style, so it goes wherever its text goes.
 * Output is 0, like text that nobody has marked, which keeps it on the fast paths of the default style.
 */
export type Zone = number;

export const OUTPUT = 0;
/** After a command has ended, and before the next prompt. */
export const BETWEEN = 1 << ZONE_SHIFT;
export const PROMPT = 2 << ZONE_SHIFT;
export const INPUT = 3 << ZONE_SHIFT;
/** Added to the prompt and input of one of two commands that have no text between them, to tell them apart. */
export const OTHER_TURN = 4 << ZONE_SHIFT;

/** A prompt and its input hold no two pieces of text that are more rows apart than this. */
export const MAX_PROMPT_GAP = 8;

/** The text of one zone in a row, from its first to its last cell that is no blank. */
export interface ZoneRun {
  zone: Zone;
  first: number;
  last: number;
}

export function isPromptOrInput(zone: Zone): boolean {
  return (zone & PROMPT) !== 0;
}

export function isInput(zone: Zone): boolean {
  return (zone & INPUT) === INPUT;
}

/** Blanks count for nothing, since shells pad and rub out with them in whatever zone they are in. */
export function zoneRuns(row: Row, styleWords: Uint32Array): ZoneRun[] {
  const runs: ZoneRun[] = [];
  let run: ZoneRun | undefined;
  for (let column = 0; column < row.used; column++) {
    const text = row.contentAt(column) & (CODE_POINT_MASK | CLUSTER | SPACER);
    if (text <= LAST_BLANK) continue;
    const zone = styleWords[row.styleAt(column) * WORDS_PER_STYLE + UNDERLINE_COLOR]! & ZONE_MASK;
    if (run?.zone === zone) {
      run.last = column;
    } else {
      run = { zone, first: column, last: column };
      runs.push(run);
    }
  }
  return runs;
}
