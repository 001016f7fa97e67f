const NAMED_ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
  "\\": "\\",
};

/** Shows backslashes, control characters and bytes that are not UTF-8 as escapes. */
export function escapeControls(text: string): string {
  return text.replace(
    /[^ -[\]-~\x80-\udc7f\udd00-\u{10ffff}]/gu,
    (character) => `\\${NAMED_ESCAPES[character] ?? (character.charCodeAt(0) & 0xff).toString(8).padStart(3, "0")}`,
  );
}

function inDoubleQuotes(word: string): string {
  return `"${escapeControls(word).replace(/^~|"|\$(?=[A-Za-z_{])/g, "\\$&")}"`;
}

/** A word as tmux writes it in `list-keys` and `show-options`. */
export function quoteWord(word: string): string {
  if (word === "") return "''";
  if (/^[#';${}%"~]$/.test(word)) return `\\${word}`;
  if (/[ #';${}%]/.test(word)) return inDoubleQuotes(word);
  return word.includes('"') ? `'${escapeControls(word)}'` : escapeControls(word).replace(/^~/, "\\~");
}

/** The same, but with no escapes in single quotes, where they would not be read back. */
export function quoteExactly(word: string): string {
  const quoted = quoteWord(word);
  return /^'.*\\/s.test(quoted) ? inDoubleQuotes(word) : quoted;
}
