// Applies OSC 133, with which a shell marks its prompts, by putting the text that follows in a zone (see zones.ts).

import type { PromptMark } from "../callbacks.ts";
import { WORDS_PER_CELL } from "../cell.ts";
import { Row } from "../row.ts";
import { ATTRIBUTES, BACKGROUND, FOREGROUND, UNDERLINE_COLOR, WORDS_PER_STYLE, ZONE_MASK } from "../style.ts";
import {
  BETWEEN,
  INPUT,
  isInput,
  isPromptOrInput,
  MAX_PROMPT_GAP,
  OTHER_TURN,
  OUTPUT,
  PROMPT,
  type Zone,
  zoneRuns,
} from "../zones.ts";
import type { TerminalState } from "./state.ts";

/** Puts what is printed next in the zone that a mark opens. A secondary prompt belongs to the command before it. */
export function openZone(state: TerminalState, mark: PromptMark, isSecondary: boolean): void {
  const { pen } = state;
  const present = pen.underlineColor & ZONE_MASK;
  let zone = mark === "C" ? OUTPUT : BETWEEN;
  if (mark === "A" || mark === "B") {
    const goesOn = isPromptOrInput(present) && (mark === "B" || isSecondary);
    const turn = goesOn ? present & OTHER_TURN : newTurn(state);
    // Readline draws only the last line of a prompt again, which has the closing mark and not the opening one.
    if (mark === "B" && isInput(present)) rezoneBeforeCursor(state, PROMPT | turn);
    zone = (mark === "A" ? PROMPT : INPUT) | turn;
  }
  pen.underlineColor = (pen.underlineColor & ~ZONE_MASK) | zone;
  state.penChanged();
}

/**
 * Picks the turn bit for a new prompt. It depends on the text before the cursor and not on a count, so a prompt that is
 * drawn again keeps its bit.
 */
function newTurn(state: TerminalState): Zone {
  const { cursor, history } = state;
  const highest = Math.max(cursor.row - MAX_PROMPT_GAP, state.firstRow - history.endRow);
  for (let index = cursor.row; index >= highest; index--) {
    const row = index >= 0 ? state.screen.grid.row(index) : historyRow(state, history.endRow + index);
    const end = index < cursor.row || cursor.pendingWrap ? state.columns : cursor.column;
    const before = zoneRuns(row, state.styles.words).findLast(({ first }) => first < end);
    if (before) return isPromptOrInput(before.zone) ? ~before.zone & OTHER_TURN : 0;
  }
  return 0;
}

function historyRow(state: TerminalState, absoluteRow: number): Row {
  state.unpacked ??= new Row(state.columns);
  state.history.unpack(absoluteRow, state.unpacked);
  return state.unpacked;
}

function rezoneBeforeCursor({ cursor, screen, styles }: TerminalState, zone: Zone): void {
  const row = screen.grid.row(cursor.row);
  for (let column = 0; column < Math.min(cursor.column, row.used); column++) {
    const { words } = styles;
    const at = row.styleAt(column) * WORDS_PER_STYLE;
    row.cells[column * WORDS_PER_CELL + 1] = styles.intern(
      words[at + FOREGROUND]!,
      words[at + BACKGROUND]!,
      (words[at + UNDERLINE_COLOR]! & ~ZONE_MASK) | zone,
      words[at + ATTRIBUTES]!,
    );
  }
}
