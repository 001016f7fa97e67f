export interface LineChange {
  kind: "removed" | "added";
  /** From 1: in the old text for a removed line, and in the new for an added one. */
  number: number;
  text: string;
}

/** What saving a change would do to the config file. */
export interface SavePreview {
  file: string;
  changes: LineChange[];
  /** Why the file cannot be written. */
  refusal: string | undefined;
}

/** How far apart two matching lines are looked for. Beyond it, lines are shown as replaced one by one. */
const MAX_HUNK_LINES = 2000;

/** The fewest lines to pass over in each text until they agree again, or both end. */
function nextMatch(old: readonly string[], from: number, now: readonly string[], to: number): [number, number] {
  for (let distance = 1; distance <= MAX_HUNK_LINES; distance++) {
    for (let removed = 0; removed <= distance; removed++) {
      const [left, right] = [from + removed, to + distance - removed];
      if (left <= old.length && right <= now.length && old[left] === now[right]) return [removed, distance - removed];
    }
  }
  return [Math.min(MAX_HUNK_LINES, old.length - from), Math.min(MAX_HUNK_LINES, now.length - to)];
}

/** The lines in which two texts differ, to show a person before a file is changed. */
export function lineChanges(before: string, after: string): LineChange[] {
  const [old, now] = [before, after].map((text) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/))) as [
    string[],
    string[],
  ];
  const changes: LineChange[] = [];
  for (let [from, to] = [0, 0]; from < old.length || to < now.length; ) {
    if (old[from] === now[to]) {
      from++;
      to++;
      continue;
    }
    const [removed, added] = nextMatch(old, from, now, to);
    for (const text of old.slice(from, from + removed)) changes.push({ kind: "removed", number: ++from, text });
    for (const text of now.slice(to, to + added)) changes.push({ kind: "added", number: ++to, text });
  }
  return changes;
}
