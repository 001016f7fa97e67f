// What `girih exec` types at a shell: the user's line as an argument of `eval`, between two markers that the shell
// prints. As an argument the line cannot leave a quote open, comment out the last marker or expand history.

export type Dialect = "posix" | "zsh" | "fish";

const DIALECTS = new Map<string, Dialect>([
  ...["sh", "ash", "bash", "dash", "ksh", "mksh", "yash"].map((name) => [name, "posix"] as const),
  ["zsh", "zsh"],
  ["fish", "fish"],
]);

/** An OSC that no terminal uses. A marker is this, the run's id, for the last one `;STATUS`, and BEL. */
export const MARKER_OSC = 26662;
/** Busybox's editor, and a terminal on macOS, take rows of 1024 bytes. An escaped byte takes up to five. */
const ROW = /(?:\\0...|\\n|[^\\]){1,160}/g;
const MAX_QUOTED_LENGTH = 800;
const PLAIN_LINE = /^[ -~]*$/;

export function dialectOf(shell: string): Dialect | undefined {
  return DIALECTS.get(shell);
}

/** It never has two quotes in a row, which zsh's RC_QUOTES would read as one. */
function quote(text: string, dialect: Dialect): string {
  const escaped = dialect === "fish" ? text.replaceAll("\\", "\\\\") : text;
  return escaped
    .split("'")
    .map((part) => part && `'${part}'`)
    .join("\\'");
}

/** The text as `printf %b` reads it, in printable ASCII. A line editor would take anything else for a key. */
function escapeBytes(bytes: Uint8Array): string {
  const escapeByte = (byte: number): string => (byte === 0x0a ? "\\n" : `\\0${byte.toString(8).padStart(3, "0")}`);
  const isPlain = (byte: number): boolean => byte >= 0x20 && byte < 0x7f && !"\\'!".includes(String.fromCharCode(byte));
  return Array.from(bytes, (byte) => (isPlain(byte) ? String.fromCharCode(byte) : escapeByte(byte))).join("");
}

/** One word that stands for the line. The blank in front keeps `eval` from taking it for an option. */
function wordFor(line: string, dialect: Dialect, needsRows: boolean): string {
  const quoted = quote(line.replace(/^-/, " -"), dialect);
  if (PLAIN_LINE.test(line) && (!needsRows || quoted.length <= MAX_QUOTED_LENGTH)) return quoted;
  const escaped = escapeBytes(Buffer.from(` ${line}`));
  const rows = needsRows ? escaped.match(ROW)! : [escaped];
  const print = `printf %b ${rows.map((row) => `'${row}'`).join(" \\\n")}`;
  return dialect === "fish" ? `(${print} | string collect)` : `"$(${print})"`;
}

/** The text to type, less Enter. With `needsRows`, a long one is broken by backslashes and line breaks. */
export function wrapLine(line: string, dialect: Dialect, id: string, needsRows: boolean): string {
  const word = wordFor(line, dialect, needsRows);
  const start = `printf '\\033]${MARKER_OSC};${id}\\a' >&2`;
  const end = `printf '\\033]${MARKER_OSC};${id};%d\\a' ${dialect === "fish" ? "$status" : "$?"} >&2`;
  // Ctrl c makes a shell drop the rest of its line. Zsh and fish can be made to print the last marker even so.
  if (dialect === "zsh") return `${start}; { eval ${word} } always { ${end} }`;
  if (dialect === "fish")
    return `function _girih -e fish_postexec; ${end}; functions -e _girih; end; ${start}; eval ${word}; _girih`;
  // Without `command`, a syntax error would drop the rest too.
  return `${start}; command eval ${word}; ${end}`;
}
