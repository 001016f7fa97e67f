// The `e` modifier. Numbers are read and printed as C does it, since that is what users of tmux see.

const MAX_PLACES = 100;
const DEFAULT_PLACES = 6;
/** Numbers that are closer than this are equal. */
const TOLERANCE = 1e-9;
const MIN_INTEGER = -(2 ** 63);

const OPERATORS = new Map<string, (left: number, right: number) => number | boolean>([
  ["+", (left, right) => left + right],
  ["-", (left, right) => left - right],
  ["*", (left, right) => left * right],
  ["/", (left, right) => left / right],
  ["%", (left, right) => left % right],
  ["m", (left, right) => left % right],
  ["==", (left, right) => Math.abs(left - right) < TOLERANCE],
  ["!=", (left, right) => Math.abs(left - right) > TOLERANCE],
  ["<", (left, right) => left < right],
  [">", (left, right) => left > right],
  ["<=", (left, right) => left <= right],
  [">=", (left, right) => left >= right],
]);

/** Undefined unless the text is a whole number in the range. */
export function integerIn(text: string, least: number, most: number): number | undefined {
  const value = /^\s*[+-]?\d+$/.test(text) ? Number(text) : Number.NaN;
  return value >= least && value <= most ? value : undefined;
}

function readNumber(text: string): number | undefined {
  if (text === "") return 0;
  const [, sign, digits] =
    /^\s*([+-]?)(0x[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan)$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const size = /^inf/i.test(digits) ? Number.POSITIVE_INFINITY : Number(digits);
  return sign === "-" ? -size : size;
}

/** What does not fit in 64 bits becomes the least integer that does. */
function toInteger(value: number): number {
  return Math.abs(value) < -MIN_INTEGER ? Math.trunc(value) + 0 : MIN_INTEGER;
}

function print(value: number, places: number): string {
  const size = Math.abs(value);
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  if (size === Number.POSITIVE_INFINITY) return `${sign}inf`;
  if (Number.isInteger(size)) return `${sign}${BigInt(size)}${places > 0 ? "." : ""}${"0".repeat(places)}`;
  // `toFixed` rounds an exact half up, and C rounds it to the even digit.
  const [, below] = new RegExp(`^(\\d+\\.\\d{${places}})50*$`).exec(size.toFixed(MAX_PLACES)) ?? [];
  const roundedDown = below?.replace(/\.$/, "");
  return sign + (roundedDown && Number(roundedDown.at(-1)) % 2 === 0 ? roundedDown : size.toFixed(places));
}

/** `args` are the operator, its flags and the number of decimal places. Anything unreadable gives no text. */
export function calculate(args: readonly string[], leftText: string, rightText: string): string {
  const [name = "", flags = "", placesText] = args;
  const isFloating = flags.includes("f");
  const operate = OPERATORS.get(name);
  const places = placesText === undefined ? Number(isFloating) * 2 : integerIn(placesText, -MAX_PLACES, MAX_PLACES);
  const left = readNumber(leftText);
  const right = readNumber(rightText);
  if (!operate || places === undefined || left === undefined || right === undefined) return "";
  const round = isFloating ? Number : toInteger;
  const result = round(Number(operate(round(left), round(right))));
  if (Number.isNaN(result)) return Number.isNaN(left) || Number.isNaN(right) ? "nan" : "-nan";
  return print(result, places < 0 ? DEFAULT_PLACES : places);
}
