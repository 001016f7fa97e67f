const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

/** Joins those that there are into one line of details. */
export function phrases(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** None is not worth saying, and is what a session reports when it keeps its tabs and panes to itself. */
export function counted(count: number, noun: string): string | false {
  return count > 0 && `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function ago(seconds: number): string {
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? `${Math.floor(seconds / unit[1])} ${unit[0]} ago` : "just now";
}
