// What panes are made to print. It is random but seeded, so every program gets the same bytes on every machine.

/** Small enough for the one pane of each program, inside its bars and frame. */
const AREA = { columns: 190, rows: 44 };
const BLOCK_BYTES = 1_000_000;
/** Colours, margins and the cursor are put back, so that the prompt is shown as usual. */
const ENDING = "\x1b[0m\x1b[r\x1b[999H\n";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const LOG_CHARACTERS = `${LETTERS}0123456789-/${" ".repeat(6)}`;
const IDEOGRAPHS = { first: 0x4e00, last: 0x55ff };
const FACES = { first: 0x1f600, last: 0x1f63f };
const ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a";

/** A seeded xorshift random generator. */
class Dice {
  private state = 0x2545f491;

  /** Both ends are included. */
  between(lowest: number, highest: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return lowest + Math.floor(((this.state >>> 0) / 2 ** 32) * (highest - lowest + 1));
  }

  oneOf(characters: string): string {
    return characters.charAt(this.between(0, characters.length - 1));
  }

  from({ first, last }: { first: number; last: number }): string {
    return String.fromCodePoint(this.between(first, last));
  }

  /** It ends in a letter, since a terminal need not keep a space there. */
  text(length: number): string {
    return times(length - 1, () => this.oneOf(LOG_CHARACTERS)) + this.oneOf(LETTERS);
  }
}

function times(count: number, piece: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => piece(index)).join("");
}

function moveTo(row: number, column: number): string {
  return `\x1b[${row};${column}H`;
}

function logLine(dice: Dice): string {
  return `${dice.text(dice.between(20, 140))}\n`;
}

/** Every cell has a foreground and a background of its own. */
function colorfulScreen(dice: Dice): string {
  const color = (): string => `2${times(3, () => `;${dice.between(0, 255)}`)}`;
  const cell = (): string => `\x1b[38;${color()};48;${color()}m${dice.oneOf(LETTERS)}`;
  return times(AREA.rows, (row) => moveTo(row + 1, 1) + times(AREA.columns, cell));
}

function worldWord(dice: Dice): string {
  const percent = dice.between(1, 100);
  if (percent <= 45) return times(dice.between(2, 5), () => dice.from(IDEOGRAPHS));
  if (percent <= 65) return times(dice.between(2, 5), () => dice.oneOf("aeiouy") + dice.oneOf(ACCENTS));
  return percent <= 85 ? dice.text(dice.between(3, 8)) : dice.from(FACES);
}

function worldLine(dice: Dice): string {
  return `${times(dice.between(6, 16), () => ` ${worldWord(dice)}`).trimStart()}\n`;
}

/** As in a pager: a long way forward between two margins, then some way back. */
function pagerScroll(dice: Dice): string {
  const [top, bottom] = [dice.between(2, 10), AREA.rows - dice.between(1, 10)];
  const lines = (count: number, scroll: string): string =>
    times(count, () => scroll + dice.text(dice.between(20, 100)));
  return `\x1b[${top};${bottom}r${moveTo(bottom, 1)}${lines(150, "\n")}${moveTo(top, 1)}${lines(50, "\r\x1bM")}`;
}

/** As in a dashboard: a jump and a short step, with a little text after each. */
function scatteredWrite(dice: Dice): string {
  const jump = moveTo(dice.between(4, AREA.rows - 3), dice.between(4, AREA.columns - 8));
  return `${jump}${dice.text(1)}\x1b[${dice.between(1, 3)}${dice.oneOf("ABCD")}${dice.text(2)}`;
}

export interface Workload {
  name: string;
  label: string;
  piece(dice: Dice): string;
}

export const WORKLOADS: readonly Workload[] = [
  { name: "ascii-lines", label: "Plain lines", piece: logLine },
  { name: "sgr-dense", label: "Dense colours", piece: colorfulScreen },
  { name: "unicode", label: "Unicode", piece: worldLine },
  { name: "scroll-region", label: "A scrolling region", piece: pagerScroll },
  { name: "cursor-motion", label: "Cursor motion", piece: scatteredWrite },
];

/** About that many megabytes: a block of whole pieces, repeated. */
export function outputOf({ piece }: Workload, megabytes: number): string {
  const dice = new Dice();
  let [block, bytes] = ["", 0];
  while (bytes < BLOCK_BYTES) {
    const next = piece(dice);
    block += next;
    bytes += Buffer.byteLength(next);
  }
  return block.repeat(Math.max(1, Math.round((megabytes * 1e6) / bytes))) + ENDING;
}

export function linesOf(count: number, width: number): string {
  const dice = new Dice();
  return times(count, () => `${dice.text(width)}\n`);
}
