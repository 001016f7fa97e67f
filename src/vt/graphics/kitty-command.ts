const MAX_NUMBER = 2 ** 32 - 1;

/** The protocol's keys whose value is a letter, and those whose value is a number. */
const LETTER_KEYS = { a: "action", t: "medium", o: "compression", d: "deletion" } as const;
const NUMBER_KEYS = {
  q: "quiet",
  f: "format",
  m: "more",
  i: "id",
  I: "number",
  p: "placementId",
  s: "pixelWidth",
  v: "pixelHeight",
  S: "fileBytes",
  O: "fileOffset",
  x: "x",
  y: "y",
  w: "width",
  h: "height",
  X: "offsetX",
  Y: "offsetY",
  c: "columns",
  r: "rows",
  z: "z",
  C: "keepsCursor",
  U: "isVirtual",
  P: "parentId",
} as const;

type Fields<Keys, Value> = Record<Keys[keyof Keys] & string, Value>;

/** A key that was left out is 0 or empty. */
export interface Command extends Fields<typeof LETTER_KEYS, string>, Fields<typeof NUMBER_KEYS, number> {
  isMalformed: boolean;
}

function filled(keys: Record<string, string>, value: unknown): object {
  return Object.fromEntries(Object.values(keys).map((field) => [field, value]));
}

const BLANK = { ...filled(LETTER_KEYS, ""), ...filled(NUMBER_KEYS, 0), isMalformed: false } as Command;

/** Reads `key=value,...`. Unknown keys are passed over. */
export function parseCommand(text: string): Command {
  const command = { ...BLANK };
  for (const pair of text.split(",")) {
    if (pair === "") continue;
    const [key, value] = [pair[0]!, pair.slice(2)];
    if (pair[1] !== "=") {
      command.isMalformed = true;
    } else if (key in LETTER_KEYS) {
      command[LETTER_KEYS[key as keyof typeof LETTER_KEYS]] = value;
    } else if (key in NUMBER_KEYS) {
      const isValid = (key === "z" ? /^-?\d+$/ : /^\d+$/).test(value) && Math.abs(Number(value)) <= MAX_NUMBER;
      if (isValid) command[NUMBER_KEYS[key as keyof typeof NUMBER_KEYS]] = Number(value);
      else command.isMalformed = true;
    }
  }
  return command;
}
