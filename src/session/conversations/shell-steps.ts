// Splits a shell's line into its commands and their words, and keeps how each was written.

export interface Word {
  /** As it was written. */
  source: string;
  /** Without its quotes. Nothing is expanded. */
  value: string;
}

const MAX_DEPTH = 32;
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', "`": "`", "(": ")" };
const REDIRECTION = /(?:\d*|&)(?:<<<|<<-?|>>|[<>][&|]?)/y;
const KEYWORDS = new Set("if then else elif while until do begin and or not time ! {".split(" "));

/** The index after the quote, or the bracket, that opens at `from`. */
function endOfGroup(line: string, from: number, depth = 0): number {
  const opener = line[from]!;
  const hasEscapes = opener !== "'" || line[from - 1] === "$";
  for (let at = from + 1; at < line.length && depth < MAX_DEPTH; ) {
    const character = line[at]!;
    if (character === CLOSERS[opener]) return at + 1;
    const opens = opener === "(" ? character in CLOSERS : opener === '"' && line.startsWith("$(", at - 1);
    if (opens) at = endOfGroup(line, at, depth + 1);
    else at += character === "\\" && hasEscapes ? 2 : 1;
  }
  return line.length;
}

function endOfWord(line: string, from: number): number {
  let at = from;
  while (at < line.length && !/[\s;&|<>)]/.test(line[at]!))
    at = line[at]! in CLOSERS ? endOfGroup(line, at) : at + (line[at] === "\\" ? 2 : 1);
  return at;
}

function unquote(source: string): string {
  return source.replace(/\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs, (_, escaped, single, double) =>
    double === undefined ? (escaped ?? single) : double.replace(/\\(["\\$`])/g, "$1"),
  );
}

/** The simple commands of a line, without its operators, redirections, comments and leading keywords. */
export function stepsOf(line: string): Word[][] {
  const steps: Word[][] = [[]];
  let isRedirected = false;
  for (let at = 0; at < line.length; ) {
    const step = steps.at(-1)!;
    const character = line[at]!;
    REDIRECTION.lastIndex = at;
    if (REDIRECTION.test(line)) [at, isRedirected] = [REDIRECTION.lastIndex, true];
    else if (line.startsWith("\\\n", at)) at += 2;
    else if (character === "#") at = line.indexOf("\n", at) < 0 ? line.length : line.indexOf("\n", at);
    // A bracket after a command's name is fish's substitution, and before it a subshell.
    else if (/[\n;&|)]/.test(character) || (character === "(" && step.length === 0)) {
      steps.push([]);
      at++;
    } else if (/\s/.test(character)) at++;
    else {
      const source = line.slice(at, endOfWord(line, at));
      at += source.length;
      if (!isRedirected && !(step.length === 0 && KEYWORDS.has(source))) step.push({ source, value: unquote(source) });
      isRedirected = false;
    }
  }
  return steps.filter((step) => step.length > 0);
}
