export interface WindowSize {
  columns: number;
  rows: number;
}

const CELL_PIXELS = { width: 8, height: 16 };
const MODES_SET = ["7", "25"];
const MODES_RESET = ["1", "1000", "1002", "1003", "1004", "1006", "1049", "2004", "2026"];
const LONGEST_QUESTION = 16;
const QUESTION = /\x1b(?:\[(>?0?c|>0?q|[56]n|\?996n|1[468]t)|\[\?(\d+)\$p|\]((?:4;\d+|1[012]);)\?(\x07|\x1b\\))/g;

function report(question: string, { columns, rows }: WindowSize): string {
  const reports: Record<string, string> = {
    c: "[?62;22c",
    ">c": "[>1;10;0c",
    ">q": "P>|bench\x1b\\",
    "5n": "[0n",
    "6n": "[1;1R",
    "?996n": "[?997;1n",
    "14t": `[4;${rows * CELL_PIXELS.height};${columns * CELL_PIXELS.width}t`,
    "16t": `[6;${CELL_PIXELS.height};${CELL_PIXELS.width}t`,
    "18t": `[8;${rows};${columns}t`,
  };
  return `\x1b${reports[question.replace("0", "")]}`;
}

function answer([, question, mode, color, ending]: RegExpExecArray, size: WindowSize): string {
  if (question) return report(question, size);
  if (mode) return `\x1b[?${mode};${MODES_SET.includes(mode) ? 1 : MODES_RESET.includes(mode) ? 2 : 0}$y`;
  return `\x1b]${color}rgb:${color === "11;" ? "0000/0000/0000" : "cccc/cccc/cccc"}${ending}`;
}

/** Answers what programs ask of a terminal as they start. Left unanswered, some would wait, and be timed waiting. */
export class TerminalAnswers {
  /** The end of the last read, in case a question starts there. */
  private tail = "";

  /** What a terminal of this size would send back for the next piece of output, given as Latin-1. */
  to(output: string, size: WindowSize): string {
    const recent = this.tail + output;
    let answers = "";
    for (const question of recent.matchAll(QUESTION)) {
      if (question.index + question[0].length > this.tail.length) answers += answer(question, size);
    }
    this.tail = recent.slice(-LONGEST_QUESTION);
    return answers;
  }
}
