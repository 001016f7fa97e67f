// The common part of strftime, in local time and with English names.

const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");
const DIRECTIVE = /%(-?)(.?)/gsu;

function twoDigits(value: number, padding = "0"): string {
  return String(value).padStart(2, padding);
}

const FIELDS: Readonly<Record<string, (time: Date) => string>> = {
  H: (time) => twoDigits(time.getHours()),
  I: (time) => twoDigits(time.getHours() % 12 || 12),
  M: (time) => twoDigits(time.getMinutes()),
  S: (time) => twoDigits(time.getSeconds()),
  p: (time) => (time.getHours() < 12 ? "AM" : "PM"),
  a: (time) => DAYS[time.getDay()]!.slice(0, 3),
  A: (time) => DAYS[time.getDay()]!,
  b: (time) => MONTHS[time.getMonth()]!.slice(0, 3),
  B: (time) => MONTHS[time.getMonth()]!,
  d: (time) => twoDigits(time.getDate()),
  e: (time) => twoDigits(time.getDate(), " "),
  m: (time) => twoDigits(time.getMonth() + 1),
  y: (time) => twoDigits(time.getFullYear() % 100),
  Y: (time) => String(time.getFullYear()),
  F: (time) => formatTime("%Y-%m-%d", time),
  R: (time) => formatTime("%H:%M", time),
  T: (time) => formatTime("%H:%M:%S", time),
  "%": () => "%",
};

export const TIME_DIRECTIVES: readonly string[] = Object.keys(FIELDS).map((letter) => `%${letter}`);

/** A `-` after the `%` leaves out a number's padding. */
export function formatTime(format: string, time: Date): string {
  return format.replace(DIRECTIVE, (whole, isBare: string, letter: string) => {
    const text = FIELDS[letter]?.(time) ?? whole;
    return isBare ? text.replace(/^[0 ](?=\d)/, "") : text;
  });
}

export function unknownDirective(format: string): string | undefined {
  return format.matchAll(DIRECTIVE).find(([, , letter]) => !FIELDS[letter!])?.[0];
}

/** How often the text of a format can change. */
export function periodMs(format: string): number {
  return format.matchAll(DIRECTIVE).some(([, , letter]) => letter === "S" || letter === "T") ? 1000 : 60_000;
}
