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
class Random {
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

function logLine(random: Random): string {
  return `${random.text(random.between(20, 140))}\n`;
}

/** Every cell has a foreground and a background of its own. */
function colorfulScreen(random: Random): string {
  const color = (): string => `2${times(3, () => `;${random.between(0, 255)}`)}`;
  const cell = (): string => `\x1b[38;${color()};48;${color()}m${random.oneOf(LETTERS)}`;
  return times(AREA.rows, (row) => moveTo(row + 1, 1) + times(AREA.columns, cell));
}

function worldWord(random: Random): string {
  const percent = random.between(1, 100);
  if (percent <= 45) return times(random.between(2, 5), () => random.from(IDEOGRAPHS));
  if (percent <= 65) return times(random.between(2, 5), () => random.oneOf("aeiouy") + random.oneOf(ACCENTS));
  return percent <= 85 ? random.text(random.between(3, 8)) : random.from(FACES);
}

function worldLine(random: Random): string {
  return `${times(random.between(6, 16), () => ` ${worldWord(random)}`).trimStart()}\n`;
}

/** As in a pager: a long way forward between two margins, then some way back. */
function pagerScroll(random: Random): string {
  const [top, bottom] = [random.between(2, 10), AREA.rows - random.between(1, 10)];
  const lines = (count: number, scroll: string): string =>
    times(count, () => scroll + random.text(random.between(20, 100)));
  return `\x1b[${top};${bottom}r${moveTo(bottom, 1)}${lines(150, "\n")}${moveTo(top, 1)}${lines(50, "\r\x1bM")}`;
}

/** As in a dashboard: a jump and a short step, with a little text after each. */
function scatteredWrite(random: Random): string {
  const jump = moveTo(random.between(4, AREA.rows - 3), random.between(4, AREA.columns - 8));
  return `${jump}${random.text(1)}\x1b[${random.between(1, 3)}${random.oneOf("ABCD")}${random.text(2)}`;
}

export interface Workload {
  name: string;
  label: string;
  piece(random: Random): string;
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
  const random = new Random();
  let [block, bytes] = ["", 0];
  while (bytes < BLOCK_BYTES) {
    const next = piece(random);
    block += next;
    bytes += Buffer.byteLength(next);
  }
  return block.repeat(Math.max(1, Math.round((megabytes * 1e6) / bytes))) + ENDING;
}

export function linesOf(count: number, width: number): string {
  const random = new Random();
  return times(count, () => `${random.text(width)}\n`);
}
